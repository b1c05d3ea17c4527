#include "cli/runner_options.h"

#include "cli/options.h"
#include "suite/error.h"

enum {
    MOST_THREADS = 1024
};

void tk_runner_flags_clear(TkRunnerFlags *flags) {
    for (guint runner = 0; runner < TK_RUNNER_COUNT; runner++)
        g_clear_pointer(&flags->listings[runner], g_strfreev);
    g_clear_pointer(&flags->timeout, g_free);
}

void tk_runner_flags_fill_options(TkRunnerFlags *flags, GOptionEntry *entries) {
    for (guint index = 0; index < TK_RUNNER_COUNT; index++) {
        const TkRunner *runner = &tk_runners[index];
        entries[index] = (GOptionEntry){runner->name, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                        &flags->listings[index], runner->help, runner->argument};
    }
    entries[TK_RUNNER_COUNT] = (GOptionEntry){
        "jobs", 'j', .arg = G_OPTION_ARG_INT, &flags->threads, "Run this many commands at once",
        "N"};
    entries[TK_RUNNER_COUNT + 1] =
        (GOptionEntry){"timeout", .arg = G_OPTION_ARG_FILENAME, &flags->timeout,
                       "End a command and its process group after this long", "SECONDS"};
}

gboolean tk_runner_flags_check(const TkRunnerFlags *flags, double *timeout, GError **error) {
    if (flags->threads < 1 || flags->threads > MOST_THREADS)
        return tk_fail(error, "-j takes a number from 1 to %d, not %d", MOST_THREADS,
                       flags->threads);
    return !flags->timeout || tk_options_number("--timeout", flags->timeout, "s", G_MAXDOUBLE,
                                                "a number of seconds", timeout, error);
}

guint tk_runner_flags_count(const TkRunnerFlags *flags) {
    guint count = 0;
    for (guint runner = 0; runner < TK_RUNNER_COUNT; runner++)
        count += flags->listings[runner] ? g_strv_length(flags->listings[runner]) : 0;
    return count;
}

const TkRunner *tk_runner_flags_chosen(const TkRunnerFlags *flags, const char **listing) {
    for (guint index = 0; index < TK_RUNNER_COUNT; index++) {
        if (flags->listings[index]) {
            *listing = flags->listings[index][0];
            return &tk_runners[index];
        }
    }
    return NULL;
}
