/* Which classes give features. docs/java.md states the rules. */
#pragma once

#include "backends/jvm/classfile/class.h"

typedef enum {
    TK_CLASS_OTHER,
    TK_CLASS_APPLICATION,
    TK_CLASS_TEST,
    TK_CLASS_EITHER, /* its place may hold both of those */
} TkClassRole;

/* Reads the user's globs. False if the folder is not that of a recording, or is no longer. */
bool tk_roles_start(const char *folder);

typedef enum {
    TK_MODE_PROFILES,
    TK_MODE_CALLS,
    TK_MODE_WORKER,
    TK_MODE_SERVER,
} TkAgentMode;

TkAgentMode tk_roles_mode(void);

static inline bool tk_mode_has_traces(TkAgentMode mode) {
    return mode == TK_MODE_CALLS || mode == TK_MODE_WORKER;
}

/* `name` has dots, and `location` is the path of the folder or jar that it loads from, or "". */
TkClassRole tk_roles_by_place(const char *name, const char *location);
/* Whether it belongs to a framework that runs tests. */
bool tk_roles_runs_tests(const char *name);
/* For a class of the role TK_CLASS_EITHER. */
bool tk_roles_looks_like_test(const char *name, const TkClass *class);
/* Whether it refers to a test framework. */
bool tk_roles_uses_framework(const TkClass *class);
