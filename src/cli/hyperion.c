#include "cli/hyperion.h"

#include "cli/messages.h"
#include "formats/formats.h"
#include "suite/error.h"

#include <stdio.h>

gboolean tk_hyperion_open(const TkOptions *options, const char *const *keys,
                          TkHyperionConfiguration *configuration, GError **error) {
    const char *path = options->operands[0];
    *configuration = (TkHyperionConfiguration){path, tk_json_file_read(path, error), options};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(configuration->root, key, value) {
        if (!g_strv_contains(keys, key))
            tk_notice("%s: the key \"%s\" has no meaning here", path, key);
    }
    return configuration->root != NULL;
}

void tk_hyperion_clear(TkHyperionConfiguration *configuration) {
    json_decref(g_steal_pointer(&configuration->root));
}

gboolean tk_hyperion_text(const TkHyperionConfiguration *configuration, const char *key,
                          const char **text, GError **error) {
    const json_t *value = json_object_get(configuration->root, key);
    if (json_string_length(value) > 0)
        *text = json_string_value(value);
    return !value || json_is_null(value) || json_is_string(value) ||
           tk_fail(error, "%s: \"%s\" must be a string", configuration->path, key);
}

/* One string will do for a list of one. */
static gboolean read_list(const TkHyperionConfiguration *configuration, const char *key,
                          GStrv *list, GError **error) {
    json_t *value = json_object_get(configuration->root, key);
    g_autoptr(json_t) array = json_is_string(value) ? json_pack("[O]", value) : json_incref(value);
    if (!array || json_is_null(array) || tk_json_read_strings(key, array, list, error))
        return TRUE;
    g_prefix_error(error, "%s: ", configuration->path);
    return FALSE;
}

TkSuite *tk_hyperion_read_facts(const TkHyperionConfiguration *configuration, GError **error) {
    g_auto(GStrv) paths = NULL;
    g_auto(TkCallChoices) choices = {0};
    const char *patterns_path = NULL;
    if (!read_list(configuration, "invokes", &paths, error) ||
        !read_list(configuration, "invokesBlackList", &choices.left_out, error) ||
        !tk_hyperion_text(configuration, "regex", &patterns_path, error))
        return NULL;
    if (!paths) {
        tk_fail(error, "%s: \"invokes\" must list the fact files", configuration->path);
        return NULL;
    }
    choices.patterns_path = g_strdup(patterns_path);
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!tk_facts_read((const char **)paths, suite, warnings, error) ||
        !tk_call_choices_apply(&choices, &configuration->options->settings.calls, suite, error))
        return NULL;
    tk_notice_each(warnings);
    tk_suite_sort(suite);
    return g_steal_pointer(&suite);
}

gboolean tk_hyperion_find_pairs(const TkHyperionConfiguration *configuration, const TkSuite *suite,
                                const char *criterion_name, TkPairVisitor visit, gpointer data,
                                GError **error) {
    const char *domain_name = "invokes";
    const char *source = "trace";
    if (!tk_hyperion_text(configuration, "domain", &domain_name, error) ||
        !tk_hyperion_text(configuration, "source", &source, error))
        return FALSE;
    TkDomain domain = TK_DOMAIN_INVOKES;
    TkTraceSource trace_source = TK_SOURCE_TRACE;
    const TkCriterion *criterion = tk_criterion_find(criterion_name, error);
    if (!criterion || !tk_domain_from_name(domain_name, &domain, error) ||
        !tk_trace_source_from_name(source, &trace_source, error)) {
        g_prefix_error(error, "%s: ", configuration->path);
        return FALSE;
    }
    g_autoptr(TkSequences) sequences = tk_sequences_new(suite, domain, trace_source, error);
    return sequences && tk_similarity_find(sequences, criterion, NULL, visit, data, error);
}

gboolean tk_hyperion_write(const TkHyperionConfiguration *configuration, const char *json,
                           GError **error) {
    const char *path = NULL;
    if (!tk_hyperion_text(configuration, "outputFile", &path, error))
        return FALSE;
    if (path)
        return tk_file_replace(path, json, error);
    fputs(json, stdout);
    return TRUE;
}
