/* The report that CI servers read. */
#pragma once

#include "suite/test.h"

/* The latest run of each test (TkTest), as one suite. The caller frees the text. */
char *tk_junit_xml(const GPtrArray *tests);
