/* Which tests a change can make a difference to. docs/impact.md states the rules. */
#pragma once

#include "source/edits.h"
#include "suite/file_diff.h"
#include "suite/suite.h"

typedef struct {
    char *file;
    TkLineRange lines; /* after the change; 0 for a whole file */
    TkReach reach;
    const char *cause;      /* of a reach beyond lines */
    guint runners;          /* the tests that run its lines */
    gboolean is_unexecuted; /* it changes or adds a function's code, and no test runs that */
    guint touched;          /* those, and the others within its reach */
} TkChange;

typedef enum {
    TK_TOUCH_NONE,
    TK_TOUCH_POSSIBLE,
    TK_TOUCH_DIRECT, /* it runs a changed line */
} TkTouch;

typedef enum {
    TK_NEARNESS_FAR,
    TK_NEARNESS_FUNCTION, /* in a function that has a changed line */
    TK_NEARNESS_CHANGED,
} TkNearness;

typedef struct {
    GArray *changes;      /* of TkChange */
    TkTouch *touches;     /* for each test */
    guint *first_changes; /* for each touched test, the first that touches it so */
    TkNearness *nearness; /* for each site */
    gboolean adds_tests;
    guint test_code_changes; /* how many of the changes are to test code without probes */
} TkImpact;

/* The suite needs its places and sources. `diffs` holds TkFileDiff. */
TkImpact *tk_impact_find(const TkSuite *suite, const GPtrArray *diffs);
void tk_impact_free(TkImpact *impact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkImpact, tk_impact_free)

/* Such as "src/parse.c:12-14". The caller frees it. */
char *tk_change_place(const TkChange *change);

/* Whether changes to it are followed by names (advise/test_code.h), and not by profiles. */
gboolean tk_source_is_test_code(const TkSource *source);
