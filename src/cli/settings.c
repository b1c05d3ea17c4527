#include "cli/settings.h"

#include "advise/redundancy.h"
#include "formats/json_file.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/strings.h"

#include <math.h>
#include <stdlib.h>

#define FILE_NAME "testkin.json"

/* The nearest from the working folder up to the top of its checkout; else where a new one goes. */
static char *find_file(void) {
    g_autofree char *top = tk_path_of_checkout();
    g_autoptr(GString) way_up = g_string_new(NULL);
    while (TRUE) {
        g_autofree char *path = g_strconcat(way_up->str, FILE_NAME, NULL);
        g_autofree char *folder = realpath(way_up->len > 0 ? way_up->str : ".", NULL);
        if (!top || !folder || g_str_equal(folder, top) || g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
        g_string_append(way_up, "../");
    }
}

static gboolean read_tags(json_t *value, TkSettings *settings, GError **error) {
    if (!json_is_object(value))
        return tk_fail(error,
                       "\"tags\" must give globs for each tag, as in {\"slow\": [\"big_*\"]}");
    const char *tag = NULL;
    json_t *globs = NULL;
    json_object_foreach(value, tag, globs) {
        TkTagRule rule = {0};
        if (!*tag)
            return tk_fail(error, "a tag has no name");
        if (!tk_json_read_strings(tag, globs, &rule.globs, error))
            return FALSE;
        rule.tag = g_strdup(tag);
        g_array_append_val(settings->tags, rule);
    }
    return TRUE;
}

static gboolean read_number(const char *key, const json_t *value, double most, double *number,
                            GError **error) {
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= 0 && *number <= most) ||
           tk_fail(error, "\"%s\" must be a number from 0 to %.0f, without quotes", key, most);
}

static gboolean read_weight(const char *name, const json_t *value, TkMethod *method,
                            GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    guint index = 0;
    for (const char *own = NULL;
         (own = tk_method_weight_name(method->kind, index)) && !g_str_equal(own, name); index++)
        tk_list_append(known, "%s", own);
    if (!tk_method_weight_name(method->kind, index))
        return tk_fail(error, "unknown weight \"%s\": the weights are %s", name, known->str);
    double *weight = &method->weights[index];
    if (method->kind == TK_METHOD_CLUSTER)
        return read_number(name, value, TK_LARGEST_METRIC_WEIGHT, weight, error);
    return read_number(name, value, TK_LARGEST_FAMILY_WEIGHT, weight, error) &&
           (fabs(remainder(*weight * TK_COST_UNIT, 1)) < TK_ROUNDING_SLACK ||
            tk_fail(error, "\"%s\" must be a multiple of %g", name, 1.0 / TK_COST_UNIT));
}

static gboolean read_method_key(const char *key, json_t *value, TkMethod *method, GError **error) {
    gboolean is_cluster = method->kind == TK_METHOD_CLUSTER;
    if (g_str_equal(key, "threshold"))
        return read_number(key, value, is_cluster ? 1 : G_MAXINT, &method->threshold, error);
    if (is_cluster && g_str_equal(key, "linkage"))
        return (json_is_string(value) &&
                tk_linkage_from_name(json_string_value(value), &method->linkage)) ||
               tk_fail(error, "\"linkage\" must be \"complete\", \"average\" or \"single\"");
    if (!g_str_equal(key, "weights"))
        return tk_fail(error, "unknown key \"%s\": the keys are weights, threshold%s", key,
                       is_cluster ? ", linkage" : "");
    if (!json_is_object(value))
        return tk_fail(error, "\"weights\" must give a number for each name, in braces");
    const char *name = NULL;
    json_t *weight = NULL;
    json_object_foreach(value, name, weight) {
        if (!read_weight(name, weight, method, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_method(json_t *object, TkMethod *method, GError **error) {
    if (!json_is_object(object))
        return tk_fail(error, "\"%s\" must be an object, such as {\"threshold\": 0}",
                       tk_method_name(method->kind));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!read_method_key(key, value, method, error)) {
            g_prefix_error(error, "in \"%s\": ", tk_method_name(method->kind));
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_key(const char *key, json_t *value, TkSettings *settings, GError **error) {
    static const char *const list_keys[] = {"include", "exclude", "keep", "ignore", "priority"};
    GStrv *lists[] = {&settings->include, &settings->exclude, &settings->keep, &settings->ignore,
                      &settings->priority};
    for (gsize index = 0; index < G_N_ELEMENTS(lists); index++) {
        if (g_str_equal(key, list_keys[index]))
            return tk_json_read_strings(key, value, lists[index], error);
    }
    for (TkMethodKind kind = 0; kind < TK_METHOD_COUNT; kind++) {
        if (g_str_equal(key, tk_method_name(kind)))
            return read_method(value, &settings->methods[kind], error);
    }
    g_autofree char *folder = g_path_get_dirname(settings->path);
    if (g_str_equal(key, "calls"))
        return tk_call_choices_read(value, folder, &settings->calls, error);
    if (g_str_equal(key, "tags"))
        return read_tags(value, settings, error);
    return tk_fail(
        error,
        "unknown key \"%s\": the keys are include, exclude, keep, ignore, tags, priority, "
        "containment, cluster, calls",
        key);
}

static void clear_tag_rule(gpointer rule) {
    g_free(((TkTagRule *)rule)->tag);
    g_strfreev(((TkTagRule *)rule)->globs);
}

static json_t *read_if_there(const char *path, GError **error) {
    return g_file_test(path, G_FILE_TEST_EXISTS) ? tk_json_file_read(path, error) : json_object();
}

gboolean tk_settings_read(const char *path, gboolean may_be_missing, TkSettings *settings,
                          GError **error) {
    settings->path = path ? g_strdup(path) : find_file();
    settings->tags = g_array_new(FALSE, FALSE, sizeof(TkTagRule));
    g_array_set_clear_func(settings->tags, clear_tag_rule);
    for (TkMethodKind kind = 0; kind < TK_METHOD_COUNT; kind++)
        settings->methods[kind] = tk_method_default(kind);
    g_autoptr(json_t) root = path && !may_be_missing ? tk_json_file_read(path, error)
                                                     : read_if_there(settings->path, error);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(root, key, value) {
        if (!read_key(key, value, settings, error)) {
            g_prefix_error(error, "%s: ", settings->path);
            return FALSE;
        }
    }
    return root != NULL;
}

void tk_settings_clear(TkSettings *settings) {
    g_clear_pointer(&settings->path, g_free);
    g_clear_pointer(&settings->include, g_strfreev);
    g_clear_pointer(&settings->exclude, g_strfreev);
    g_clear_pointer(&settings->keep, g_strfreev);
    g_clear_pointer(&settings->ignore, g_strfreev);
    g_clear_pointer(&settings->priority, g_strfreev);
    g_clear_pointer(&settings->tags, g_array_unref);
    tk_call_choices_clear(&settings->calls);
}

static guint priority_of(const TkTest *test, GStrv priority) {
    guint count = priority ? g_strv_length(priority) : 0;
    guint of_others = count;
    for (guint position = 0; position < count; position++) {
        if (g_str_equal(priority[position], TK_PRIORITY_OF_OTHERS))
            of_others = position;
        else if (tk_test_has_tag(test, priority[position]))
            return position;
    }
    return of_others;
}

void tk_settings_apply(const TkSettings *settings, TkSuite *suite) {
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        for (guint index = 0; index < settings->tags->len; index++) {
            const TkTagRule *rule = &g_array_index(settings->tags, TkTagRule, index);
            if (tk_name_matches_any((const char **)rule->globs, test->name))
                tk_test_add_tag(test, rule->tag);
        }
        test->priority = priority_of(test, settings->priority);
    }
}

static json_t *plain_number(double number) {
    return number == floor(number) ? json_integer((json_int_t)number) : json_real(number);
}

gboolean tk_settings_save(const TkSettings *settings, const TkMethod *method, GError **error) {
    g_autoptr(json_t) root = read_if_there(settings->path, error);
    if (!root)
        return FALSE;
    const char *key = tk_method_name(method->kind);
    if (!json_is_object(json_object_get(root, key)))
        json_object_set_new(root, key, json_object());
    json_t *weights = json_object();
    for (guint index = 0; tk_method_weight_name(method->kind, index); index++)
        json_object_set_new(weights, tk_method_weight_name(method->kind, index),
                            plain_number(method->weights[index]));
    json_object_set_new(json_object_get(root, key), "weights", weights);
    json_object_set_new(json_object_get(root, key), "threshold", plain_number(method->threshold));
    return tk_json_file_write(settings->path, root, error);
}
