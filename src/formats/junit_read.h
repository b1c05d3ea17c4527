/* Reads the JUnit XML of Surefire, Gradle, pytest, GoogleTest, ctest and their like. */
#pragma once

#include "suite/test.h"

typedef struct {
    char *class; /* may be empty */
    char *name;
    TkRun run;
    char *flake; /* the message of a try that failed before it passed; or NULL */
    char *time;  /* as it is written; may be empty */
} TkCase;

/* TkCase rows. Other XML fails with TK_ERROR_WRONG_FORMAT. */
GArray *tk_junit_read(const char *path, GError **error);
/* Such rows for each file that `paths` name, and for each report in a folder that they name. */
GPtrArray *tk_junit_read_all(const char *const *paths, GError **error);
/* Such as "shop.PriceTest.few". The caller frees it. */
char *tk_case_describe(const TkCase *test_case);
