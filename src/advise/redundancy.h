/* Which tests repeat a kept test, by containment. docs/redundancy.md states the rules.
 *
 * Every test starts as kept. The test whose removal adds the least total cost is dropped, as it
 * and the tests that it covers each move to their nearest kept test. A block that some test ran
 * without any arc counts as an arc, which covers functions of one block and profiles that have
 * only blocks. */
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
} TkRedundancyRule;

/* For each rule, a GArray of TkFlag rows in the order that their tests were dropped. `elements` are
 * the suite's, from tk_containment_elements(). `keep` has globs for the names of tests that must
 * stay, and `takes_part` marks the tests to look at; either may be NULL. */
GPtrArray *tk_redundancy_find(const TkSuite *suite, const TkElements *elements,
                              const char *const *keep, const gboolean *takes_part,
                              const TkRedundancyRule *rules, guint rule_count);

/* Without compared values, f(1) and f(2) look alike. */
gboolean tk_redundancy_sees_values(const TkSuite *suite);
double tk_redundancy_default_threshold(const TkSuite *suite);
/* The rule that flags a percentage of the suite. */
TkRedundancyRule tk_redundancy_share(const TkSuite *suite, double percent);

/* Whether it is a fixture, or one of `globs` matches it. */
gboolean tk_redundancy_is_pinned(const TkTest *test, const char *const *globs);

/* How many distinct features of a kind the suite has, without the tests that `flags` drop. It
 * reads the profiles afresh, to serve as a check. `flags` may be NULL. */
guint tk_redundancy_coverage(const TkSuite *suite, const GArray *flags, TkKind kind);
