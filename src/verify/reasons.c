#include "verify/reasons.h"

#include "advise/caveats.h"
#include "measure/facts/assertions.h"
#include "util/strings.h"

enum {
    NAMES_SHOWN = 5
};

const char *tk_verdict_name(TkVerdict verdict) {
    static const char *const names[TK_VERDICT_COUNT] = {[TK_VERDICT_COPY] = "copy",
                                                        [TK_VERDICT_SUBSUMED] = "subsumed",
                                                        [TK_VERDICT_CANDIDATE] = "candidate",
                                                        [TK_VERDICT_OWN_ARC] = "refuted",
                                                        [TK_VERDICT_OWN_KIND] = "refuted",
                                                        [TK_VERDICT_OWN_KILL] = "refuted",
                                                        [TK_VERDICT_KILLS_NOTHING] =
                                                            "kills-nothing",
                                                        [TK_VERDICT_HAS_TWIN] = "refuted",
                                                        [TK_VERDICT_REGRESSION] = "regression",
                                                        [TK_VERDICT_VARIES] = "unverifiable",
                                                        [TK_VERDICT_UNUSABLE] = "unverifiable",
                                                        [TK_VERDICT_NOT_REACHED] = "not-reached"};
    return names[verdict];
}

const char *tk_finding_confidence(const TkSuite *suite, const TkFinding *finding) {
    if (!tk_is_verified(finding->verdict))
        return "low";
    const TkTest *test = tk_suite_test(suite, finding->flag.test);
    g_autoptr(GPtrArray) own = tk_assertions_of(test, tk_suite_test(suite, finding->flag.keeper));
    return tk_profile_has_values(&test->profile) && own->len == 0 ? "high" : "medium";
}

/* Returns whether there is one. */
static gboolean find_own(const TkTest *test, const TkTest *keeper, TkKind kind,
                         TkFeature *feature) {
    const TkFeatureSet *set = test->profile.sets[kind];
    gsize position = tk_feature_set_first_outside(set, keeper->profile.sets[kind]);
    if (position < tk_feature_set_size(set))
        *feature = set->features[position];
    return position < tk_feature_set_size(set);
}

static char *explain_arc(const TkSites *sites, const TkTest *test, const TkTest *keeper) {
    TkFeature feature = 0;
    gboolean is_block = find_own(test, keeper, TK_KIND_BLOCK, &feature);
    if (!is_block)
        find_own(test, keeper, TK_KIND_ARC, &feature);
    g_autofree char *place = tk_site_describe(tk_sites_get(sites, tk_feature_site(feature)));
    return g_strdup_printf("only it %s %s", is_block ? "runs a block in" : "takes a branch in",
                           place);
}

char *tk_kind_describe(const TkVerifier *verifier, guint test, TkFeature feature) {
    const TkMutator *mutator = tk_verifier_mutator(verifier, test);
    const TkSite *site = tk_sites_get(tk_verifier_suite(verifier)->sites, tk_feature_site(feature));
    g_autofree char *place = tk_site_describe(site);
    return g_strdup_printf("%s in %s",
                           mutator ? mutator->describe_kind(site, tk_feature_detail(feature))
                                   : "a kind of value",
                           place);
}

GPtrArray *tk_kinds_alone(const TkVerifier *verifier, guint test, guint other) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    const TkFeatureSet *own = tk_suite_test(suite, test)->profile.sets[TK_KIND_VALUE_KIND];
    const TkFeatureSet *others = tk_suite_test(suite, other)->profile.sets[TK_KIND_VALUE_KIND];
    GPtrArray *texts = tk_strings_new();
    for (gsize index = 0; index < tk_feature_set_size(own); index++) {
        if (tk_feature_set_count(others, own->features[index]) == 0)
            g_ptr_array_add(texts, tk_kind_describe(verifier, test, own->features[index]));
    }
    return texts;
}

static char *explain_kind(const TkVerifier *verifier, TkFlag flag) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    TkFeature feature = 0;
    find_own(tk_suite_test(suite, flag.test), tk_suite_test(suite, flag.keeper), TK_KIND_VALUE_KIND,
             &feature);
    g_autofree char *kind = tk_kind_describe(verifier, flag.test, feature);
    return g_strconcat("only it meets ", kind, NULL);
}

static char *explain_kill(const TkTest *test, const TkMutant *mutant) {
    g_autofree char *description = tk_mutant_describe(mutant);
    TkMutantStatus status = tk_test_status(test, mutant);
    return tk_is_kill(status) ? g_strdup_printf("only it kills %s", description)
                              : g_strdup_printf("only it may notice %s (%s)", description,
                                                tk_mutant_status_name(status));
}

static char *explain_regression(const TkTest *test) {
    g_autofree char *word = tk_test_regression_word(test);
    return g_strdup_printf("it says that it is a regression test (\"%s\")", word);
}

char *tk_finding_reason(const TkVerifier *verifier, const TkFinding *finding) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    const TkTest *test = tk_suite_test(suite, finding->flag.test);
    const TkTest *keeper = tk_suite_test(suite, finding->flag.keeper);
    switch (finding->verdict) {
    case TK_VERDICT_OWN_ARC:
        return explain_arc(suite->sites, test, keeper);
    case TK_VERDICT_OWN_KIND:
        return explain_kind(verifier, finding->flag);
    case TK_VERDICT_OWN_KILL:
        return explain_kill(test, finding->mutant);
    case TK_VERDICT_KILLS_NOTHING:
        return g_strdup("it may guard what no mutant shows");
    case TK_VERDICT_REGRESSION:
        return explain_regression(test);
    case TK_VERDICT_HAS_TWIN:
        return g_strdup("the same test of the source is needed in another program or command");
    case TK_VERDICT_VARIES:
        return g_strdup("it does something else on each run");
    case TK_VERDICT_UNUSABLE:
        return tk_test_problem(test) ? g_strdup(tk_test_problem(test))
                                     : g_strconcat("its keeper: ", tk_test_problem(keeper), NULL);
    default:
        return NULL;
    }
}

static void add_standings(GPtrArray *caveats, const TkVerifier *verifier) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    guint counts[TK_STANDING_COUNT] = {0};
    for (guint test = 0; test < tk_suite_size(suite); test++)
        counts[tk_verifier_standing(verifier, test)] +=
            tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
    if (tk_verifier_obstacle(verifier))
        tk_strings_add(caveats, "no mutant was run: %s", tk_verifier_obstacle(verifier));
    if (counts[TK_STANDING_UNSUPPORTED] > 0)
        tk_strings_add(
            caveats,
            "tests that cannot be run on mutants: %u; that takes a recording, by this version of "
            "testkin, of Java, Python, Go, JavaScript, Rust or programs that \"testkin cc\" built",
            counts[TK_STANDING_UNSUPPORTED]);
    if (counts[TK_STANDING_CHANGED] > 0)
        tk_strings_add(
            caveats,
            "tests whose programs have changed or gone since they were recorded: %u; record them "
            "again to have them checked on mutants",
            counts[TK_STANDING_CHANGED]);
    if (counts[TK_STANDING_ELSEWHERE] > 0)
        tk_strings_add(
            caveats,
            "tests that were recorded elsewhere, and so are not started: %u; if you trust the "
            "store's commands, \"testkin verify\" runs them",
            counts[TK_STANDING_ELSEWHERE]);
}

static void add_idle_tests(GPtrArray *caveats, const TkSuite *suite, const GArray *findings) {
    g_autoptr(GArray) idle =
        tk_findings_flags(findings, TK_VERDICT_KILLS_NOTHING, TK_VERDICT_KILLS_NOTHING);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint index = 0; index < MIN(idle->len, NAMES_SHOWN); index++)
        tk_list_append(names, "%s",
                       tk_suite_test(suite, g_array_index(idle, TkFlag, index).test)->name);
    if (idle->len > 0)
        tk_strings_add(
            caveats,
            "tests that kill no mutant, and stay as they may guard what none shows: %u (%s%s)",
            idle->len, names->str, idle->len > NAMES_SHOWN ? ", ..." : "");
}

static void add_counts(GPtrArray *caveats, const TkVerifier *verifier, const GArray *findings) {
    guint counts[TK_VERDICT_COUNT] = {0};
    for (guint index = 0; index < findings->len; index++)
        counts[g_array_index(findings, TkFinding, index).verdict]++;
    const struct {
        guint count;
        const char *words;
    } parts[] = {{counts[TK_VERDICT_OWN_ARC] + counts[TK_VERDICT_OWN_KIND] +
                      counts[TK_VERDICT_OWN_KILL] + counts[TK_VERDICT_HAS_TWIN],
                  "refuted"},
                 {counts[TK_VERDICT_REGRESSION], "kept as regression tests"},
                 {counts[TK_VERDICT_VARIES] + counts[TK_VERDICT_UNUSABLE], "not verifiable"}};
    g_autoptr(GString) list = g_string_new(NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(parts); index++) {
        if (parts[index].count > 0)
            tk_list_append(list, "%u %s", parts[index].count, parts[index].words);
    }
    if (list->len > 0)
        tk_strings_add(caveats,
                       "candidates that stay: %s; \"testkin verify\" gives the reason for each",
                       list->str);
    add_idle_tests(caveats, tk_verifier_suite(verifier), findings);
    if (counts[TK_VERDICT_NOT_REACHED] > 0)
        tk_strings_add(
            caveats, "candidates that were not reached%s: %u; \"testkin verify\" goes on with them",
            tk_verifier_is_out_of_time(verifier) ? " in time" : "", counts[TK_VERDICT_NOT_REACHED]);
}

GPtrArray *tk_verification_caveats(const TkVerifier *verifier, const GArray *findings) {
    GPtrArray *caveats = tk_strings_new();
    add_standings(caveats, verifier);
    if (findings)
        add_counts(caveats, verifier, findings);
    return caveats;
}

GPtrArray *tk_caveats_of_findings(const TkSuite *suite, const GArray *findings,
                                  gboolean allow_cost) {
    g_autoptr(GArray) listed = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_CANDIDATE);
    g_autoptr(GArray) candidates =
        tk_findings_flags(findings, TK_VERDICT_CANDIDATE, TK_VERDICT_CANDIDATE);
    return tk_caveats_of_flags(suite, listed, allow_cost ? candidates->len : 0);
}
