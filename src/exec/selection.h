/* Writes a choice of tests in the form that a runner takes. Tests that the store does not know must
 * run too, so each either excludes tests by name or asks the runner for its list. Where a runner
 * cannot tell two tests apart, both run. */
#pragma once

#include "runners/runner.h"

struct TkSelection {
    const TkSuite *suite;
    const GArray *order;       /* of guint: the chosen tests, best first */
    const gboolean *is_chosen; /* for each test */
    const char *folder;        /* where to ask the runner, in place of where it was; or NULL */
    GString *text;
    char *usage;            /* the command that takes the text from a file called FILE */
    GPtrArray *notes;       /* for the user */
    gboolean wants_order;   /* else a runner whose tests may depend on its own order keeps that */
    gboolean has_same_code; /* only test code has changed */
    gboolean *is_absent;    /* for each test: set by a runner that has a list, and lacks it there */
    gboolean has_order;
    guint unchosen_count; /* of the tests that run all the same */
    double unchosen_seconds;
};

/* The names that --for takes, as "ctest|gtest". */
const char *tk_selection_runners(void);
const TkRunner *tk_selection_runner(const char *name, GError **error);

/* For the runners. */

static inline const TkTest *tk_selection_chosen(const TkSelection *selection, guint position) {
    return tk_suite_test(selection->suite, g_array_index(selection->order, guint, position));
}

void tk_selection_note(TkSelection *selection, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A test that the runner cannot pick out from a chosen one. */
void tk_selection_add_unchosen(TkSelection *selection, const TkTest *test);
/* Sets `usage`, with the command's words quoted for a shell. */
void tk_selection_set_usage(TkSelection *selection, GStrv command, const char *rest);
/* Puts shell text, such as a variable's setting, before that. */
void tk_selection_prefix_usage(TkSelection *selection, const char *start);
/* The first test that was recorded through this runner; or NULL. */
const TkTest *tk_selection_recorded_by(const TkSelection *selection, const char *runner);
/* How that ran; else `command`, in the working folder. The caller clears it. */
TkLaunch tk_selection_launch(const TkSelection *selection, const char *runner, char **command);

typedef struct {
    /* What the runner knows a test by, which the caller frees; NULL if it is none of its tests. */
    char *(*key_of)(const TkTest *test);
    /* Adds to a set each key whose exclusion would take this one along, itself included. */
    void (*protect)(const char *key, GHashTable *kept);
    /* Whether the key can be excluded; or NULL. */
    gboolean (*can_exclude)(const char *key, GHashTable *kept);
    const char *example; /* of a name that has a key */
    const char *runner;  /* its name, if it has a back end of its own */
} TkExclusionRule;

/* The keys to exclude, sorted. `kept` holds those that are protected so far, or is NULL. */
GPtrArray *tk_selection_exclusions(TkSelection *selection, const TkExclusionRule *rule,
                                   GHashTable *kept, GError **error);
