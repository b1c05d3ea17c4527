/* The targets for what runners and frameworks of C and C++ write. */
#include "exec/tap.h"
#include "fuzz/targets.h"
#include "runners/automake/automake.h"
#include "runners/frameworks/boost.h"
#include "runners/frameworks/report.h"

void fuzz_automake_note(const FuzzInput *input) {
    g_autoptr(TkJob) job =
        tk_automake_read_note(input->text, input->size, "/top", (const char *[]){"make", NULL});
    g_assert_true(!job || job->launch.command[0]);
}

void fuzz_case_report(const FuzzInput *input) {
    for (const TkFramework *const *framework = tk_frameworks; *framework; framework++) {
        g_autoptr(TkCaseReport) report =
            tk_case_report_read(input->path, &(*framework)->report, NULL);
        for (guint index = 0; index < report->cases->len; index++)
            g_assert_false(((const TkCase *)report->cases->pdata[index])->seconds < 0);
    }
    g_ptr_array_unref(tk_boost_read_tree(input->text, (const char *[]){"a/*", "!@b", "", NULL}));
}

void fuzz_tap(const FuzzInput *input) {
    g_autofree char *cause = NULL;
    TkOutcome outcome = tk_tap_judge(input->text, &cause);
    g_assert_true(tk_outcome_is_failure(outcome) == (cause != NULL));
    g_assert_true(!cause || g_utf8_validate(cause, -1, NULL));
}
