/* The jobs that run a stored suite again. */
#pragma once

#include "exec/job.h"
#include "runners/runner.h"

/* Asks each recording's runner anew, since the store is older than the suite, and does not know how
 * a test is judged or what it waits for. `is_wanted` marks tests, or is NULL for all. */
GPtrArray *tk_jobs_as_recorded(const TkSuite *suite, const gboolean *is_wanted, gboolean may_build,
                               GError **error);
/* Those of the suite that a test is from, as `runner` lists them from `path` with its options. */
GPtrArray *tk_jobs_listed_for(const TkTest *test, const TkRunner *runner, const char *path,
                              gboolean may_build, GError **error);
/* Makes freshly listed jobs filter their tests, and tell them apart, as the stored ones did. */
void tk_jobs_follow_store(const GPtrArray *jobs, const TkSuite *suite);

/* One for each test, with its name in place of each {} and in the variable TESTKIN_TEST. */
GPtrArray *tk_jobs_from_template(const TkSuite *suite, const char *const *command, GError **error);

/* The runner that can list a test again from a file or folder; or NULL. */
const TkRunner *tk_runner_listing(const TkTest *test);
/* For such a test: a text that all share that were listed together. The caller frees it. */
char *tk_listing_key(const TkTest *test);
/* Whether a word of a command is a script: it follows -c, or a shell's options that hold a c. */
gboolean tk_word_is_script(const char *const *command, guint position);
