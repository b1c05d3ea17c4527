/* Which classes give features. docs/java.md states the rules. */
#pragma once

#include "classfile/class.h"

typedef enum {
    TK_CLASS_OTHER,
    TK_CLASS_APPLICATION,
    TK_CLASS_TEST,
} TkClassRole;

/* Reads the user's globs. False if the folder is not that of a recording, or is no longer. */
bool tk_roles_start(const char *folder);

/* `name` has dots, and `location` is the path of the folder or jar that it loads from, or "". */
TkClassRole tk_roles_by_place(const char *name, const char *location);
/* Whether it refers to a test framework. */
bool tk_roles_uses_framework(const TkClass *class);
