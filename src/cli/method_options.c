#include "cli/method_options.h"

#include "advise/clusters.h"
#include "cli/messages.h"
#include "util/error.h"

#include <math.h>
#include <string.h>

void tk_method_flags_clear(TkMethodFlags *flags) {
    g_free(flags->method);
    g_strfreev(flags->metrics);
    g_free(flags->linkage);
}

GOptionEntry tk_method_option(TkMethodFlags *flags) {
    return (GOptionEntry){"method", .arg = G_OPTION_ARG_FILENAME, &flags->method,
                          "How to find redundant tests; cluster is SPIRiT's way",
                          "containment|cluster"};
}

GOptionEntry tk_metric_option(TkMethodFlags *flags) {
    return (GOptionEntry){"metric", .arg = G_OPTION_ARG_FILENAME_ARRAY, &flags->metrics,
                          "Measure distances by this metric (repeatable; default: all but time)",
                          "NAME[=WEIGHT]"};
}

GOptionEntry tk_linkage_option(TkMethodFlags *flags) {
    return (GOptionEntry){"linkage", .arg = G_OPTION_ARG_FILENAME, &flags->linkage,
                          "How far apart two clusters are", "complete|average|single"};
}

gboolean tk_method_flags_read(const TkMethodFlags *flags, const TkOptions *options,
                              TkMethodKind kind, TkMethod *method, GError **error) {
    if (flags->method) {
        kind = g_str_equal(flags->method, "cluster") ? TK_METHOD_CLUSTER : TK_METHOD_CONTAINMENT;
        if (!g_str_equal(flags->method, tk_method_name(kind)))
            return tk_fail(error, "--method takes containment or cluster, not \"%s\"",
                           flags->method);
    }
    if (kind != TK_METHOD_CLUSTER && (flags->metrics || flags->linkage))
        return tk_fail(error, "--metric and --linkage need --method cluster");
    *method = options->settings.methods[kind];
    if (flags->metrics)
        method->threshold = NAN;
    return !flags->linkage || tk_linkage_from_name(flags->linkage, &method->linkage) ||
           tk_fail(error, "--linkage takes complete, average or single, not \"%s\"",
                   flags->linkage);
}

void tk_method_flags_tell(const TkMethodFlags *flags, const TkOptions *options, TkMethodKind kind) {
    if (!flags->metrics && !tk_method_is_default(&options->settings.methods[kind]))
        tk_notice("using the settings for \"%s\" in %s", tk_method_name(kind),
                  options->settings.path);
}

gboolean tk_method_read_threshold(TkMethodKind kind, const char *text, double *threshold,
                                  GError **error) {
    if (kind == TK_METHOD_CLUSTER)
        return tk_options_distance("--threshold", text, threshold, error);
    return tk_options_number("--threshold", text, "", G_MAXDOUBLE, "a number that is not negative",
                             threshold, error);
}

static gboolean add_metric(TkDistance *distance, GHashTable *named, const char *specification,
                           GError **error) {
    const char *equals = strchr(specification, '=');
    g_autofree char *name = g_strndup(specification, strcspn(specification, "="));
    const TkMetric *metric = tk_metric_find(name, error);
    double weight = 1;
    if (!metric ||
        (equals && !tk_options_number("--metric", equals + 1, "", TK_LARGEST_METRIC_WEIGHT,
                                      "a weight from 0 to 1000000", &weight, error)))
        return FALSE;
    if (!g_hash_table_add(named, (gpointer)metric))
        return tk_fail(error, "--metric names %s twice", name);
    tk_distance_add(distance, metric, weight);
    return TRUE;
}

TkDistance *tk_method_flags_distance(const TkMethodFlags *flags, const TkMethod *method,
                                     const TkSuite *suite, GError **error) {
    g_autoptr(TkDistance) distance =
        flags->metrics ? tk_distance_new(suite) : tk_method_distance(method, suite);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (GStrv specification = flags->metrics; specification && *specification; specification++) {
        if (!add_metric(distance, named, *specification, error))
            return NULL;
    }
    if (distance->left_out->len > 0)
        tk_notice("left out, as the store has no data for them: %s", distance->left_out->str);
    if (distance->total_weight == 0) {
        tk_fail(error, "no metric with any weight is left: choose others with --metric");
        return NULL;
    }
    return g_steal_pointer(&distance);
}

GPtrArray *tk_method_find(const TkSearchRequest *request, const TkRedundancyRule *rules,
                          guint rule_count, GError **error) {
    const char *const *keep = (const char **)request->keep;
    if (request->method->kind == TK_METHOD_CONTAINMENT)
        return tk_redundancy_find(request->suite, request->elements, keep, NULL, rules, rule_count);
    g_autoptr(TkDistance) distance =
        tk_method_flags_distance(request->flags, request->method, request->suite, error);
    return distance ? tk_clusters_find(distance, request->method->linkage, keep, rules, rule_count,
                                       error)
                    : NULL;
}
