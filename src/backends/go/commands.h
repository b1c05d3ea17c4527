/* The commands of `go` and of its test programs, and what those print. */
#pragma once

#include "suite/suite.h"

/* A `go test` command with more flags. */
GStrv tk_go_command(GStrv command, const char *const *flags);
/* Those of its flags that decide what is compiled, each as one word that starts with one hyphen. */
GStrv tk_go_build_flags(GStrv command);
/* The value of the last word such as `-flag=VALUE`; or NULL. */
const char *tk_go_flag_value(GStrv words, const char *flag);

/* What -run and -skip take for exactly this test or subtest. The caller frees it. */
char *tk_go_pattern(const char *name);

/* The names of test functions (strings) that stand between matches of two regular expressions. They
 * may overlap. */
GPtrArray *tk_go_find_tests(const char *text, const char *before, const char *after);

/* For the launch of a test program. */
void tk_go_set_flag(TkLaunch *launch, const char *flag, const char *value);
/* It is to run what the pattern matches, and to report on that for the two functions below. */
void tk_go_choose_test(TkLaunch *launch, const char *pattern);

/* Each test that ended, with the outcome that its line gives. */
TkSuite *tk_go_read_outcomes(const GString *output);
/* Leaves what the tests themselves printed. */
void tk_go_remove_report(GString *output);

TkOutcome tk_go_outcome_in(const TkSuite *ended, const char *name);
