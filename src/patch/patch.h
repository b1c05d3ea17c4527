/* Makes the diff that removes verified tests. docs/patch.md says what goes and what is left. */
#pragma once

#include "advise/redundancy.h"

typedef struct {
    guint test;
    const char *objection; /* see patch/removal.h */
} TkLeftTest;

typedef struct {
    GString *diff;
    guint file_count;
    GArray *left; /* of TkLeftTest, in the order of the tests */
} TkRemovalPatch;

/* `flags` has a TkFlag for each test to remove. No file is changed. */
gboolean tk_removal_patch_make(const TkSuite *suite, const GArray *flags, const char *root,
                               TkRemovalPatch *patch, GError **error);
void tk_removal_patch_clear(TkRemovalPatch *patch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkRemovalPatch, tk_removal_patch_clear)
