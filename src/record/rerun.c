#include "record/rerun.h"

#include "record/attempt.h"

struct TkRerun {
    GMutex mutex;
    TkAttemptContext context;
};

TkRerun *tk_rerun_new(double timeout, int interrupt, const char *java_agent) {
    static const char *const everything[] = {"*", NULL};
    static const TkScope no_code = {"/", NULL, everything};
    TkRerun *rerun = g_new0(TkRerun, 1);
    g_mutex_init(&rerun->mutex);
    TkInventory *inventory = tk_inventory_new(&no_code);
    rerun->context = (TkAttemptContext){
        .timeout = timeout,
        .is_light = TRUE,
        .is_rerun = TRUE,
        .interrupt = interrupt,
        .java_agent = java_agent,
        .mutex = &rerun->mutex,
        .inventory = inventory,
        .catalog = tk_catalog_new(inventory),
        .strays = g_ptr_array_new_with_free_func((GDestroyNotify)tk_channel_free)};
    return rerun;
}

void tk_rerun_free(TkRerun *rerun) {
    g_ptr_array_unref(rerun->context.strays);
    tk_catalog_free(rerun->context.catalog);
    tk_inventory_free(rerun->context.inventory);
    g_mutex_clear(&rerun->mutex);
    g_free(rerun);
}

GPtrArray *tk_rerun_job(TkRerun *rerun, const TkJob *job, GError **error) {
    g_auto(TkSplit) split = {0};
    if (job->refusal)
        split = tk_attempt_refused(job, job->refused_outcome, job->refusal);
    else if (!tk_attempt(&rerun->context, job, &split, error))
        return NULL;
    if (split.unexplained_failure)
        g_ptr_array_add(split.tests,
                        tk_job_as_test(job, TK_OUTCOME_ERROR, split.unexplained_failure));
    return g_steal_pointer(&split.tests);
}
