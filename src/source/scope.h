/* Which source files give features, and what they are called in the store.
 * A test's own code is unique to it, and would make every test look novel. */
#pragma once

#include <glib.h>

typedef struct {
    const char *root;           /* absolute */
    const char *const *include; /* globs, or NULL */
    const char *const *exclude;
} TkScope;

typedef enum {
    TK_SOURCE_RECORDED,
    TK_SOURCE_TEST_CODE, /* by the default rules */
    TK_SOURCE_EXCLUDED,  /* by the user's globs */
    TK_SOURCE_SYSTEM,
    TK_SOURCE_KIND_COUNT,
} TkSourceKind;

/* Paths are absolute. */
TkSourceKind tk_scope_classify(const TkScope *scope, const char *path);

/* Whether a user's glob names a source file or a binary. */
gboolean tk_scope_glob_matches(const TkScope *scope, const char *glob, const char *path);

/* The same by the name alone, for a file that is named relative to the project. */
gboolean tk_scope_globs_match_name(const char *const *globs, const char *name);

/* The default rules for the names of folders, or else of files. */
GStrv tk_scope_test_globs(gboolean are_for_folders);

/* The part of `path` below the root, or all of it if it lies elsewhere. */
const char *tk_scope_name(const TkScope *scope, const char *path);

/* Its globs as one interned string; NULL if it has none. */
const char *tk_scope_describe(const TkScope *scope);
/* Whether a scope that is so described would take no features from a file that some other takes
 * them from. `name` is as the store has it. */
gboolean tk_scope_leaves_out(const char *description, const char *root, const char *name);
