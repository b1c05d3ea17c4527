/* The options of the commands that run a suite: what lists it, -j and --timeout. */
#pragma once

#include "exec/listing.h"

typedef struct {
    GStrv *listings; /* in the order of tk_runners */
    GArray *entries;
    char *timeout;
    int threads; /* starts as 1 */
} TkRunnerFlags;

void tk_runner_flags_clear(TkRunnerFlags *flags);
/* These options, and after them a command's `own`. They last as long as `flags`. */
const GOptionEntry *tk_runner_flags_entries(TkRunnerFlags *flags, const GOptionEntry *own);
gboolean tk_runner_flags_check(const TkRunnerFlags *flags, double *timeout, GError **error);

/* How many listings were given. */
guint tk_runner_flags_count(const TkRunnerFlags *flags);
/* The first; it has no runner if there is none. */
TkSuiteSource tk_runner_flags_source(const TkRunnerFlags *flags);
