/* Writes a choice of tests in the form that a runner takes. Tests that the store does not know must
 * run too, so each either excludes tests by name or asks the runner for its list. Where a runner
 * cannot tell two tests apart, both run. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const TkSuite *suite;
    const GArray *order;       /* of guint: the chosen tests, best first */
    const gboolean *is_chosen; /* for each test */
    const char *folder;        /* where to ask the runner, in place of where it was; or NULL */
    GString *text;
    char *usage;      /* the command that takes the text from a file called FILE */
    GPtrArray *notes; /* for the user */
    gboolean has_order;
    guint unchosen_count; /* of the tests that run all the same */
    double unchosen_seconds;
} TkFilter;

typedef gboolean TkFilterWriter(TkFilter *filter, GError **error);

#define TK_FILTER_NAMES "ctest|gtest|maven|gradle|pytest|go|names"
TkFilterWriter *tk_filter_find(const char *runner, GError **error);

TkFilterWriter tk_filter_ctest;
TkFilterWriter tk_filter_go;
TkFilterWriter tk_filter_gradle;
TkFilterWriter tk_filter_gtest;
TkFilterWriter tk_filter_maven;
TkFilterWriter tk_filter_pytest;

/* For the writers. */

static inline const TkTest *tk_filter_chosen(const TkFilter *filter, guint position) {
    return tk_suite_test(filter->suite, g_array_index(filter->order, guint, position));
}

void tk_filter_note(TkFilter *filter, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A test that the runner cannot pick out from a chosen one. */
void tk_filter_add_unchosen(TkFilter *filter, const TkTest *test);
/* Sets `usage`, with the command's words quoted for a shell. */
void tk_filter_set_usage(TkFilter *filter, GStrv command, const char *rest);
/* The first test that was recorded through this runner; or NULL. */
const TkTest *tk_filter_recorded_by(const TkFilter *filter, const char *runner);
/* How that ran; else `command`, in the working folder. The caller clears it. */
TkLaunch tk_filter_launch(const TkFilter *filter, const char *runner, char **command);

typedef struct {
    /* What the runner knows a test by, which the caller frees; NULL if it is none of its tests. */
    char *(*key_of)(const TkTest *test);
    /* Adds to a set each key whose exclusion would take this one along, itself included. */
    void (*protect)(const char *key, GHashTable *kept);
    /* Whether the key can be excluded; or NULL. */
    gboolean (*can_exclude)(const char *key, GHashTable *kept);
    const char *example; /* of a name that has a key */
    const char *runner;  /* for Go and pytest, whose recorded tests are no other runner's */
} TkExclusionRule;

/* The keys to exclude, sorted. `kept` holds those that are protected so far, or is NULL. */
GPtrArray *tk_filter_exclusions(TkFilter *filter, const TkExclusionRule *rule, GHashTable *kept,
                                GError **error);
