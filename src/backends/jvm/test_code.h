/* What the class files of a JVM's tests tell of one test. */
#pragma once

#include "backends/jvm/loaded_class.h"

typedef struct {
    /* Both are NULL if its method is not found, or could be one of several. */
    const TkLoadedClass *home; /* the class that declares it */
    const TkJavaMethod *method;
    guint first_line;
    guint last_line;
    /* Of its method and of the test code that this calls, without the test's name. */
    guint64 text_hash;
    GArray
        *constants; /* of TkMember: the static fields that this code and its class's set-up read */
} TkTestCode;

/* `classes` has a TkLoadedClass by name. `name` and `selector` are as the agent logs them. */
TkTestCode tk_test_code_find(GHashTable *classes, const char *name, const char *selector);
void tk_test_code_clear(TkTestCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkTestCode, tk_test_code_clear)

/* Of TkLoadedClass: that class, those around it, and the test classes that these name in turn. */
GPtrArray *tk_test_classes_used(GHashTable *classes, const char *class_name);
