/* The tests of JUnit and TestNG, as Maven and Gradle choose them. Neither tool can pick one
 * invocation of a method, so a key is CLASS#METHOD, or a class alone. */
#pragma once

#include "exec/selection.h"

/* NULL if it has none. It is also their TkRunner.unit_of. */
char *tk_junit_key_of(const TkTest *test);
/* As tk_selection_exclusions(). */
GPtrArray *tk_junit_exclusions(TkSelection *selection,
                               gboolean (*can_exclude)(const char *key, GHashTable *kept),
                               GError **error);

/* The state of their TkSubsets. */
typedef struct {
    const TkJob *job;
    GHashTable *repeated; /* the keys of the methods that have invocations */
} TkJunitMethods;

gpointer tk_junit_open(const TkJob *job, const TkSuite *suite, GPtrArray *unknown, GError **error);
char *tk_junit_selector_of(gpointer state, const TkTest *test);
char *tk_junit_fallback_of(gpointer state, const TkTest *test, char **setup);
void tk_junit_close(gpointer state);

/* All of it but `applies` and the jobs. */
#define TK_JUNIT_SUBSETS                                                                           \
    .caveat = "run in waves, as it takes no order, and with any new tests last (see --whole)",     \
    .open = tk_junit_open, .selector_of = tk_junit_selector_of,                                    \
    .fallback_of = tk_junit_fallback_of, .close = tk_junit_close

/* A copy of the job, to be given its selectors. */
TkJob *tk_junit_job(const TkJunitMethods *methods);
/* A copy that is to leave out all tests of a suite. The runner's selection of none is in the file
 * `*path`, which lasts as long as the job. */
TkJob *tk_junit_job_without(const TkJunitMethods *methods, const TkSuite *suite, char **path,
                            GError **error);
