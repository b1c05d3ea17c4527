/* What it takes to run a recorded test again on mutants, and how long the results hold.
 *
 * A result holds until the test's command, its profile, its own code, a function that it runs,
 * or a file that its command names changes. In Java that includes its class, the test classes
 * that this names, the class path, and all static initialisers. In Python it includes its
 * `conftest.py` files and helpers, and all code that runs during imports. In Go it includes all
 * test helpers, all declarations other than functions, embedded files, and the versions of Go
 * and of other modules. In JavaScript it includes the rest of its file but the other tests, its
 * snapshots, all test code that was loaded, and all code that runs during imports. */
#pragma once

#include <glib.h>

typedef struct TkRecipe {
    char *backend;
    /* Of the test's command, its profile, its own code and every function that it runs. Its results
     * hold for as long as this stays the same. */
    guint64 fingerprint;
    guint64 origin;   /* of the machine and the user that recorded it */
    char *regression; /* the word by which its file or comments say that it is one; or NULL */
    GStrv programs;   /* "DIGEST PATH" for each file of code that it ran */
    GStrv words;      /* the back end's own */
} TkRecipe;

void tk_recipe_free(TkRecipe *recipe);

guint64 tk_recipe_own_origin(void);

enum {
    TK_DIGEST_LENGTH = 16
};

/* Of one of `programs`. */
static inline const char *tk_program_path(const char *program) {
    return program + TK_DIGEST_LENGTH + 1;
}

/* Remembers the digests of files for as long as they seem unchanged. */
typedef struct TkDigests TkDigests;

TkDigests *tk_digests_new(void);
void tk_digests_free(TkDigests *digests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkDigests, tk_digests_free)
/* As `programs` has it now; NULL if it is no file that can be read. Valid until `digests` is freed.
 */
const char *tk_digests_program(TkDigests *digests, const char *path);
/* Whether one of its programs is no longer as it was. */
gboolean tk_recipe_has_changed(const TkRecipe *recipe, TkDigests *digests);
