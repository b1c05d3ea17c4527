#include "measure/metrics/metric.h"

#include "util/error.h"
#include "util/strings.h"

const TkMetric *const tk_metrics[] = {
    &tk_metric_block,
    &tk_metric_arc,
    &tk_metric_control,
    &tk_metric_temporal,
    &tk_metric_temporal_width,
    &tk_metric_def_use,
    &tk_metric_data,
    &tk_metric_time,
    &tk_metric_calls,
    &tk_metric_endpoints,
    NULL,
};

const TkMetric *tk_metric_find(const char *name, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (const TkMetric *const *metric = tk_metrics; *metric; metric++) {
        if (g_str_equal(name, (*metric)->name))
            return *metric;
        tk_list_append(known, "%s", (*metric)->name);
    }
    tk_fail(error, "unknown metric \"%s\": the metrics are %s", name, known->str);
    return NULL;
}
