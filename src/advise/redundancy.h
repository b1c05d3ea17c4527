/* Which tests repeat a kept test, by containment. docs/redundancy.md states the rules. */
#pragma once

#include "measure/containment.h"

#define TK_DEFAULT_THRESHOLD 8.0

typedef struct {
    guint test;
    guint keeper;
} TkFlag;

typedef struct {
    double threshold; /* the most that one drop may add; INFINITY for no limit */
    guint most_flags;
    const char *const *keep; /* globs for the names of tests that must stay, or NULL */
} TkRedundancyRule;

/* TkFlag rows in the order that their tests were dropped. `elements` are the suite's, from
 * tk_containment_elements(). */
GArray *tk_redundancy_find(const TkSuite *suite, const TkElements *elements,
                           const TkRedundancyRule *rule);

/* Without compared values, f(1) and f(2) look alike. */
gboolean tk_redundancy_sees_values(const TkSuite *suite);
double tk_redundancy_default_threshold(const TkSuite *suite);
/* The number of flags that a percentage of the suite allows. */
guint tk_redundancy_share(const TkSuite *suite, double percent);

/* "high", "medium" or "low". */
const char *tk_redundancy_confidence(const TkTest *test, double cost);

/* A name matches a glob, or is that very text: names may hold brackets. */
gboolean tk_name_matches(const char *glob, const char *name);

/* Whether it is a fixture, or one of `globs` matches it. */
gboolean tk_redundancy_is_pinned(const TkTest *test, const char *const *globs);

/* How many distinct features of a kind the suite has, without the tests that `flags` drop. It
 * reads the profiles afresh, to serve as a check. `flags` may be NULL. */
guint tk_redundancy_coverage(const TkSuite *suite, const GArray *flags, TkKind kind);
