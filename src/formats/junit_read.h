/* Reads the JUnit XML of Surefire, Gradle, pytest, GoogleTest, ctest and their like. */
#pragma once

#include "suite/test.h"

#define TK_NOT_JUNIT "not JUnit XML, whose root is <testsuites> or <testsuite>"

typedef struct {
    char *class; /* may be empty */
    char *name;
    TkRun run;
    char *flake; /* the message of a try that failed before it passed; or NULL */
} TkCase;

/* TkCase rows. */
GArray *tk_junit_read(const char *path, GError **error);
/* Such as "shop.PriceTest.few". The caller frees it. */
char *tk_case_describe(const TkCase *test_case);
