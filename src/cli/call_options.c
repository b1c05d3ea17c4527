#include "cli/call_options.h"

#include "cli/settings.h"
#include "formats/uri_patterns_file.h"
#include "measure/facts/calls.h"
#include "measure/facts/endpoint_rules.h"
#include "util/error.h"
#include "util/strings.h"

#include <string.h>

enum {
    MOST_PARAMETERS = 255
};

void tk_call_choices_clear(TkCallChoices *choices) {
    g_clear_pointer(&choices->left_out, g_strfreev);
    g_clear_pointer(&choices->left_out_callers, g_strfreev);
    g_clear_pointer(&choices->left_out_callees, g_strfreev);
    g_clear_pointer(&choices->pattern_paths, g_strfreev);
    g_clear_pointer(&choices->endpoint_rules, g_array_unref);
}

void tk_call_choices_add_options(TkCallChoices *choices, GOptionContext *context) {
    const GOptionArg list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"uri-regex", 0, 0, list, &choices->pattern_paths,
         "URIs that match one pattern of this regex list or OpenAPI file are one endpoint "
         "(repeatable)",
         "FILE"},
        {"openapi", 0, 0, list, &choices->pattern_paths, "The same", "FILE"},
        {"leave-out", 0, 0, list, &choices->left_out,
         "Leave out the calls from and to names that start so (repeatable)", "PREFIX"},
        {"leave-out-caller", 0, 0, list, &choices->left_out_callers, "Only those from them",
         "PREFIX"},
        {"leave-out-callee", 0, 0, list, &choices->left_out_callees, "Only those to them",
         "PREFIX"},
        {"own-path", 0, 0, G_OPTION_ARG_NONE, &choices->is_own_path_only,
         "Of an explored test, count only the path that it takes by itself", NULL},
        {"stubbed-requests", 0, 0, G_OPTION_ARG_NONE, &choices->has_stubbed_requests,
         "Count the calls that stub or verify a request as endpoints too", NULL},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(context, entries, NULL);
}

static void clear_rule(gpointer data) {
    TkEndpointRule *rule = data;
    g_free((char *)rule->classes);
    g_free((char *)rule->names);
}

static gboolean is_position(const json_t *value) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) < MOST_PARAMETERS;
}

static gboolean read_rule(json_t *object, GArray *rules, GError **error) {
    const char *class = NULL;
    const char *name = NULL;
    json_t *method = NULL;
    json_t *uri = NULL;
    if (json_unpack(object, "{s:s, s:s, s?o, s:o !}", "class", &class, "name", &name, "method",
                    &method, "uri", &uri) != 0 ||
        !is_position(uri))
        return tk_fail(error, "an endpoint is written {\"class\": \"com/acme/Client\", \"name\": "
                              "\"fetch*\", \"method\": \"GET\", \"uri\": 0}");
    TkEndpointRule rule = {.method_from = TK_FROM_NAME, .uri_from = (int)json_integer_value(uri)};
    if (method) {
        rule.method_from = is_position(method) ? (int)json_integer_value(method) : TK_FROM_NOWHERE;
        rule.method =
            json_is_string(method) ? tk_http_method_named(json_string_value(method)) : NULL;
        if (!is_position(method) && !rule.method)
            return tk_fail(error, "an endpoint's \"method\" is an HTTP method, such as \"GET\", or "
                                  "the position of a parameter, from 0");
    }
    rule.classes = g_strdelimit(g_strdup(class), ".", '/');
    rule.names = g_strdup(name);
    g_array_append_val(rules, rule);
    return TRUE;
}

static gboolean read_rules(const json_t *list, TkCallChoices *choices, GError **error) {
    choices->endpoint_rules = g_array_new(FALSE, FALSE, sizeof(TkEndpointRule));
    g_array_set_clear_func(choices->endpoint_rules, clear_rule);
    for (size_t index = 0; index < json_array_size(list); index++) {
        if (!read_rule(json_array_get(list, index), choices->endpoint_rules, error))
            return FALSE;
    }
    return json_is_array(list) || tk_fail(error, "\"endpoints\" must be a list");
}

static gboolean read_pattern_paths(const char *key, json_t *value, const char *folder,
                                   TkCallChoices *choices, GError **error) {
    g_auto(GStrv) paths = NULL;
    if (!tk_json_read_one_or_more(key, value, &paths, error))
        return FALSE;
    g_autofree char *base = g_canonicalize_filename(folder, NULL);
    for (GStrv path = paths; path && *path; path++) {
        g_autofree char *relative = *path;
        *path = g_canonicalize_filename(relative, base);
    }
    g_auto(GStrv) earlier = choices->pattern_paths;
    choices->pattern_paths = tk_strings_join(earlier, paths);
    return TRUE;
}

static gboolean read_key(const char *key, json_t *value, const char *folder, TkCallChoices *choices,
                         GError **error) {
    if (g_str_equal(key, "leave-out"))
        return tk_json_read_strings(key, value, &choices->left_out, error);
    if (g_str_equal(key, "leave-out-caller"))
        return tk_json_read_strings(key, value, &choices->left_out_callers, error);
    if (g_str_equal(key, "leave-out-callee"))
        return tk_json_read_strings(key, value, &choices->left_out_callees, error);
    if (g_str_equal(key, "endpoints"))
        return read_rules(value, choices, error);
    if (!g_str_equal(key, "uri-regex") && !g_str_equal(key, "openapi"))
        return tk_fail(error,
                       "unknown key \"%s\": the keys are leave-out, leave-out-caller, "
                       "leave-out-callee, uri-regex, openapi, endpoints",
                       key);
    return read_pattern_paths(key, value, folder, choices, error);
}

gboolean tk_call_choices_read(json_t *object, const char *folder, TkCallChoices *choices,
                              GError **error) {
    if (!json_is_object(object))
        return tk_fail(error, "\"calls\" must be an object, such as {\"leave-out\": [\"java/\"]}");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (!read_key(key, value, folder, choices, error)) {
            g_prefix_error(error, "in \"calls\": ");
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_prefixes(GStrv prefixes, GError **error) {
    for (; prefixes && *prefixes; prefixes++) {
        if (!**prefixes || strchr(*prefixes, '*'))
            return tk_fail(error,
                           "\"%s\" is no prefix to leave out: give the start of a name, "
                           "such as org.mockito., without *",
                           *prefixes);
    }
    return TRUE;
}

gboolean tk_call_choices_apply(const TkCallChoices *own, const TkCallChoices *settings,
                               TkSuite *suite, GError **error) {
    GStrv paths = own->pattern_paths ? own->pattern_paths : settings->pattern_paths;
    if (paths)
        suite->uri_patterns = tk_uri_patterns_new();
    for (; paths && *paths; paths++) {
        if (!tk_uri_patterns_read(*paths, suite->uri_patterns, error))
            return FALSE;
    }
    g_auto(GStrv) both = tk_strings_join(own->left_out, settings->left_out);
    g_auto(GStrv) only_callers = tk_strings_join(own->left_out_callers, settings->left_out_callers);
    g_auto(GStrv) only_callees = tk_strings_join(own->left_out_callees, settings->left_out_callees);
    g_auto(GStrv) callers = tk_strings_join(both, only_callers);
    g_auto(GStrv) callees = tk_strings_join(both, only_callees);
    TkCallOptions options = {callers, callees, settings->endpoint_rules, own->is_own_path_only,
                             own->has_stubbed_requests};
    return check_prefixes(callers, error) && check_prefixes(callees, error) &&
           tk_calls_annotate(suite, &options, error);
}
