/* Fits a method's weights and threshold to known faults.
 *
 * 1. It tries up to 81 weightings, each weight at 0, 1 or 4 times its default. `arcs` stays 1
 *   and `time` stays 0.
 * 2. It tries each at thresholds from 0 to 32 or, for clusters, at cuts that flag up to half of
 *   the tests. Whatever loses more faults than the defaults do is discarded. So is whatever
 *   flags more tests, unless the tests that it keeps have at least 90 different sets of faults
 *   in 100: with few faults nearly any flag looks right, in every fold alike.
 * 3. The tests are dealt into five folds. Each fold is scored with the settings that did best on
 *   the other four.
 * 4. If that held-out gain leads the defaults' by more than two standard errors, the settings
 *   that do best on all tests are saved, in place of that method's `weights` and `threshold`.
 *   The rest of the file is kept. A new file goes to the top of the checkout. */
#pragma once

#include "advise/weight_sweep.h"
#include "suite/faults.h"

enum {
    TK_FOLDS = 5
};

#define TK_DEFAULT_PENALTY 2.0
/* The share of the kept tests that the faults must tell apart before more may be flagged. */
#define TK_LEAST_RESOLUTION 0.9

typedef struct {
    guint flagged;
    guint false_positives;
    double gain; /* the right flags, less the penalty for each false one */
} TkFlagScore;

typedef enum {
    TK_LESSON_BEATS_DEFAULTS,
    TK_LESSON_NO_BETTER,
    TK_LESSON_WITHIN_CHANCE,
    TK_LESSON_NO_DATA,
} TkLessonKind;

typedef struct {
    TkLessonKind kind;
    TkMethod fitted; /* on all tests */
    TkFlagScore by_default;
    TkFlagScore held_out; /* each test judged by what was fitted without its fold */
    TkFlagScore when_fitted;
    guint lost_by_default; /* faults */
    guint lost_when_fitted;
    gboolean wants_more_faults; /* to trust something that seems better than `fitted` */
} TkLesson;

/* `usual` is what `sweep` was made with. The result does not depend on chance. */
TkLesson tk_learn(const TkSuite *suite, TkWeightSweep *sweep, const TkMethod *usual,
                  const TkFaults *faults, double penalty);
