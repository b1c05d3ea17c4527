#include "cli/record_report.h"

#include "cli/messages.h"
#include "cli/progress.h"
#include "formats/escape.h"
#include "util/output.h"
#include "util/strings.h"

#include <stdio.h>

enum {
    GAPS_SHOWN = 8,
};

/* A message is its cause, and then the end of the output. */
static void tell_failure(const char *name, const char *outcome, const char *message,
                         gboolean shows_output) {
    message = message ? message : "";
    int length = (int)strcspn(message, "\n");
    tk_notice("%s: %s%s%.*s", name, outcome, *message ? ": " : "", length, message);
    g_auto(GStrv) excerpt = tk_output_excerpt(shows_output ? message + length : "");
    for (GStrv own = excerpt; *own; own++) {
        g_autofree char *line = tk_escape_controls(*own);
        fprintf(stderr, "    %s\n", line);
    }
}

void tk_record_report_failure(const TkTest *test, gboolean shows_output) {
    for (guint number = 0; number < test->runs->len; number++) {
        const TkRun *run = &g_array_index(test->runs, TkRun, number);
        if (tk_outcome_is_failure(run->outcome)) {
            tell_failure(test->name, tk_outcome_name(run->outcome), run->message, shows_output);
            return;
        }
    }
}

void tk_record_report_job(const TkJob *job, const GPtrArray *tests, const char *failure,
                          const TkRecordSummary *summary) {
    tk_progress_clear();
    for (guint index = 0; index < tests->len; index++)
        tk_record_report_failure(tests->pdata[index], !job->echo);
    if (failure)
        tell_failure(job->name, "failed, without saying in which test", failure, !job->echo);
    tk_progress_show(summary->jobs_done, summary->job_count);
}

static void tell_files(const char *heading, GStrv files) {
    tk_notice_list(heading, files, g_strv_length(files));
}

static void tell_gaps(const GPtrArray *gaps) {
    for (guint index = 0; index < MIN(gaps->len, GAPS_SHOWN); index++) {
        const TkGap *gap = gaps->pdata[index];
        tk_notice_list(gap->what, (char **)gap->subjects->pdata, gap->subjects->len);
    }
    if (gaps->len > GAPS_SHOWN)
        tk_notice("and %u more such gaps", gaps->len - GAPS_SHOWN);
}

static void tell_count(guint count, const char *what) {
    if (count > 0)
        tk_notice("%u test%s %s", count, tk_plural(count), what);
}

void tk_record_report_summary(const TkRecordSummary *summary, const char *store_path) {
    g_autoptr(GString) outcomes = g_string_new(NULL);
    for (TkOutcome outcome = 0; outcome < TK_OUTCOME_COUNT; outcome++) {
        if (summary->outcomes[outcome] > 0)
            g_string_append_printf(outcomes, "%s%u %s", outcomes->len > 0 ? ", " : ": ",
                                   summary->outcomes[outcome], tk_outcome_name(outcome));
    }
    if (summary->failed_commands > 0)
        g_string_append_printf(outcomes, "; %u command%s failed outside any test",
                               summary->failed_commands, tk_plural(summary->failed_commands));
    if (summary->jobs_resumed > 0)
        g_string_append_printf(outcomes, " (%u recorded before the resume)", summary->jobs_resumed);
    tk_notice("recorded %u test%s in %s%s", summary->test_count, tk_plural(summary->test_count),
              store_path, outcomes->str);
    tell_files("features come from", summary->files[TK_SOURCE_RECORDED]);
    tell_files("left out as test code (--include overrides)", summary->files[TK_SOURCE_TEST_CODE]);
    tell_files("left out as asked", summary->files[TK_SOURCE_EXCLUDED]);
    tell_gaps(summary->gaps);
    if (summary->is_one_test)
        tk_notice(
            "the whole command is one test, as no runner or framework was recognised in it. If it "
            "is a suite, name its test functions with --test-function or list its commands with "
            "--each; if it is one test, give it a --name");
    tell_count(summary->flaky, "failed on some runs only");
    tell_count(summary->varying, "differed between runs; those features are masked");
    tell_count(summary->partial, "left a partial profile; \"testkin tests\" says why");
    tell_count(summary->empty, "passed without running any recorded code");
    tell_count(summary->retired,
               "of an earlier recording did not appear, and will no longer be used");
    tell_count(summary->unconfirmed,
               "of an earlier recording did not appear but may still be there, "
               "and will be kept unjudged; \"testkin forget\" retires any that is gone");
    if (summary->has_code_outside_tests)
        tk_notice("some code ran between tests, and is charged to none (a test function that was "
                  "inlined is not seen: -fno-inline prevents that)");
    if (summary->has_optimised_code)
        tk_notice("the code is optimised, so tests of different source branches may look alike%s: "
                  "a build with -O0 gives safer verdicts",
                  summary->has_inlined_code ? ", and what was inlined into a test matches no other"
                                            : "");
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(summary->longer_names), (GCompareFunc)g_strcmp0);
    if (names)
        tk_notice(
            "tests that have the name of another suite's test, and so are stored as in \"%s\": "
            "%u; if the two suites are one, name it with --suite",
            (const char *)names->data, g_list_length(names));
}
