#include "cli/hyperion/configuration.h"

#include "cli/messages.h"
#include "formats/formats.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdio.h>

gboolean tk_hyperion_open(const TkOptions *options, const char *const *keys, gboolean is_strict,
                          TkHyperionConfiguration *configuration, GError **error) {
    const char *path = options->operands[0];
    *configuration = (TkHyperionConfiguration){path, tk_json_file_read(path, error), options};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(configuration->root, key, value) {
        if (g_strv_contains(keys, key))
            continue;
        g_autofree char *known = g_strjoinv(", ", (GStrv)keys);
        if (is_strict)
            return tk_fail(error, "%s: unknown key \"%s\": the keys are %s", path, key, known);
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

gboolean tk_hyperion_list(const TkHyperionConfiguration *configuration, const char *key,
                          GStrv *list, GError **error) {
    if (tk_json_read_one_or_more(key, json_object_get(configuration->root, key), list, error))
        return TRUE;
    g_prefix_error(error, "%s: ", configuration->path);
    return FALSE;
}

TkSuite *tk_hyperion_read_facts(const TkHyperionConfiguration *configuration, GError **error) {
    g_auto(GStrv) paths = NULL;
    g_auto(TkCallChoices) choices = {0};
    if (!tk_hyperion_list(configuration, "invokes", &paths, error) ||
        !tk_hyperion_list(configuration, "invokesBlackList", &choices.left_out, error) ||
        !tk_hyperion_list(configuration, "regex", &choices.pattern_paths, error))
        return NULL;
    if (!paths) {
        tk_fail(error, "%s: \"invokes\" must list the fact files", configuration->path);
        return NULL;
    }
    TkCallChoices from_settings = {.endpoint_rules =
                                       configuration->options->settings.calls.endpoint_rules};
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GPtrArray) warnings = tk_strings_new();
    if (!tk_facts_read((const char **)paths, suite, warnings, error) ||
        !tk_call_choices_apply(&choices, &from_settings, suite, error))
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

static gboolean is_input(const TkHyperionConfiguration *configuration, const char *path) {
    static const char *const keys[] = {"invokes", "regex", "similarityFile"};
    gboolean is_found = tk_is_same_file(configuration->path, path);
    for (gsize index = 0; index < G_N_ELEMENTS(keys); index++) {
        g_auto(GStrv) inputs = NULL;
        tk_hyperion_list(configuration, keys[index], &inputs, NULL);
        for (GStrv input = inputs; input && *input; input++)
            is_found |= tk_is_same_file(*input, path);
    }
    return is_found;
}

gboolean tk_hyperion_output(const TkHyperionConfiguration *configuration, const char *key,
                            const char **path, GError **error) {
    if (!tk_hyperion_text(configuration, key, path, error))
        return FALSE;
    if (*path && !tk_options_check_output(configuration->options, *path, error)) {
        g_prefix_error(error, "%s: in \"%s\": ", configuration->path, key);
        return FALSE;
    }
    return !*path || !is_input(configuration, *path) ||
           tk_fail(error, "%s: \"%s\" would overwrite the input %s", configuration->path, key,
                   *path);
}

gboolean tk_hyperion_write(const TkHyperionConfiguration *configuration, const char *json,
                           GError **error) {
    const char *path = NULL;
    if (!tk_hyperion_output(configuration, "outputFile", &path, error))
        return FALSE;
    if (path)
        return tk_file_replace(path, json, error);
    fputs(json, stdout);
    return TRUE;
}
