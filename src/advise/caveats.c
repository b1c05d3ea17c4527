#include "advise/caveats.h"

#include "runners/runner.h"
#include "util/strings.h"

enum {
    SMALLEST_LARGE_SUITE = 50
};

const char *const tk_eligibility_phrases[TK_ELIGIBILITY_COUNT] = {
    [TK_INELIGIBLE_FAILING] = "failing",
    [TK_INELIGIBLE_FLAKY] = "not passing steadily",
    [TK_INELIGIBLE_UNPROVEN] = "skipped or of unknown outcome",
    [TK_INELIGIBLE_UNCONFIRMED] = "deleted, or not reached by the latest recording",
    [TK_INELIGIBLE_PARTIAL] = "with a partial profile",
    [TK_INELIGIBLE_EMPTY] = "with an empty profile",
};

char *tk_ineligible_test_phrase(TkEligibility eligibility) {
    if (eligibility == TK_ELIGIBLE)
        return NULL;
    return g_strconcat("a test ", eligibility < TK_INELIGIBLE_PARTIAL ? "that is " : "",
                       tk_eligibility_phrases[eligibility], NULL);
}

char *tk_caveat_of_changed_functions(const TkSuite *suite, const TkTest *const *tests,
                                     guint count) {
    g_autoptr(GPtrArray) changed = tk_suite_changed_functions(suite, tests, count);
    if (changed->len == 0)
        return NULL;
    const TkFunction *first = changed->pdata[0];
    guint same = 1;
    while (same < count && tests[same]->recording == tests[0]->recording)
        same++;
    const char *advice = same == count && tests[0]->recording != 0
                             ? "that can hide a repeat, and comes of code that is generic or is "
                               "compiled twice with other flags"
                             : "if the code changed between recordings, or only some used "
                               "--binary, record all tests again";
    return g_strdup_printf(
        "%u function%s ran in different versions (%s%s in %s), which never count as matching; %s",
        changed->len, tk_plural(changed->len), changed->len > 1 ? "such as " : "", first->name,
        first->file, advice);
}

GPtrArray *tk_caveats_of_suite(const TkSuite *suite) {
    guint without_values = 0;
    guint varying = 0;
    guint only_facts = 0;
    for (guint index = 0; index < tk_suite_size(suite); index++) {
        const TkTest *test = tk_suite_test(suite, index);
        if (tk_eligibility(test) != TK_ELIGIBLE)
            continue;
        without_values += !tk_profile_has_compared_values(&test->profile);
        only_facts += !tk_profile_has_code(&test->profile);
        varying += tk_test_has_tag(test, TK_TAG_VARIES);
    }
    GPtrArray *caveats = tk_strings_new();
    char *changed = tk_caveat_of_changed_functions(suite, (const TkTest **)suite->tests->pdata,
                                                   tk_suite_size(suite));
    if (changed)
        g_ptr_array_add(caveats, changed);
    if (!tk_redundancy_sees_values(suite))
        tk_strings_add(caveats,
                       "the store has no compared values, so it cannot tell f(1) from f(2): "
                       "containment's default threshold is 0, and no flag has high confidence");
    else if (without_values > 0)
        tk_strings_add(
            caveats,
            "tests without compared values, which are only flagged at cost 0 and with low "
            "confidence: %u",
            without_values);
    if (only_facts > 0)
        tk_strings_add(
            caveats,
            "tests that are judged only by the names that they call: %u; unless frameworks are "
            "left out (--leave-out), two that reach nothing but a mock look alike",
            only_facts);
    if (varying > 0)
        tk_strings_add(
            caveats,
            "tests that do something else on each run, whose profiles hold only what they "
            "always do: %u (tagged \"varies\"; none is ever verified as redundant)",
            varying);
    return caveats;
}

/* A command that was given a name is a suite of its own, and says nothing about the others. */
static void add_other_suites(GPtrArray *caveats, const TkSuite *suite, const GArray *flags) {
    for (guint index = 0; index < flags->len; index++) {
        const TkTest *test = tk_suite_test(suite, g_array_index(flags, TkFlag, index).test);
        const TkTest *keeper = tk_suite_test(suite, g_array_index(flags, TkFlag, index).keeper);
        if (g_strcmp0(test->suite, keeper->suite) == 0 ||
            (tk_test_is_named_command(test) && tk_test_is_named_command(keeper)))
            continue;
        tk_strings_add(
            caveats,
            "some tests are covered by tests of another suite, such as %s (\"%s\") by %s "
            "(\"%s\"); if the same tests were recorded in two ways, remove one recording with "
            "\"testkin forget --suite NAME '*'\"",
            test->name, test->suite ? test->suite : "imported", keeper->name,
            keeper->suite ? keeper->suite : "imported");
        return;
    }
}

GPtrArray *tk_caveats_of_flags(const TkSuite *suite, const GArray *flags, guint loose_count) {
    GPtrArray *caveats = tk_strings_new();
    add_other_suites(caveats, suite, flags);
    if (tk_suite_size(suite) >= SMALLEST_LARGE_SUITE && 3 * loose_count > tk_suite_size(suite))
        tk_strings_add(
            caveats,
            "more than a third of the tests are candidates that no mutant has checked, so this "
            "threshold may lose faults: start with --threshold 0");
    return caveats;
}
