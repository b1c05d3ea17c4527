/* cmocka and Check are tested for real in the system tests. Debian has no package of Unity. */
#include "backends/native/framework_output.h"
#include "support/check.h"

static void expect_outcomes(const char *text, const char *names, const char *expected) {
    g_autoptr(GString) output = g_string_new(text);
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    g_autoptr(GArray) outcomes =
        tk_framework_outcomes(output, (const char **)list, TK_OUTCOME_UNKNOWN, NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint index = 0; index < outcomes->len; index++) {
        const TkRun *reported = &g_array_index(outcomes, TkRun, index);
        assert_int_equal(reported->message != NULL, tk_outcome_is_failure(reported->outcome));
        g_string_append_printf(found, "%s ", tk_outcome_name(reported->outcome));
    }
    assert_string_equal(g_strchomp(found->str), expected);
}

TEST(unity_lines_are_read_with_colours_and_parameters) {
    expect_outcomes("t.c:9:a:PASS\n"
                    "t.c:14:b:\033[41mFAIL\033[00m: Expected 1 Was 2\n"
                    "t.c:20:c:IGNORE\n"
                    "t.c:25:d(1, 2):FAIL\n"
                    "t.c:25:d(3, 4):PASS\n",
                    "a b c d d e", "passed failed skipped failed passed unknown");
}

TEST(unity_fixtures_name_only_their_failures) {
    g_autoptr(GString) output = g_string_new(
        "..t.c:7:TEST(Group, wrong):FAIL: Expected 1\n\n2 Tests 1 Failures 0 Ignored \n");
    g_autoptr(GArray) outcomes = tk_framework_outcomes(
        output, (const char *[]){"TEST(Group, right)", "TEST(Group, wrong)", NULL},
        TK_OUTCOME_UNKNOWN, NULL);
    assert_int_equal(g_array_index(outcomes, TkRun, 0).outcome, TK_OUTCOME_PASSED);
    assert_int_equal(g_array_index(outcomes, TkRun, 1).outcome, TK_OUTCOME_FAILED);
}

TEST(silence_is_no_pass_if_check_counts_a_failure_that_it_does_not_name) {
    expect_outcomes("50%: Checks: 2, Failures: 1, Errors: 0\n", "a b", "unknown unknown");
}

TEST(one_failure_among_the_turns_of_a_loop_is_pinned_on_none) {
    expect_outcomes("66%: Checks: 3, Failures: 1, Errors: 0\nt.c:5:F:core:loop:7: Failed\n",
                    "loop loop other", "unknown unknown passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unity_lines_are_read_with_colours_and_parameters),
        cmocka_unit_test(unity_fixtures_name_only_their_failures),
        cmocka_unit_test(silence_is_no_pass_if_check_counts_a_failure_that_it_does_not_name),
        cmocka_unit_test(one_failure_among_the_turns_of_a_loop_is_pinned_on_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
