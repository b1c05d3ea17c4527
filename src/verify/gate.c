#include "verify/gate.h"

#include "advise/caveats.h"
#include "advise/versions.h"
#include "measure/facts/assertions.h"
#include "source/test_text.h"
#include "suite/siblings.h"
#include "verify/reasons.h"
#include "verify/rivals.h"
#include "verify/supersets.h"
#include "verify/weakness.h"

#define KINDS G_N_ELEMENTS(tk_contained_kinds)

/* Who has a feature, among the tests that cover others. */
typedef enum {
    HELD_BY_NONE,
    HELD_BY_BORROWED,
    HELD_BY_CURRENT,
} Holding;

typedef struct {
    TkNumbering *features;
    GArray *holdings; /* of Holding, for each of those */
} Holders;

typedef struct {
    const TkGate *gate;
    const TkSuite *suite;
    guint *ranks; /* see verify/rivals.h */
    Holders holders[KINDS];
    guint64 *digests;     /* for each test; equal where the profiles look equal */
    TkVersions *versions; /* that the borrowed tests ran */
    TkSiblings *siblings;
} Judge;

G_GNUC_PRINTF(3, 4)
static void decide(TkGateRow *row, TkNoveltyVerdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(row->reason);
    row->reason = g_strdup_vprintf(format, arguments);
    row->verdict = verdict;
    va_end(arguments);
}

static const TkTest *test_of(const Judge *judge, const TkGateRow *row) {
    return tk_suite_test(judge->suite, row->novelty.test);
}

static Holding *holding_of(const Judge *judge, gsize kind, TkFeature feature) {
    Holders holders = judge->holders[kind];
    guint32 number = tk_numbering_add(holders.features, feature);
    if (number == holders.holdings->len)
        g_array_append_vals(holders.holdings, &(Holding){HELD_BY_NONE}, 1);
    return &g_array_index(holders.holdings, Holding, number);
}

static void hold(const Judge *judge, guint test, Holding holding) {
    for (gsize kind = 0; kind < KINDS; kind++) {
        const TkFeatureSet *set =
            tk_suite_test(judge->suite, test)->profile.sets[tk_contained_kinds[kind]];
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            Holding *known = holding_of(judge, kind, set->features[index]);
            *known = MAX(*known, holding);
        }
    }
}

static void want_holders(const Judge *judge, TkGateRow *row, TkKind kind, TkFeature feature) {
    for (guint test = judge->gate->first_borrowed; test < tk_suite_size(judge->suite); test++) {
        if (tk_feature_set_count(tk_suite_test(judge->suite, test)->profile.sets[kind], feature))
            g_array_append_val(row->wanted, test);
    }
    tk_rivals_sort(judge->suite, row->novelty.test, row->wanted);
}

static void decide_by_feature(const Judge *judge, TkGateRow *row, TkKind kind, TkFeature feature) {
    g_autofree char *what =
        kind == TK_KIND_VALUE_KIND
            ? tk_kind_describe(judge->gate->verifier, row->novelty.test, feature)
            : tk_site_describe(tk_sites_get(judge->suite->sites, tk_feature_site(feature)));
    decide(row, TK_NOVELTY_ADDS, "only it %s %s",
           kind == TK_KIND_VALUE_KIND ? "meets"
           : kind == TK_KIND_ARC      ? "takes a branch in"
                                      : "runs a block in",
           what);
    g_array_set_size(row->wanted, 0);
}

/* Decides if it has an arc or a kind of its own. Returns whether it may have one in code that has
 * changed since the borrowed tests ran it. */
static gboolean judge_features(const Judge *judge, TkGateRow *row) {
    gboolean has_enough = tk_novelty_verdict(&row->novelty, judge->gate->least) == TK_NOVELTY_ADDS;
    gboolean is_unmatched = FALSE;
    for (gsize kind = 0; kind < KINDS && !row->reason; kind++) {
        TkKind own = tk_contained_kinds[kind];
        const TkFeatureSet *set = test_of(judge, row)->profile.sets[own];
        for (gsize index = 0; index < tk_feature_set_size(set) && !row->reason; index++) {
            TkFeature feature = set->features[index];
            Holding holding = *holding_of(judge, kind, feature);
            const TkFunction *function = tk_sites_function_of(judge->suite->sites, feature);
            if (holding == HELD_BY_BORROWED && judge->gate->can_record_borrowed &&
                !row->wanted->len)
                want_holders(judge, row, own, feature);
            if (holding != HELD_BY_NONE)
                continue;
            if (function && tk_versions_match(judge->versions, function).has_other)
                is_unmatched = TRUE;
            else if (has_enough || own == TK_KIND_VALUE_KIND)
                decide_by_feature(judge, row, own, feature);
        }
    }
    return is_unmatched;
}

static gboolean is_plain(const Judge *judge, const TkTest *test, guint number) {
    return test->definition.case_count <= 1 && tk_siblings_of(judge->siblings, number)->len == 1;
}

/* It does the same as another test, and its text differs only in names. */
static gboolean is_copy_of(const Judge *judge, guint number, guint other_number) {
    const TkTest *test = tk_suite_test(judge->suite, number);
    const TkTest *other = tk_suite_test(judge->suite, other_number);
    if (!tk_profiles_look_equal(test, other))
        return FALSE;
    const TkSuite *home =
        other_number < judge->gate->first_borrowed ? judge->suite : judge->gate->base;
    guint number_at_home = 0;
    tk_suite_find(home, other->name, &number_at_home);
    other = tk_suite_test(home, number_at_home);
    if (!test->definition.file || !other->definition.file)
        return tk_test_is_whole_job(test) && tk_test_is_whole_job(other) && test->launch.command &&
               other->launch.command &&
               g_strv_equal((const char **)test->launch.command,
                            (const char **)other->launch.command);
    if (test->definition.text_hash && test->definition.text_hash == other->definition.text_hash)
        return TRUE;
    const TkLanguage *language = tk_language_of(test->definition.file);
    if (!language || !is_plain(judge, test, number) || !is_plain(judge, other, other_number))
        return FALSE;
    g_autofree char *text = tk_test_text(judge->suite->sites, test);
    g_autofree char *other_text = tk_test_text(home->sites, other);
    return text && other_text && tk_texts_are_alike(text, other_text, language);
}

/* NULL if there is none. */
static const TkTest *find_original(const Judge *judge, guint test) {
    gboolean has_values = tk_profile_has_values(&tk_suite_test(judge->suite, test)->profile);
    for (guint other = 0; has_values && other < tk_suite_size(judge->suite); other++) {
        if (judge->digests[other] == judge->digests[test] &&
            judge->ranks[other] < judge->ranks[test] && is_copy_of(judge, test, other))
            return tk_suite_test(judge->suite, other);
    }
    return NULL;
}

/* For a test in which nothing new has been found. `doubt` is NULL, or why there may be something.
 * Only a copy is beyond all doubt. */
static void conclude(const Judge *judge, TkGateRow *row, const char *doubt, const char *reason) {
    const TkTest *test = test_of(judge, row);
    const TkTest *original = test->launch.command ? find_original(judge, row->novelty.test) : NULL;
    g_autofree char *word = tk_test_regression_word(test);
    row->is_copy = original != NULL;
    if (original)
        decide(row, TK_NOVELTY_REPEATS, "it is a copy of %s", original->name);
    else if (doubt)
        decide(row, TK_NOVELTY_UNSURE, "%s", doubt);
    else if (word)
        decide(row, TK_NOVELTY_UNSURE, "it says that it is a regression test (\"%s\")", word);
    else if (judge->gate->runs_changed_code[row->novelty.test])
        decide(
            row, TK_NOVELTY_UNSURE,
            "it may be the test of a change since the base, and no mutant stands for the old code");
    else
        decide(row, TK_NOVELTY_REPEATS, "%s", reason);
}

#define UNMATCHED "all that it may add lies in code that has changed since the base"

static void judge_profile(const Judge *judge, TkGateRow *row, gboolean is_unmatched) {
    const TkNovelty *novelty = &row->novelty;
    TkNoveltyVerdict verdict = tk_novelty_verdict(novelty, judge->gate->least);
    guint nearest = tk_novelty_rival(novelty);
    g_autoptr(GPtrArray) assertions =
        nearest == TK_NO_TEST
            ? NULL
            : tk_assertions_of(test_of(judge, row), tk_suite_test(judge->suite, nearest));
    const char *doubt = verdict == TK_NOVELTY_UNSURE || is_unmatched ? UNMATCHED
                        : assertions && assertions->len > 0
                            ? "it has an assertion of its own, which no mutant has tried"
                            : NULL;
    if (verdict == TK_NOVELTY_ADDS)
        decide(row, verdict, "its profile has what no other has");
    else
        conclude(judge, row, doubt, "its profile adds too little, and no mutant was run");
}

static const char *find_doubt(const Judge *judge, const TkGateRow *row, const TkRivalry *rivalry) {
    if (!rivalry || tk_test_problem(test_of(judge, row)))
        return "it cannot be run on mutants";
    if (!rivalry->is_settled)
        return rivalry->absent->len > 0
                   ? "it kills a mutant that some existing tests could not be run on"
                   : "it was not run on all its mutants, or its rivals were not";
    if (rivalry->own)
        return "it notices a mutant in a way that no other test does";
    if (tk_test_has_tag(test_of(judge, row), TK_TAG_VARIES))
        return "it does something else on each run";
    return rivalry->kills == 0 ? "it kills no mutant, and may guard what none shows" : NULL;
}

/* `rivalry` is NULL if the test cannot be run. */
static void judge_kills(const Judge *judge, TkGateRow *row, const TkRivalry *rivalry,
                        gboolean is_unmatched) {
    if (rivalry && rivalry->is_settled && rivalry->own && !is_unmatched &&
        tk_is_kill(tk_test_status(test_of(judge, row), rivalry->own))) {
        g_autofree char *mutant = tk_mutant_describe(rivalry->own);
        decide(row, TK_NOVELTY_ADDS, "only it kills %s", mutant);
        g_array_set_size(row->wanted, 0);
        return;
    }
    for (guint index = 0; rivalry && index < rivalry->absent->len; index++) {
        guint rival = g_array_index(rivalry->absent, guint, index);
        if (rival >= judge->gate->first_borrowed)
            g_array_append_val(row->wanted, rival);
    }
    const char *doubt = is_unmatched ? UNMATCHED : find_doubt(judge, row, rivalry);
    if (!doubt && row->wanted->len > 0)
        doubt = "the existing tests that had its arcs and kinds could not be recorded again";
    conclude(judge, row, doubt,
             row->novelty.new_arcs > 0
                 ? "its own arcs weigh less than is asked for, and others kill its mutants"
                 : "others take its arcs, meet its kinds and kill its mutants");
}

static void clear_row(gpointer data) {
    TkGateRow *row = data;
    g_free(row->reason);
    g_array_unref(row->wanted);
}

static TkGateRow *row_at(const GArray *rows, guint index) {
    return &g_array_index(rows, TkGateRow, index);
}

/* A test that checks nothing will not be merged, and so covers no other new one. */
static GArray *start_rows(const TkGate *gate, GError **error) {
    const TkSuite *suite = tk_verifier_suite(gate->verifier);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (gate->is_new[test])
            g_array_append_val(tests, test);
    }
    g_autofree TkWeakness *found = tk_weaknesses_find(gate->verifier, tests, error);
    if (!found)
        return NULL;
    g_autofree TkWeakness *weaknesses = g_new0(TkWeakness, tk_suite_size(suite) + 1);
    g_autofree gboolean *is_rejected = g_new0(gboolean, tk_suite_size(suite) + 1);
    for (guint index = 0; index < tests->len; index++) {
        weaknesses[g_array_index(tests, guint, index)] = found[index];
        is_rejected[g_array_index(tests, guint, index)] = tk_checks_nothing(found[index]);
    }
    g_autoptr(GArray) novelties = tk_novelty_find(suite, gate->elements, gate->is_new, is_rejected);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TkGateRow));
    g_array_set_clear_func(rows, clear_row);
    for (guint index = 0; index < novelties->len; index++) {
        TkGateRow row = {g_array_index(novelties, TkNovelty, index),
                         .wanted = g_array_new(FALSE, FALSE, sizeof(guint))};
        TkWeakness weakness = weaknesses[row.novelty.test];
        g_autofree char *ineligible =
            tk_ineligible_test_phrase(tk_eligibility(tk_suite_test(suite, row.novelty.test)));
        if (tk_checks_nothing(weakness) || (weakness != TK_WEAKNESS_NONE && gate->uses_mutants))
            decide(&row,
                   tk_checks_nothing(weakness) ? TK_NOVELTY_CHECKS_NOTHING : TK_NOVELTY_UNSURE,
                   "%s", tk_weakness_reason(weakness));
        else if (ineligible)
            decide(&row, TK_NOVELTY_UNJUDGED, "it is %s", ineligible);
        g_array_append_val(rows, row);
    }
    return rows;
}

static void rank_tests(const Judge *judge, const GArray *rows) {
    const TkGate *gate = judge->gate;
    for (guint test = 0; test < tk_suite_size(judge->suite); test++) {
        gboolean covers =
            !gate->is_new[test] && tk_eligibility(tk_suite_test(judge->suite, test)) == TK_ELIGIBLE;
        judge->digests[test] = tk_profile_digest(tk_suite_test(judge->suite, test));
        judge->ranks[test] = covers ? 0 : TK_NO_RIVAL;
        if (covers)
            hold(judge, test, test < gate->first_borrowed ? HELD_BY_CURRENT : HELD_BY_BORROWED);
    }
    for (guint index = 0; index < rows->len; index++) {
        if (row_at(rows, index)->novelty.is_judged)
            judge->ranks[row_at(rows, index)->novelty.test] = index + 1;
    }
}

static gboolean judge_rows(const Judge *judge, GArray *rows, GError **error) {
    TkVerifier *verifier = judge->gate->verifier;
    g_autoptr(GArray) contested = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree gboolean *is_unmatched = g_new0(gboolean, rows->len + 1);
    for (guint index = 0; index < rows->len; index++) {
        TkGateRow *row = row_at(rows, index);
        guint test = row->novelty.test;
        is_unmatched[index] = !row->reason && judge_features(judge, row);
        if (row->novelty.is_judged)
            hold(judge, test, HELD_BY_CURRENT);
        if (row->reason)
            continue;
        if (!judge->gate->uses_mutants ||
            tk_verifier_standing(verifier, test) == TK_STANDING_UNSUPPORTED)
            judge_profile(judge, row, is_unmatched[index]);
        else if (tk_verifier_can_judge(verifier, test))
            g_array_append_val(contested, test);
        else
            judge_kills(judge, row, NULL, is_unmatched[index]);
    }
    g_autoptr(GArray) rivalries = tk_rivalries_settle(verifier, contested, judge->ranks, error);
    for (guint index = 0; rivalries && index < rivalries->len; index++) {
        const TkRivalry *rivalry = &g_array_index(rivalries, TkRivalry, index);
        guint position = judge->ranks[rivalry->test] - 1;
        judge_kills(judge, row_at(rows, position), rivalry, is_unmatched[position]);
    }
    return rivalries != NULL;
}

GArray *tk_gate_judge(const TkGate *gate, GError **error) {
    const TkSuite *suite = tk_verifier_suite(gate->verifier);
    g_autoptr(GArray) rows = start_rows(gate, error);
    if (!rows)
        return NULL;
    g_autofree guint *ranks = g_new(guint, tk_suite_size(suite) + 1);
    g_autofree gboolean *is_borrowed = g_new0(gboolean, tk_suite_size(suite) + 1);
    for (guint test = gate->first_borrowed; test < tk_suite_size(suite); test++)
        is_borrowed[test] = tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
    g_autoptr(TkVersions) versions = tk_versions_new(suite, is_borrowed);
    g_autoptr(TkSiblings) siblings = tk_siblings_new(suite);
    g_autofree guint64 *digests = g_new0(guint64, tk_suite_size(suite) + 1);
    Judge judge = {gate, suite, ranks, .digests = digests, versions, siblings};
    for (gsize kind = 0; kind < KINDS; kind++)
        judge.holders[kind] =
            (Holders){tk_numbering_new(), g_array_new(FALSE, FALSE, sizeof(Holding))};
    rank_tests(&judge, rows);
    gboolean has_judged = judge_rows(&judge, rows, error);
    for (gsize kind = 0; kind < KINDS; kind++) {
        tk_numbering_free(judge.holders[kind].features);
        g_array_unref(judge.holders[kind].holdings);
    }
    for (guint index = 0; has_judged && index < rows->len; index++) {
        TkGateRow *row = row_at(rows, index);
        if (tk_novelty_fails(row->verdict) && gate->is_renamed[row->novelty.test])
            decide(row, TK_NOVELTY_UNSURE, "it is an existing test under a new name");
    }
    return has_judged ? g_steal_pointer(&rows) : NULL;
}
