/* Finding redundant tests needs no faults, so each candidate runs once, on the whole suite. The
 * folds only decide whose flags may have a say in choosing among the candidates. */
#include "advise/learning.h"

#include "advise/eligibility.h"
#include "advise/redundancy.h"
#include "advise/score.h"
#include "advise/shuffle.h"
#include "util/numbering.h"
#include "util/stage.h"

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
    guint *signatures;  /* for each test: equal for those that reveal the same faults */
    double best_untrusted_gain;
} Learner;

static void add_weighting(GArray *weightings, TkMethod method) {
    for (guint known = 0; known < weightings->len; known++) {
        const double *weights = g_array_index(weightings, TkMethod, known).weights;
        guint index = 0;
        while (index < TK_MOST_WEIGHTS && weights[index] == method.weights[index])
            index++;
        if (index == TK_MOST_WEIGHTS)
            return;
    }
    g_array_append_val(weightings, method);
}

/* The defaults, with one weight times `own` and the other free ones times `others`. */
static TkMethod scaled(const TkWeightSweep *sweep, const TkMethod *usual, guint weight, double own,
                       double others) {
    TkMethod method = *usual;
    for (guint index = 0; index < TK_MOST_WEIGHTS; index++) {
        if (tk_weight_sweep_is_free(sweep, index))
            method.weights[index] *= index == weight ? own : others;
    }
    return method;
}

/* The simplest come first, as they win ties. */
static GArray *list_weightings(const TkWeightSweep *sweep, const TkMethod *usual, GRand *random) {
    GArray *weightings = g_array_new(FALSE, FALSE, sizeof(TkMethod));
    add_weighting(weightings, *usual);
    for (guint without = 0; without < TK_MOST_WEIGHTS; without++)
        add_weighting(weightings, scaled(sweep, usual, without, 0, 1));
    for (guint only = 0; only < TK_MOST_WEIGHTS; only++)
        add_weighting(weightings, scaled(sweep, usual, only, 1, 0));
    for (guint draw = 0; draw < DRAWS && weightings->len < MOST_WEIGHTINGS; draw++) {
        TkMethod method = *usual;
        for (guint index = 0; index < TK_MOST_WEIGHTS; index++)
            method = scaled(sweep, &method, index,
                            factors[g_rand_int_range(random, 0, G_N_ELEMENTS(factors))], 1);
        add_weighting(weightings, method);
    }
    return weightings;
}

static const Candidate *candidate_at(const Learner *learner, guint index) {
    return &g_array_index(learner->candidates, Candidate, index);
}

static double gain_of(const Learner *learner, Verdict verdict) {
    return verdict == VERDICT_WRONG ? -learner->penalty : verdict == VERDICT_RIGHT;
}

static TkFlagScore score_flags(const Learner *learner, const guint8 *verdicts,
                               guint left_out_fold) {
    TkFlagScore sum = {0};
    for (guint test = 0; test < tk_suite_size(learner->suite); test++) {
        if (learner->folds[test] == left_out_fold)
            continue;
        sum.flagged += verdicts[test] != VERDICT_KEPT;
        sum.false_positives += verdicts[test] == VERDICT_WRONG;
    }
    sum.gain = sum.flagged - sum.false_positives * (1 + learner->penalty);
    return sum;
}

/* With few faults nearly any flag looks right, in every fold alike. That shows in the kept tests:
 * although they differ more than the flagged ones, the faults fail to tell them apart. */
static gboolean is_resolved(const Learner *learner, const guint8 *verdicts) {
    g_autoptr(TkNumbering) distinct = tk_numbering_new();
    guint kept = 0;
    for (guint test = 0; test < tk_suite_size(learner->suite); test++) {
        if (verdicts[test] != VERDICT_KEPT ||
            tk_eligibility(tk_suite_test(learner->suite, test)) != TK_ELIGIBLE)
            continue;
        tk_numbering_add(distinct, learner->signatures[test]);
        kept++;
    }
    return tk_numbering_size(distinct) >= TK_LEAST_RESOLUTION * kept;
}

static gboolean admits(Learner *learner, const Candidate *candidate) {
    const Candidate *usual = candidate_at(learner, 0);
    TkFlagScore own = score_flags(learner, candidate->verdicts, NO_FOLD);
    if (candidate->faults_lost > usual->faults_lost)
        return FALSE;
    if (own.flagged <= score_flags(learner, usual->verdicts, NO_FOLD).flagged ||
        is_resolved(learner, candidate->verdicts))
        return TRUE;
    learner->best_untrusted_gain = MAX(learner->best_untrusted_gain, own.gain);
    return FALSE;
}

static void offer_candidate(Learner *learner, TkMethod method, const TkCut *cut) {
    method.threshold = cut->threshold;
    Candidate candidate = {method, g_new0(guint8, tk_suite_size(learner->suite)),
                           tk_score(cut->flags, learner->faults).faults_lost};
    for (guint index = 0; index < cut->flags->len; index++) {
        TkFlag flag = g_array_index(cut->flags, TkFlag, index);
        candidate.verdicts[flag.test] =
            tk_score_is_false_positive(flag, learner->faults) ? VERDICT_WRONG : VERDICT_RIGHT;
    }
    if (learner->candidates->len == 0 || admits(learner, &candidate))
        g_array_append_val(learner->candidates, candidate);
    else
        g_free(candidate.verdicts);
}

static const Candidate *fit(const Learner *learner, guint left_out_fold) {
    const Candidate *best = candidate_at(learner, 0);
    double best_gain = score_flags(learner, best->verdicts, left_out_fold).gain;
    for (guint index = 1; index < learner->candidates->len; index++) {
        double gain =
            score_flags(learner, candidate_at(learner, index)->verdicts, left_out_fold).gain;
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
    tk_shuffle(folds, count, random);
    for (guint test = 0; test < count; test++)
        folds[test] %= TK_FOLDS;
    return folds;
}

static guint *number_signatures(const TkFaults *faults) {
    guint *signatures = g_new0(guint, faults->revealed->len);
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint test = 0; test < faults->revealed->len; test++) {
        const TkFeatureSet *set = faults->revealed->pdata[test];
        g_autoptr(GBytes) key = g_bytes_new(set->features, set->size * sizeof(TkFeature));
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, g_bytes_ref(key), GUINT_TO_POINTER(test));
        signatures[test] = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, key));
    }
    return signatures;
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
                      score_flags(learner, usual->verdicts, NO_FOLD),
                      score_flags(learner, held_out, NO_FOLD),
                      score_flags(learner, best->verdicts, NO_FOLD),
                      usual->faults_lost,
                      best->faults_lost};
}

TkLesson tk_learn(const TkSuite *suite, TkWeightSweep *sweep, const TkMethod *usual,
                  const TkFaults *faults, double penalty) {
    TK_STAGE("fitting the weights");
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autofree guint *folds = deal_folds(tk_suite_size(suite), random);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    g_autofree guint *signatures = number_signatures(faults);
    Learner learner = {suite, faults, penalty, candidates, folds, signatures, -INFINITY};
    g_autoptr(GArray) weightings = list_weightings(sweep, usual, random);
    for (guint number = 0; number < weightings->len; number++) {
        TkMethod method = g_array_index(weightings, TkMethod, number);
        g_autoptr(GArray) cuts = tk_weight_sweep_run(sweep, method.weights);
        for (guint index = 0; index < cuts->len; index++)
            offer_candidate(&learner, method, &g_array_index(cuts, TkCut, index));
    }
    if (candidates->len == 0)
        return (TkLesson){TK_LESSON_NO_DATA, *usual};
    TkLesson lesson = cross_validate(&learner);
    lesson.wants_more_faults = learner.best_untrusted_gain > lesson.when_fitted.gain;
    return lesson;
}
