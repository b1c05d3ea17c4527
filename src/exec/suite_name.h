/* The name of a suite that a command runs. Recording a suite again retires the tests that are gone,
 * so an option that chooses no tests must not make it another suite. */
#pragma once

/* The caller frees it. */
char *tk_suite_name_of(const char *const *command);
