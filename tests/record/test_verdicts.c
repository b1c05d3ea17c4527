/* cmocka and Check are tested for real in the system tests. Debian has no package of Unity. */
#include "record/verdicts.h"
#include "support/check.h"

#include <string.h>

static TkOutcome outcome_in(const char *text, const char *name) {
    g_autoptr(GString) output = g_string_new(text);
    g_autoptr(TkVerdicts) verdicts = tk_verdicts_read(output);
    const char *message = NULL;
    TkOutcome outcome = tk_verdicts_find(verdicts, name, &message);
    assert_int_equal(message && strstr(message, name), tk_outcome_is_failure(outcome));
    return outcome;
}

TEST(unity_lines_are_read_with_colours_and_parameters) {
    const char *output = "t.c:9:test_a:PASS\n"
                         "t.c:14:test_b:\033[41mFAIL\033[00m: Expected 1 Was 2\n"
                         "t.c:20:test_c:IGNORE\n"
                         "t.c:25:test_d(1, 2):FAIL\n"
                         "t.c:25:test_d(3, 4):PASS\n";
    assert_int_equal(outcome_in(output, "test_a"), TK_OUTCOME_PASSED);
    assert_int_equal(outcome_in(output, "test_b"), TK_OUTCOME_FAILED);
    assert_int_equal(outcome_in(output, "test_c"), TK_OUTCOME_SKIPPED);
    assert_int_equal(outcome_in(output, "test_d"), TK_OUTCOME_FAILED);
    assert_int_equal(outcome_in(output, "test_e"), TK_OUTCOME_UNKNOWN);
}

TEST(silence_is_no_pass_if_check_counts_a_failure_that_it_does_not_name) {
    assert_int_equal(outcome_in("50%: Checks: 2, Failures: 1, Errors: 0\n", "test_a"),
                     TK_OUTCOME_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unity_lines_are_read_with_colours_and_parameters),
        cmocka_unit_test(silence_is_no_pass_if_check_counts_a_failure_that_it_does_not_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
