/* Fits a method's weights and threshold to known faults. docs/settings.md states the rules. */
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
