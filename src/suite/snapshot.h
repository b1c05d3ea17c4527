/* The state of a git checkout when tests were recorded in it. The store has the text of the code
 * that ran. This tells whether anything else has changed since: data, scripts and build files. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 id; /* a hash of the rest */
    char *revision;
    /* "DIGEST PATH", as in suite/recipe.h, for each file that differed from that revision or was
     * not tracked. Paths start at the checkout's top. */
    GStrv files;
} TkSnapshot;

/* In place of a digest. */
#define TK_DIGEST_OF_OUTPUT                                                                        \
    "output__________" /* the recording wrote it, so no test depends on it */
#define TK_DIGEST_OF_NOTHING "missing_________"
#define TK_DIGEST_IN_FLUX "changing________"

static inline void tk_snapshot_free(TkSnapshot *snapshot) {
    g_free(snapshot->revision);
    g_strfreev(snapshot->files);
    g_free(snapshot);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSnapshot, tk_snapshot_free)
