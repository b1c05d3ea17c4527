#include "cli/runner_options.h"

#include "cli/options.h"

void tk_runner_flags_clear(TkRunnerFlags *flags) {
    for (guint index = 0; flags->listings && tk_runners[index]; index++)
        g_strfreev(flags->listings[index]);
    g_clear_pointer(&flags->listings, g_free);
    g_clear_pointer(&flags->entries, g_array_unref);
    g_clear_pointer(&flags->timeout, g_free);
}

const GOptionEntry *tk_runner_flags_entries(TkRunnerFlags *flags, const GOptionEntry *own) {
    guint count = 0;
    while (tk_runners[count])
        count++;
    flags->listings = g_new0(GStrv, count + 1);
    flags->entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (guint index = 0; index < count; index++) {
        const TkListingOption *listing = tk_runners[index]->listing;
        if (!listing)
            continue;
        GOptionEntry entry = {tk_runners[index]->name, .arg = G_OPTION_ARG_FILENAME_ARRAY,
                              &flags->listings[index], listing->help, listing->argument};
        g_array_append_val(flags->entries, entry);
    }
    const GOptionEntry common[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags->threads, "Run this many commands at once", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &flags->timeout,
         "End a command and its process group after this long", "SECONDS"}};
    g_array_append_vals(flags->entries, common, G_N_ELEMENTS(common));
    for (; own->long_name; own++)
        g_array_append_vals(flags->entries, own, 1);
    return &g_array_index(flags->entries, GOptionEntry, 0);
}

gboolean tk_runner_flags_check(const TkRunnerFlags *flags, double *timeout, GError **error) {
    if (!tk_options_check_threads(flags->threads, error))
        return FALSE;
    return !flags->timeout || tk_options_number("--timeout", flags->timeout, "s", G_MAXDOUBLE,
                                                "a number of seconds", timeout, error);
}

guint tk_runner_flags_count(const TkRunnerFlags *flags) {
    guint count = 0;
    for (guint index = 0; tk_runners[index]; index++)
        count += flags->listings[index] ? g_strv_length(flags->listings[index]) : 0;
    return count;
}

TkSuiteSource tk_runner_flags_source(const TkRunnerFlags *flags) {
    for (guint index = 0; tk_runners[index]; index++) {
        if (flags->listings[index])
            return (TkSuiteSource){tk_runners[index], flags->listings[index][0]};
    }
    return (TkSuiteSource){0};
}
