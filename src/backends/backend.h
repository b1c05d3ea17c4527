/* A back end knows a language, and how its code is observed: by probes, under Valgrind, in a JVM.
 * How tests are named and chosen is a runner's business (runners/runner.h), since one command can
 * mix C and Java.
 *
 * Each back end is one folder here, and one row in backends.c. This header is all that the rest of
 * testkin sees of them. Any operation may be left NULL. */
#pragma once

#include <glib.h>

typedef struct TkCheck TkCheck;
typedef struct TkEmptyRecording TkEmptyRecording;
typedef struct TkJobResult TkJobResult;
typedef struct TkLanguage TkLanguage;
typedef struct TkMutator TkMutator;
typedef struct TkObservation TkObservation;
typedef struct TkRecipe TkRecipe;
typedef struct TkSession TkSession;
typedef struct TkSessionOptions TkSessionOptions;

/* Where its ecosystem keeps code that is not under test. Each is a list of globs, or NULL. They
 * hold for every path, whatever recorded it. */
typedef struct {
    const char *const *system_folders; /* for whole paths */
    const char *const *test_folders;   /* these two for names */
    const char *const *test_files;
} TkPathRules;

typedef struct TkBackend {
    const char *name;

    /* Its source code. */
    const TkLanguage *const *languages; /* see source/language.h; it ends in NULL */
    TkPathRules paths;

    /* Whether it watches the commands of runners that name no back end. */
    gboolean (*watches_any_command)(const TkSessionOptions *options);
    /* Its state for one session. See record/session.h. */
    gpointer (*start)(TkSession *session);
    GDestroyNotify stop;

    /* For each process of a job, on any thread. See record/observation.h. `prepare` may change the
     * launch, and returns what the other two take. */
    gpointer (*prepare)(gpointer state, TkObservation *observation, GError **error);
    gboolean (*collect)(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                        GError **error);
    /* While the command runs: drafts (TkTest) of the tests that have ended, which may repeat those
     * of earlier calls. The session's mutex is held. It may be NULL. */
    GPtrArray *(*peek)(gpointer prepared, const TkObservation *observation);
    GDestroyNotify release;

    /* Why a recording that it watched has no profile, with the remedy; NULL if it sees no cause.
     * The caller frees it. */
    char *(*explain_empty)(const TkEmptyRecording *recording);
    /* Sets the options that a test was recorded with, as far as its recipe has them. Lists of
     * strings that they point to go into `owned`. */
    void (*recall_options)(const TkRecipe *recipe, TkSessionOptions *options, GPtrArray *owned);
    /* How it lists mutants, and runs a test on one. See verify/mutator.h. */
    const TkMutator *mutator;
    const TkCheck *checks; /* for `doctor` */
} TkBackend;

/* It ends in NULL. Where several watch one command, they prepare and collect in this order. */
extern const TkBackend *const tk_backends[];
