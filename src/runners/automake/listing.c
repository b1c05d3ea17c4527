/* The real `make check` builds the tests and works out their commands. plugins/automake/list.mk
 * has it note those in place of running them. */
#include "exec/listing.h"
#include "runners/automake/automake.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/support.h"

#include <stdlib.h>

static gboolean ask_make(const char *const *make, const char *top, const char *notes,
                         GError **error) {
    g_autofree char *makefile = tk_support_file("automake/list.mk", error);
    if (!makefile)
        return FALSE;
    g_autofree char *plugin = g_path_get_dirname(makefile);
    g_auto(TkLaunch) launch = {
        .command = tk_command_insert((GStrv)make,
                                     (const char *[]){"-f", "Makefile", "-f", makefile, NULL}),
        .folder = g_strdup(top)};
    tk_launch_set_variable(&launch, "TESTKIN_PLUGIN", plugin);
    tk_launch_set_variable(&launch, "TESTKIN_NOTES", notes);
    g_autofree char *output =
        tk_listing_ask_or_say(&launch, "\"make check\" could not build or list the tests", error);
    return output != NULL;
}

/* A Makefile orders two tests by making one's log depend on the other's. */
static void link_jobs(const GPtrArray *jobs) {
    g_autoptr(GHashTable) by_log = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < jobs->len; index++) {
        TkJob *job = jobs->pdata[index];
        GStrv logs = job->data;
        for (GStrv log = logs; log && *log; log++) {
            TkJob *earlier = log > logs ? g_hash_table_lookup(by_log, *log) : NULL;
            if (!earlier)
                continue;
            g_ptr_array_add(job->after, earlier);
            earlier->is_fixture = TRUE;
        }
        if (logs && *logs)
            g_hash_table_insert(by_log, *logs, job);
    }
}

/* Each line of a recipe of check-local leaves a note. */
static GPtrArray *read_notes(const char *const *make, const char *top, const char *notes) {
    GPtrArray *jobs = tk_jobs_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) paths = tk_folder_list(notes, "note-");
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *text = NULL;
        gsize size = 0;
        g_autoptr(TkJob) job = g_file_get_contents(paths->pdata[index], &text, &size, NULL)
                                   ? tk_automake_read_note(text, size, top, make)
                                   : NULL;
        if (job && !g_hash_table_contains(names, job->name)) {
            g_hash_table_add(names, job->name);
            g_ptr_array_add(jobs, g_steal_pointer(&job));
        }
    }
    link_jobs(jobs);
    return jobs;
}

GPtrArray *tk_automake_list(const TkListingRequest *request, GError **error) {
    g_autofree char *top = realpath(request->path, NULL);
    if (!top || !tk_automake_made(top)) {
        tk_fail(error, "%s has no Makefile of Automake's: run the project's configure there first",
                request->path);
        return NULL;
    }
    const char *const *make =
        request->command ? request->command : (const char *[]){"make", "check", NULL};
    g_autoptr(TkFolder) notes = tk_folder_new(error);
    if (!notes || !ask_make(make, top, notes->path, error))
        return NULL;
    g_autofree char *outermost = tk_automake_top(top);
    g_autoptr(GPtrArray) jobs = read_notes(make, outermost, notes->path);
    if (jobs->len > 0)
        return g_steal_pointer(&jobs);
    tk_fail(error,
            "%s: \"make check\" has neither TESTS nor check-local; list the tests for --each, or "
            "give --name to store the command as one test",
            request->path);
    return NULL;
}
