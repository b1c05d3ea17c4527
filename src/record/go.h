/* A `go test` command. Go's profiles cannot tell tests apart, so each runs in a process of its
 * own. A test is named IMPORT/PATH:TestName/subtest. */
#pragma once

#include "record/job.h"

#define TK_RUNNER_GO "go"

gboolean tk_is_go_test(const char *const *command);
/* The command with more flags. */
GStrv tk_go_command(GStrv command, const char *const *flags);
/* Builds the command's packages, and returns a job (TkJob) for each test function. */
GPtrArray *tk_runner_go(const TkLaunch *launch, gboolean with_coverage, GError **error);
/* The names of the test functions (strings) that a program or a command printed for -list. */
GPtrArray *tk_go_listed_tests(const char *answer);
/* What -run and -skip take for exactly this test or subtest. The caller frees it. */
char *tk_go_pattern(const char *name);
