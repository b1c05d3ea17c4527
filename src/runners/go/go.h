/* A `go test` command. Go's profiles cannot tell tests apart, so each runs in a process of its
 * own. A test is named IMPORT/PATH:TestName/subtest. */
#pragma once

#include "exec/selection.h"
#include "record/attempt.h"
#include "util/folder.h"

#define TK_GO "go"

/* What a job keeps: its package's test program, as `go test` would have run it. */
typedef struct {
    TkLaunch launch;
    TkFolder *folder; /* that holds the program */
} TkGoProgram;

/* See TkRunner. The first builds the packages, and gives a job for each test function. */
GPtrArray *tk_go_list(const TkLaunch *launch, gboolean wants_profiles, GError **error);
gboolean tk_go_run(const TkAttempt *attempt, TkJobResult *result, GError **error);
gboolean tk_go_write_selection(TkSelection *selection, GError **error);

/* The command with more flags. */
GStrv tk_go_command(GStrv command, const char *const *flags);
/* The names of the test functions (strings) that a program or a command printed for -list. */
GPtrArray *tk_go_listed_tests(const char *answer);
/* What -run and -skip take for exactly this test or subtest. The caller frees it. */
char *tk_go_pattern(const char *name);
