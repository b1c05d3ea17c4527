#include "verify/findings.h"

#include "advise/eligibility.h"
#include "advise/keepers.h"
#include "advise/twins.h"
#include "measure/facts/assertions.h"
#include "source/regression.h"
#include "util/hash.h"
#include "util/stage.h"
#include "verify/pair.h"

enum {
    MOST_KEEPERS_TRIED = 8
};

/* One pass over the tests that can be judged. The arrays have an entry for each test. */
typedef struct {
    TkVerifier *verifier;
    const TkSuite *suite;
    double threshold;
    gboolean sees_values;
    const guint32 *runners; /* NULL if nothing is to be run */
    const TkSupersets *supersets;
    const gboolean *is_regression;
    const guint *twins;
    gboolean *is_dropped;
    gboolean *must_stay; /* it is pinned, or a verdict rests on it */
    TkFinding *findings; /* without a keeper where there is none */
    TkShard shard;
    TkShare *share; /* NULL if the work is not split */
} Pass;

char *tk_test_regression_word(const TkTest *test) {
    char *word = tk_regression_word(test->name);
    for (guint index = 0; !word && index < test->tags->len; index++)
        word = tk_regression_word(test->tags->pdata[index]);
    return word || !test->recipe ? word : g_strdup(test->recipe->regression);
}

static gboolean counts_for_equality(TkKind kind) {
    return kind != TK_KIND_BORROWED && kind != TK_KIND_TEST_CODE;
}

guint64 tk_profile_digest(const TkTest *test) {
    guint64 digest = 0;
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
        const TkFeatureSet *set = counts_for_equality(kind) ? test->profile.sets[kind] : NULL;
        for (gsize index = 0; index < tk_feature_set_size(set); index++)
            digest = tk_hash_join(digest, set->features[index]);
    }
    return digest;
}

/* Without values, f(1) and f(2) only look alike. */
gboolean tk_profiles_look_equal(const TkTest *test, const TkTest *other) {
    gboolean are_equal = tk_profile_has_values(&test->profile);
    for (TkKind kind = 0; are_equal && kind < TK_KIND_COUNT; kind++)
        are_equal = !counts_for_equality(kind) ||
                    tk_feature_sets_equal(test->profile.sets[kind], other->profile.sets[kind]);
    return are_equal;
}

gboolean tk_tests_look_equal(const TkTest *test, const TkTest *other) {
    if (test->definition.text_hash != other->definition.text_hash ||
        !tk_profiles_look_equal(test, other))
        return FALSE;
    g_autoptr(GPtrArray) own = tk_assertions_of(test, other);
    g_autoptr(GPtrArray) others = tk_assertions_of(other, test);
    return own->len == 0 && others->len == 0;
}

static TkPairCheck check(const Pass *pass, TkFlag flag, gboolean may_run) {
    return tk_pair_check(pass->verifier, flag.test, flag.keeper, pass->runners, may_run);
}

/* A regression test, and one that kills nothing, may only go as a copy: one whose very values are
 * known to be its keeper's. Returns whether the verdict waits for runs that are now queued. */
static gboolean judge_pair(const Pass *pass, TkFinding *finding) {
    TkFlag flag = finding->flag;
    const TkTest *test = tk_suite_test(pass->suite, flag.test);
    const TkTest *keeper = tk_suite_test(pass->suite, flag.keeper);
    gboolean may_be_copy = tk_tests_look_equal(test, keeper);
    gboolean is_sure = may_be_copy && tk_profile_has_compared_values(&test->profile);
    gboolean may_run = pass->runners && tk_verifier_wants(pass->verifier, flag.test);
    finding->verdict = TK_VERDICT_REGRESSION;
    if (pass->is_regression[flag.test] && !is_sure)
        return FALSE;
    TkPairCheck forth = check(pass, flag, may_run);
    TkPairCheck back = may_be_copy && forth.is_settled && !forth.missed
                           ? check(pass, (TkFlag){flag.keeper, flag.test}, may_run)
                           : (TkPairCheck){.is_settled = TRUE};
    gboolean is_copy = may_be_copy && !back.missed;
    *finding = (TkFinding){flag, is_copy ? TK_VERDICT_COPY : TK_VERDICT_SUBSUMED, forth.tried,
                           forth.killed, forth.missed};
    if (tk_test_problem(test) || tk_test_problem(keeper))
        finding->verdict = TK_VERDICT_UNUSABLE;
    else if (!forth.is_settled || !back.is_settled)
        finding->verdict = TK_VERDICT_NOT_REACHED;
    else if (forth.missed)
        finding->verdict = TK_VERDICT_OWN_KILL;
    else if (pass->is_regression[flag.test] && !is_copy)
        finding->verdict = TK_VERDICT_REGRESSION;
    else if (forth.killed == 0 && !(is_copy && is_sure))
        finding->verdict = TK_VERDICT_KILLS_NOTHING;
    return forth.is_queued || back.is_queued;
}

/* The nearest keeper speaks for all, unless a later one leaves more hope. */
static gboolean replaces(TkVerdict later, TkVerdict earlier) {
    return tk_is_verified(later) || (later != earlier && later == TK_VERDICT_NOT_REACHED) ||
           (later != earlier && earlier == TK_VERDICT_UNUSABLE);
}

/* The rest of the pass presumes that what is queued will hold, so that it can queue more. */
static void judge(const Pass *pass, guint number) {
    const TkTest *test = tk_suite_test(pass->suite, number);
    /* A threshold that suits tests with compared values is too loose for the others. */
    gboolean must_be_contained =
        pass->sees_values && !tk_profile_has_compared_values(&test->profile);
    g_autoptr(GArray) premises = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) keepers =
        tk_supersets_find(pass->supersets, number, pass->is_dropped,
                          must_be_contained ? 0 : pass->threshold, premises);
    for (guint index = keepers->len; index-- > 0;) {
        if (pass->twins[g_array_index(keepers, guint, index)] == pass->twins[number])
            g_array_remove_index(keepers, index);
    }
    TkFinding *best = &pass->findings[number];
    for (guint index = 0; index < MIN(keepers->len, MOST_KEEPERS_TRIED); index++) {
        /* Its profile lacks what it only does sometimes, and so would its mutants. */
        TkFinding finding = {{number, g_array_index(keepers, guint, index)}, TK_VERDICT_VARIES};
        gboolean is_queued = !tk_test_has_tag(test, TK_TAG_VARIES) && judge_pair(pass, &finding);
        g_array_append_val(premises, finding.flag.keeper);
        if (index == 0 || replaces(finding.verdict, best->verdict))
            *best = finding;
        if (is_queued || tk_is_verified(finding.verdict)) {
            pass->is_dropped[number] = pass->must_stay[finding.flag.keeper] = TRUE;
            break;
        }
    }
    for (guint index = 0; pass->share && index < premises->len; index++)
        tk_share_add(pass->share, g_array_index(premises, guint, index));
}

static gboolean has_own(const TkTest *test, const TkTest *keeper, TkKind kind) {
    const TkFeatureSet *set = test->profile.sets[kind];
    return tk_feature_set_first_outside(set, keeper->profile.sets[kind]) < tk_feature_set_size(set);
}

static TkVerdict judge_profiles(const TkTest *test, const TkTest *keeper) {
    if (has_own(test, keeper, TK_KIND_ARC) || has_own(test, keeper, TK_KIND_BLOCK))
        return TK_VERDICT_OWN_ARC;
    return has_own(test, keeper, TK_KIND_VALUE_KIND) ? TK_VERDICT_OWN_KIND : TK_VERDICT_CANDIDATE;
}

/* The flags of profiles alone allow a keeper to lack a little. */
static void refute_flags(const Pass *pass, const GArray *flags) {
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        const TkTest *test = tk_suite_test(pass->suite, flag.test);
        const TkTest *keeper = tk_suite_test(pass->suite, flag.keeper);
        if (pass->findings[flag.test].flag.keeper != TK_NO_TEST || pass->must_stay[flag.test])
            continue;
        TkVerdict verdict = judge_profiles(test, keeper);
        if (verdict != TK_VERDICT_CANDIDATE)
            pass->findings[flag.test] = (TkFinding){flag, verdict};
    }
}

static void run_pass(const Pass *pass, const char *const *keep) {
    for (guint test = 0; test < tk_suite_size(pass->suite); test++) {
        pass->is_dropped[test] = FALSE;
        pass->must_stay[test] = tk_redundancy_is_pinned(tk_suite_test(pass->suite, test), keep);
        pass->findings[test] = (TkFinding){{test, TK_NO_TEST}};
    }
    const GArray *order = tk_supersets_order(pass->supersets);
    g_autoptr(TkStage) stage = tk_stage_begin("judging the candidates", order->len);
    for (guint turn = 0; turn < order->len && !tk_verifier_is_full(pass->verifier); turn++) {
        guint test = g_array_index(order, guint, turn);
        if (!pass->must_stay[test] && (!pass->share || tk_share_has(pass->share, test)))
            judge(pass, test);
        tk_stage_advance(stage, 1);
    }
}

static guint64 count_news(const Pass *pass) {
    return tk_verifier_news(pass->verifier) + (pass->share ? tk_share_news(pass->share) : 0);
}

static GArray *find_flags(const TkSuite *suite, const TkElements *elements, const char *const *keep,
                          const gboolean *takes_part, double threshold) {
    g_autoptr(GPtrArray) results = tk_redundancy_find(suite, elements, keep, takes_part,
                                                      &(TkRedundancyRule){threshold, G_MAXUINT}, 1);
    return g_array_ref(results->pdata[0]);
}

static gboolean is_verified(const TkFinding *finding) {
    return finding->flag.keeper != TK_NO_TEST && tk_is_verified(finding->verdict);
}

static void spare_twins(const Pass *pass) {
    guint count = tk_suite_size(pass->suite);
    for (guint test = 0; test < count; test++)
        pass->is_dropped[test] = is_verified(&pass->findings[test]);
    tk_twins_spare(pass->twins, count, pass->is_dropped);
    for (guint test = 0; test < count; test++) {
        if (is_verified(&pass->findings[test]) && !pass->is_dropped[test])
            pass->findings[test].verdict = TK_VERDICT_HAS_TWIN;
    }
}

/* Only a pass that ran nothing is final. Its verdicts are those that the stored results give from
 * now on, in whatever order those came. */
static gboolean judge_all(Pass pass, const TkElements *elements, const char *const *keep,
                          const gboolean *is_judged, GError **error) {
    guint count = tk_suite_size(pass.suite);
    g_autofree gboolean *is_regression = g_new0(gboolean, count);
    g_autofree gboolean *is_precious = g_new0(gboolean, count);
    for (guint test = 0; test < count; test++) {
        g_autofree char *word =
            is_judged[test] ? tk_test_regression_word(tk_suite_test(pass.suite, test)) : NULL;
        is_regression[test] = word != NULL;
        is_precious[test] = word || tk_redundancy_is_pinned(tk_suite_test(pass.suite, test), keep);
    }
    g_autofree gboolean *is_dropped = g_new0(gboolean, count);
    g_autofree gboolean *must_stay = g_new0(gboolean, count);
    g_autofree guint32 *runners = tk_count_runners(pass.suite);
    g_autoptr(TkSupersets) supersets =
        tk_supersets_new(pass.suite, elements, is_judged, is_precious);
    pass.is_dropped = is_dropped;
    pass.must_stay = must_stay;
    pass.runners = runners;
    pass.supersets = supersets;
    pass.is_regression = is_regression;
    g_autofree guint *twins = tk_twins_find(pass.suite);
    pass.twins = twins;
    g_autoptr(TkShare) share =
        pass.shard.count > 0 ? tk_share_new(supersets, count, pass.threshold, pass.shard) : NULL;
    pass.share = share;
    guint64 news = 0;
    do {
        news = count_news(&pass);
        run_pass(&pass, keep);
        if (!tk_verifier_run(pass.verifier, error))
            return FALSE;
    } while (news != count_news(&pass));
    if (!share) {
        g_autoptr(GArray) flags = find_flags(pass.suite, elements, keep, is_judged, pass.threshold);
        refute_flags(&pass, flags);
        spare_twins(&pass);
    }
    return tk_verifier_save(pass.verifier, error);
}

/* Returns how many there are. */
static guint mark_judged(const TkVerifier *verifier, gboolean wanted, gboolean *marks) {
    guint count = 0;
    const TkSuite *suite = tk_verifier_suite(verifier);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        marks[test] = tk_verifier_can_judge(verifier, test) == wanted &&
                      tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
        count += marks[test];
    }
    return count;
}

GArray *tk_findings_verify(TkVerifier *verifier, const TkElements *elements,
                           const char *const *keep, double threshold, GError **error) {
    return tk_findings_verify_shard(verifier, elements, keep, threshold, (TkShard){0}, error);
}

GArray *tk_findings_verify_shard(TkVerifier *verifier, const TkElements *elements,
                                 const char *const *keep, double threshold, TkShard shard,
                                 GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    guint count = tk_suite_size(suite);
    g_autofree TkFinding *of_tests = g_new(TkFinding, count);
    g_autofree gboolean *marks = g_new0(gboolean, count);
    Pass pass = {verifier, suite, threshold, tk_redundancy_sees_values(suite), .findings = of_tests,
                 shard};
    if (mark_judged(verifier, TRUE, marks) > 0 && !judge_all(pass, elements, keep, marks, error))
        return NULL;
    /* An obstacle may since have made candidates of them all. */
    for (guint test = 0; test < count; test++) {
        if (!marks[test] || !tk_verifier_can_judge(verifier, test))
            of_tests[test] = (TkFinding){{test, TK_NO_TEST}};
    }
    g_autoptr(GArray) flags = mark_judged(verifier, FALSE, marks) > 0
                                  ? find_flags(suite, elements, keep, marks, threshold)
                                  : NULL;
    for (guint index = 0; flags && index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        of_tests[flag.test] = (TkFinding){flag, TK_VERDICT_CANDIDATE};
    }
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(TkFinding));
    for (guint test = 0; test < count; test++) {
        if (of_tests[test].flag.keeper != TK_NO_TEST)
            g_array_append_val(findings, of_tests[test]);
    }
    return findings;
}

TkFinding tk_finding_of_pair(TkVerifier *verifier, TkFlag flag) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    const TkTest *test = tk_suite_test(suite, flag.test);
    TkFinding finding = {flag, judge_profiles(test, tk_suite_test(suite, flag.keeper))};
    if (finding.verdict != TK_VERDICT_CANDIDATE || !tk_verifier_can_judge(verifier, flag.test) ||
        !tk_verifier_can_judge(verifier, flag.keeper))
        return finding;
    g_autofree char *word = tk_test_regression_word(test);
    g_autofree gboolean *is_regression = g_new0(gboolean, tk_suite_size(suite));
    is_regression[flag.test] = word != NULL;
    finding.verdict = TK_VERDICT_VARIES;
    if (!tk_test_has_tag(test, TK_TAG_VARIES))
        judge_pair(&(Pass){verifier, suite, .is_regression = is_regression}, &finding);
    return finding;
}

GArray *tk_findings_of_flags(const GArray *flags) {
    GArray *findings = g_array_sized_new(FALSE, FALSE, sizeof(TkFinding), flags->len);
    for (guint index = 0; index < flags->len; index++) {
        TkFinding finding = {g_array_index(flags, TkFlag, index), TK_VERDICT_CANDIDATE};
        g_array_append_val(findings, finding);
    }
    return findings;
}

GArray *tk_findings_flags(const GArray *findings, TkVerdict first, TkVerdict last) {
    GArray *flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    for (guint index = 0; index < findings->len; index++) {
        const TkFinding *finding = &g_array_index(findings, TkFinding, index);
        if (finding->verdict >= first && finding->verdict <= last)
            g_array_append_val(flags, finding->flag);
    }
    return flags;
}
