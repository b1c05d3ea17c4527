/* Takes the new tests through the gate.
 *
 * An existing test that only the base has is from another build, and cannot be run on the mutants
 * of this one. Where a verdict depends on such tests, they are recorded again. That goes into a
 * temporary copy of the store, and the gate then starts over with the copy. */
#pragma once

#include "advise/base_suite.h"
#include "cli/base_changes.h"
#include "cli/verification.h"
#include "util/folder.h"
#include "verify/gate.h"

typedef struct {
    /* The request. */
    const TkOptions *options; /* its operands are the globs of the new tests, if it has any */
    const char *base_path;    /* or NULL */
    gboolean trusts_base;
    double least;
    TkVerification *verification;

    /* The result, which is about the verification's suite. */
    TkElements *elements;
    GArray *rows; /* of TkGateRow */
    TkBaseMatch match;
    guint recorded_again;

    TkSuite *base;
    TkBaseChanges *changes;
    GHashTable *new_names;
    gboolean *was_asked_for; /* for each test of the base */
    TkFolder *folder;        /* with the copies */
    char *copy_path;         /* of the latest */
} TkGating;

gboolean tk_gating_run(TkGating *gating, GError **error);
void tk_gating_clear(TkGating *gating);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkGating, tk_gating_clear)
