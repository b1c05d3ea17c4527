#include "advise/score.h"

gboolean tk_score_is_false_positive(TkFlag flag, const TkFaults *faults) {
    const TkFeatureSet *test = faults->revealed->pdata[flag.test];
    const TkFeatureSet *keeper = faults->revealed->pdata[flag.keeper];
    for (gsize index = 0; index < test->size; index++) {
        if (!tk_feature_set_count(keeper, test->features[index]))
            return TRUE;
    }
    return FALSE;
}

TkScore tk_score(const GArray *flags, const TkFaults *faults) {
    TkFeatureSet **revealed = (TkFeatureSet **)faults->revealed->pdata;
    TkScore score = {0, faults->count};
    g_autofree gboolean *is_dropped = g_new0(gboolean, faults->revealed->len);
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        is_dropped[flag.test] = TRUE;
        score.false_positives += tk_score_is_false_positive(flag, faults);
    }
    g_autofree gboolean *is_revealed = g_new0(gboolean, faults->count);
    for (guint test = 0; test < faults->revealed->len; test++) {
        for (gsize index = 0; !is_dropped[test] && index < revealed[test]->size; index++) {
            TkFeature fault = revealed[test]->features[index];
            score.faults_lost -= !is_revealed[fault];
            is_revealed[fault] = TRUE;
        }
    }
    return score;
}
