#include "exec/job_index.h"

#include "util/strings.h"

/* Two suites may have the same command, each in its own folder. */
static char *key_in_folder(const char *name, const TkLaunch *launch) {
    return g_strjoin("\n", name, launch->folder, NULL);
}

/* Or the same name for two commands. */
static char *key_with_command(const char *name, const TkLaunch *launch) {
    g_autofree char *command = launch->command ? g_strjoinv("\n", launch->command) : NULL;
    return g_strjoin("\n", name, launch->folder ? launch->folder : "", command, NULL);
}

GHashTable *tk_job_index_new(const GPtrArray *jobs) {
    GHashTable *index = tk_string_table_new();
    for (guint position = 0; position < jobs->len; position++) {
        TkJob *job = jobs->pdata[position];
        g_hash_table_insert(index, g_strdup(job->name), job);
        for (GStrv name = job->case_names; name && *name; name++)
            g_hash_table_insert(index, g_strdup(*name), job);
        g_hash_table_insert(index, key_in_folder(job->name, &job->launch), job);
        g_hash_table_insert(index, key_with_command(job->name, &job->launch), job);
    }
    return index;
}

gboolean tk_job_index_has_twin(GHashTable *index, const TkJob *job) {
    g_autofree char *key = key_with_command(job->name, &job->launch);
    return g_hash_table_lookup(index, key) != job;
}

/* An imported test is known by its own name, and so is any test under a template. */
TkJob *tk_job_index_find(GHashTable *index, const TkTest *test) {
    g_autofree char *exact =
        test->job && test->launch.command ? key_with_command(test->job, &test->launch) : NULL;
    TkJob *job = exact ? g_hash_table_lookup(index, exact) : NULL;
    job = job ? job : g_hash_table_lookup(index, test->name);
    if (job || !test->launch.selector)
        return job;
    const char *name = test->job ? test->job : test->launch.selector;
    g_autofree char *key = key_in_folder(name, &test->launch);
    job = g_hash_table_lookup(index, key);
    return job ? job : g_hash_table_lookup(index, name);
}
