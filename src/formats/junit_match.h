/* Finds the tests that the cases of a JUnit report stand for. Each runner spells a test one way in
 * its report and another where it is selected.
 *
 * A case matches by its class and name, joined by any of `. : :: # /`, with or without the types
 * of parameters, or with `_` for every other sign. The package or class may be left out if no
 * other class has that name. If the store has a method but not its invocations, those are
 * joined: the times add up, and any failure counts. A `flakyFailure` makes a test flaky. */
#pragma once

#include "formats/junit_read.h"
#include "suite/suite.h"

typedef struct TkMatcher TkMatcher;

/* `suite` must outlive it. */
TkMatcher *tk_matcher_new(const TkSuite *suite);
void tk_matcher_free(TkMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkMatcher, tk_matcher_free)

/* Says that a report holds these cases (TkCase). Call it for all reports before the next, since a
 * name without its class counts only if no other class has it. */
void tk_matcher_expect(TkMatcher *matcher, const GArray *cases);
/* Adds one run to the test of `results` for each test that a report speaks of, after any try that
 * failed. The cases (const TkCase) that are of no test go to `unmatched`. */
void tk_matcher_apply(const TkMatcher *matcher, const GArray *cases, TkSuite *results,
                      GPtrArray *unmatched);
