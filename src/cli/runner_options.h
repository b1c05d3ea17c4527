/* The options of the commands that run a suite: what lists it, -j and --timeout. */
#pragma once

#include "record/runners.h"

typedef struct {
    GStrv listings[TK_RUNNER_COUNT];
    char *timeout;
    int threads; /* starts as 1 */
} TkRunnerFlags;

enum {
    TK_RUNNER_OPTION_COUNT = TK_RUNNER_COUNT + 2
};

void tk_runner_flags_clear(TkRunnerFlags *flags);
/* Fills the first TK_RUNNER_OPTION_COUNT entries. */
void tk_runner_flags_fill_options(TkRunnerFlags *flags, GOptionEntry *entries);
gboolean tk_runner_flags_check(const TkRunnerFlags *flags, double *timeout, GError **error);

/* How many listings were given. */
guint tk_runner_flags_count(const TkRunnerFlags *flags);
/* That of the first; NULL if there is none. */
const TkRunner *tk_runner_flags_chosen(const TkRunnerFlags *flags, const char **listing);
