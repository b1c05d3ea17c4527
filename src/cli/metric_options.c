#include "cli/metric_options.h"

#include "cli/messages.h"
#include "cli/options.h"
#include "suite/error.h"

#include <string.h>

enum {
    LARGEST_WEIGHT = 1000000
};

GOptionEntry tk_metric_option(GStrv *specifications) {
    return (GOptionEntry){"metric",
                          0,
                          0,
                          G_OPTION_ARG_FILENAME_ARRAY,
                          specifications,
                          "Measure by this metric (repeatable; default: all but time)",
                          "NAME[=WEIGHT]"};
}

static gboolean add_metric(TkDistance *distance, GHashTable *named, const char *specification,
                           GError **error) {
    const char *equals = strchr(specification, '=');
    g_autofree char *name = g_strndup(specification, strcspn(specification, "="));
    const TkMetric *metric = tk_metric_find(name, error);
    double weight = 1;
    if (!metric || (equals && !tk_options_number("--metric", equals + 1, "", LARGEST_WEIGHT,
                                                 "a weight from 0 to 1000000", &weight, error)))
        return FALSE;
    if (!g_hash_table_add(named, (gpointer)metric))
        return tk_fail(error, "--metric names %s twice", name);
    tk_distance_add(distance, metric, weight);
    return TRUE;
}

TkDistance *tk_metric_option_distance(const TkSuite *suite, GStrv specifications, GError **error) {
    g_autoptr(TkDistance) distance = tk_distance_new(suite);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (const TkMetric *const *metric = tk_metrics; !specifications && *metric; metric++) {
        if ((*metric)->default_weight > 0)
            tk_distance_add(distance, *metric, (*metric)->default_weight);
    }
    for (; specifications && *specifications; specifications++) {
        if (!add_metric(distance, named, *specifications, error))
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

GOptionEntry tk_linkage_option(char **name) {
    return (GOptionEntry){"linkage",
                          0,
                          0,
                          G_OPTION_ARG_FILENAME,
                          name,
                          "How far apart two clusters are",
                          "complete|average|single"};
}

gboolean tk_linkage_option_read(const char *name, TkLinkage *linkage, GError **error) {
    static const char *const names[] = {"complete", "average", "single"};
    for (*linkage = TK_LINKAGE_COMPLETE; *linkage <= TK_LINKAGE_SINGLE; (*linkage)++) {
        if (!name || g_str_equal(name, names[*linkage]))
            return TRUE;
    }
    return tk_fail(error, "--linkage takes complete, average or single, not \"%s\"", name);
}
