/* Finds JUnit's tests by their annotations. */
#pragma once

#include "backends/jvm/class_files.h"

typedef struct {
    char *class; /* with dots */
    char *method;
    guint junit_version; /* 4, or 5 for all of Jupiter */
} TkTestMethod;

void tk_test_method_free(TkTestMethod *test);

/* Of TkTestMethod, in order of name. The classes that they are inherited from become test code. */
GPtrArray *tk_test_methods_find(TkClassFiles *files);
