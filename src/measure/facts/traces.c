#include "measure/facts/traces.h"

static gboolean leads_to(const GPtrArray *trace, const TkCall *call) {
    return trace->len == 0 ||
           g_str_has_prefix(call->path, ((const TkCall *)trace->pdata[trace->len - 1])->path);
}

gboolean tk_traces_walk(GPtrArray *calls, TkTraceVisitor visit, gpointer data) {
    g_ptr_array_sort(calls, tk_call_compare); /* which is stable */
    g_autoptr(GPtrArray) trace = g_ptr_array_new();
    guint shared = 0;
    for (guint index = 0; index < calls->len; index++) {
        if (!leads_to(trace, calls->pdata[index])) {
            if (!visit(trace, shared, data))
                return FALSE;
            while (!leads_to(trace, calls->pdata[index]))
                g_ptr_array_remove_index(trace, trace->len - 1);
            shared = trace->len;
        }
        g_ptr_array_add(trace, calls->pdata[index]);
    }
    return trace->len == 0 || visit(trace, shared, data);
}
