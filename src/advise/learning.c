/* Finding redundant tests needs no faults, so each candidate runs once, on the whole suite. The
 * folds only decide whose flags may have a say in choosing among the candidates. */
#include "advise/learning.h"

#include "advise/redundancy.h"
#include "advise/score.h"

#include <math.h>

enum {
    MOST_WEIGHTINGS = 81,
    DRAWS = 10000,
    NO_FOLD = TK_FOLDS,
};

/* What a default weight may be multiplied by. */
static const double factors[] = {0, 1, 4};
static const double standard_errors_needed = 2;

typedef enum {
    VERDICT_KEPT,
    VERDICT_RIGHT,
    VERDICT_WRONG,
} Verdict;

typedef struct {
    TkMethod method;
    guint8 *verdicts; /* for each test */
    guint faults_lost;
} Candidate;

typedef struct {
    const TkSuite *suite;
    const TkFaults *faults;
    double penalty;
    GArray *candidates; /* the first has the defaults */
    guint *folds;       /* for each test */
} Learner;

static void add_weighting(GArray *weightings, const TkMethod *method) {
    for (guint known = 0; known < weightings->len; known++) {
        const double *weights = g_array_index(weightings, TkMethod, known).weights;
        guint index = 0;
        while (index < TK_MOST_WEIGHTS && weights[index] == method->weights[index])
            index++;
        if (index == TK_MOST_WEIGHTS)
            return;
    }
    g_array_append_val(weightings, *method);
}

/* The simplest come first, as they win ties: the defaults, those without one weight, those with
 * only one, and then a draw from all the rest. */
static GArray *list_weightings(const TkTrials *trials, const TkMethod *usual, GRand *random) {
    GArray *weightings = g_array_new(FALSE, FALSE, sizeof(TkMethod));
    add_weighting(weightings, usual);
    for (guint number = 0; number < DRAWS && weightings->len < MOST_WEIGHTINGS; number++) {
        TkMethod method = *usual;
        for (guint index = 0; index < TK_MOST_WEIGHTS; index++) {
            if (!tk_trials_is_free(trials, index))
                continue;
            if (number < 2 * TK_MOST_WEIGHTS)
                method.weights[index] *=
                    (index == number % TK_MOST_WEIGHTS) == (number >= TK_MOST_WEIGHTS);
            else
                method.weights[index] *=
                    factors[g_rand_int_range(random, 0, G_N_ELEMENTS(factors))];
        }
        add_weighting(weightings, &method);
    }
    return weightings;
}

static const Candidate *candidate_at(const Learner *learner, guint index) {
    return &g_array_index(learner->candidates, Candidate, index);
}

/* None may lose more faults than the defaults do. */
static void add_candidate(Learner *learner, TkMethod method, const TkCut *cut) {
    method.threshold = cut->threshold;
    Candidate candidate = {method, NULL, tk_score(cut->flags, learner->faults).faults_lost};
    if (learner->candidates->len > 0 &&
        candidate.faults_lost > candidate_at(learner, 0)->faults_lost)
        return;
    candidate.verdicts = g_new0(guint8, tk_suite_size(learner->suite));
    for (guint index = 0; index < cut->flags->len; index++) {
        TkFlag flag = g_array_index(cut->flags, TkFlag, index);
        candidate.verdicts[flag.test] =
            tk_score_is_false_positive(flag, learner->faults) ? VERDICT_WRONG : VERDICT_RIGHT;
    }
    g_array_append_val(learner->candidates, candidate);
}

static double gain_of(const Learner *learner, Verdict verdict) {
    return verdict == VERDICT_WRONG ? -learner->penalty : verdict == VERDICT_RIGHT;
}

static TkTally tally(const Learner *learner, const guint8 *verdicts, guint left_out_fold) {
    TkTally sum = {0};
    for (guint test = 0; test < tk_suite_size(learner->suite); test++) {
        if (learner->folds[test] == left_out_fold)
            continue;
        sum.flagged += verdicts[test] != VERDICT_KEPT;
        sum.false_positives += verdicts[test] == VERDICT_WRONG;
    }
    sum.gain = sum.flagged - sum.false_positives * (1 + learner->penalty);
    return sum;
}

static const Candidate *fit(const Learner *learner, guint left_out_fold) {
    const Candidate *best = candidate_at(learner, 0);
    double best_gain = tally(learner, best->verdicts, left_out_fold).gain;
    for (guint index = 1; index < learner->candidates->len; index++) {
        double gain = tally(learner, candidate_at(learner, index)->verdicts, left_out_fold).gain;
        if (gain > best_gain) {
            best = candidate_at(learner, index);
            best_gain = gain;
        }
    }
    return best;
}

/* A paired test on each test's gain. */
static TkLessonKind judge(const Learner *learner, const guint8 *held_out) {
    guint count = tk_suite_size(learner->suite);
    double sum = 0;
    double squares = 0;
    for (guint test = 0; test < count; test++) {
        double lead = gain_of(learner, held_out[test]) -
                      gain_of(learner, candidate_at(learner, 0)->verdicts[test]);
        sum += lead;
        squares += lead * lead;
    }
    if (sum <= 0)
        return TK_LESSON_NO_BETTER;
    double standard_error = sqrt(MAX(squares - sum * sum / count, 0));
    return sum > standard_errors_needed * standard_error ? TK_LESSON_BEATS_DEFAULTS
                                                         : TK_LESSON_WITHIN_CHANCE;
}

static guint *deal_folds(guint count, GRand *random) {
    guint *folds = g_new0(guint, count);
    for (guint test = 0; test < count; test++) {
        guint other = g_rand_int_range(random, 0, (gint32)test + 1);
        folds[test] = folds[other];
        folds[other] = test % TK_FOLDS;
    }
    return folds;
}

/* With few faults nearly any flag looks right, and the loosest threshold would win. */
static double chance_of_error(const Learner *learner, GRand *random) {
    gint32 count = (gint32)tk_suite_size(learner->suite);
    guint errors = 0;
    for (guint draw = 0; draw < DRAWS; draw++) {
        TkFlag flag = {g_rand_int_range(random, 0, count)};
        flag.keeper = g_rand_int_range(random, 0, count);
        errors += tk_score_is_false_positive(flag, learner->faults);
    }
    return (double)errors / DRAWS;
}

static void clear_candidate(gpointer candidate) {
    g_free(((Candidate *)candidate)->verdicts);
}

static TkLesson cross_validate(const Learner *learner) {
    g_autofree guint8 *held_out = g_new0(guint8, tk_suite_size(learner->suite));
    for (guint fold = 0; fold < TK_FOLDS; fold++) {
        const Candidate *best = fit(learner, fold);
        for (guint test = 0; test < tk_suite_size(learner->suite); test++)
            held_out[test] = learner->folds[test] == fold ? best->verdicts[test] : held_out[test];
    }
    const Candidate *usual = candidate_at(learner, 0);
    const Candidate *best = fit(learner, NO_FOLD);
    return (TkLesson){best == usual ? TK_LESSON_NO_BETTER : judge(learner, held_out),
                      best->method,
                      tally(learner, usual->verdicts, NO_FOLD),
                      tally(learner, held_out, NO_FOLD),
                      tally(learner, best->verdicts, NO_FOLD),
                      usual->faults_lost,
                      best->faults_lost};
}

TkLesson tk_learn(const TkSuite *suite, TkTrials *trials, const TkMethod *usual,
                  const TkFaults *faults, double penalty) {
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autofree guint *folds = deal_folds(tk_suite_size(suite), random);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    Learner learner = {suite, faults, penalty, candidates, folds};
    double chance = chance_of_error(&learner, random);
    g_autoptr(GArray) weightings = list_weightings(trials, usual, random);
    for (guint number = 0; chance >= TK_LEAST_CHANCE_OF_ERROR && number < weightings->len;
         number++) {
        TkMethod method = g_array_index(weightings, TkMethod, number);
        g_autoptr(GArray) cuts = tk_trials_run(trials, method.weights);
        for (guint index = 0; index < cuts->len; index++)
            add_candidate(&learner, method, &g_array_index(cuts, TkCut, index));
    }
    TkLesson lesson = candidates->len > 0 ? cross_validate(&learner)
                                          : (TkLesson){TK_LESSON_TOO_FEW_FAULTS, *usual};
    lesson.chance_of_error = chance;
    return lesson;
}
