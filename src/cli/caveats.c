#include "cli/caveats.h"

#include "advise/redundancy.h"
#include "advise/standing.h"
#include "cli/messages.h"

enum {
    SMALLEST_LARGE_SUITE = 50
};

static const char *const standing_phrases[TK_STANDING_COUNT] = {
    [TK_STANDING_FAILING] = "failing",
    [TK_STANDING_FLAKY] = "not passing steadily",
    [TK_STANDING_UNPROVEN] = "skipped or of unknown outcome",
    [TK_STANDING_UNCONFIRMED] = "not reached by an unfinished recording",
    [TK_STANDING_PARTIAL] = "with a partial profile",
    [TK_STANDING_EMPTY] = "with an empty profile",
};

static void tell_unsound_tests(const guint *standings) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (TkStanding standing = TK_STANDING_FAILING; standing < TK_STANDING_COUNT; standing++) {
        if (standings[standing] > 0)
            g_string_append_printf(list, "%s%u %s", list->len > 0 ? ", " : "", standings[standing],
                                   standing_phrases[standing]);
    }
    if (list->len > 0)
        tk_notice("kept without being judged: %s (see \"testkin tests\")", list->str);
}

void tk_caveats_tell(const TkSuite *suite) {
    guint standings[TK_STANDING_COUNT] = {0};
    guint without_values = 0;
    guint varying = 0;
    guint only_facts = 0;
    for (guint index = 0; index < tk_suite_size(suite); index++) {
        const TkTest *test = tk_suite_test(suite, index);
        TkStanding standing = tk_standing(test);
        standings[standing]++;
        if (standing != TK_STANDING_SOUND)
            continue;
        without_values += !tk_profile_has_compared_values(&test->profile);
        only_facts += !tk_profile_has_code(&test->profile);
        varying += tk_test_has_tag(test, TK_TAG_VARIES);
    }
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    tell_unsound_tests(standings);
    if (!tk_redundancy_sees_values(suite))
        tk_notice("the store has no compared values, so it cannot tell f(1) from f(2): "
                  "containment's default "
                  "threshold is 0, and every flag has low confidence");
    else if (without_values > 0)
        tk_notice("tests without compared values, which are only flagged at cost 0 and with low "
                  "confidence: %u",
                  without_values);
    if (only_facts > 0)
        tk_notice(
            "tests that are judged only by the names that they call: %u; unless frameworks are "
            "left out (--leave-out), two that reach nothing but a mock look alike",
            only_facts);
    if (varying > 0)
        tk_notice("tests that do something else on each run, and are judged only by what they "
                  "always do: %u (tagged \"varies\"; protect a randomised test with --keep)",
                  varying);
}

/* A command that was given a name is a suite of its own, and says nothing about the others. */
static gboolean is_named_command(const TkTest *test) {
    return g_strcmp0(test->launch.runner, "command") == 0 && test->suite &&
           g_str_has_prefix(test->suite, "name ");
}

void tk_caveats_tell_other_suites(const TkSuite *suite, const GArray *flags) {
    for (guint index = 0; index < flags->len; index++) {
        const TkTest *test = tk_suite_test(suite, g_array_index(flags, TkFlag, index).test);
        const TkTest *keeper = tk_suite_test(suite, g_array_index(flags, TkFlag, index).keeper);
        if (g_strcmp0(test->suite, keeper->suite) == 0 ||
            (is_named_command(test) && is_named_command(keeper)))
            continue;
        tk_notice(
            "some tests are covered by tests of another suite, such as %s (\"%s\") by %s "
            "(\"%s\"); if the same tests were recorded in two ways, remove one recording with "
            "\"testkin forget --suite NAME '*'\"",
            test->name, test->suite ? test->suite : "imported", keeper->name,
            keeper->suite ? keeper->suite : "imported");
        return;
    }
}

void tk_caveats_tell_large_share(const TkSuite *suite, const GArray *flags) {
    if (tk_suite_size(suite) >= SMALLEST_LARGE_SUITE && 3 * flags->len > tk_suite_size(suite))
        tk_notice("more than a third of the tests are flagged; where tests are small, as in most "
                  "Java suites, this threshold may lose faults: start with --threshold 0");
}

/* A mistyped glob would leave the test that it meant unprotected. */
static void tell_idle_globs(const TkSuite *suite, GStrv globs, const char *origin) {
    for (; globs && *globs; globs++) {
        guint test = 0;
        while (test < tk_suite_size(suite) &&
               !tk_name_matches(*globs, tk_suite_test(suite, test)->name))
            test++;
        if (test == tk_suite_size(suite))
            tk_notice("%s \"%s\" matches no test", origin, *globs);
    }
}

void tk_caveats_tell_idle_globs(const TkSuite *suite, GStrv of_settings, GStrv of_option) {
    tell_idle_globs(suite, of_option, "--keep");
    tell_idle_globs(suite, of_settings, "in the settings, keep");
}
