#include "formats/junit_xml.h"

#include "formats/escape.h"

#include <math.h>
#include <string.h>

static const char *element_of(TkOutcome outcome) {
    if (outcome == TK_OUTCOME_PASSED || outcome == TK_OUTCOME_SKIPPED)
        return outcome == TK_OUTCOME_PASSED ? NULL : "skipped";
    return outcome == TK_OUTCOME_FAILED ? "failure" : "error";
}

static void append_result(GString *xml, const TkRun *run) {
    const char *element = element_of(run->outcome);
    const char *message =
        run->message && *run->message ? run->message : tk_outcome_name(run->outcome);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    g_string_append_printf(xml, "      <%s message=\"", element);
    tk_escape_append_xml(xml, lines[0]);
    g_string_append(xml, "\">");
    for (GStrv line = lines; *line; line++) {
        tk_escape_append_xml(xml, g_strdelimit(*line, "\t\r", ' '));
        g_string_append(xml, line[1] ? "\n" : "");
    }
    g_string_append_printf(xml, "</%s>\n", element);
}

char *tk_junit_xml(const GPtrArray *tests) {
    g_autoptr(GString) cases = g_string_new(NULL);
    guint outcomes[TK_OUTCOME_COUNT] = {0};
    double total = 0;
    for (guint index = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        const TkRun *run = tk_test_latest_run(test);
        double seconds = isnan(run->seconds) ? 0 : run->seconds;
        outcomes[run->outcome]++;
        total += seconds;
        g_string_append(cases, "    <testcase classname=\"testkin\" name=\"");
        tk_escape_append_xml(cases, test->name);
        g_string_append_printf(cases, "\" time=\"%.3f\"%s>\n", seconds,
                               element_of(run->outcome) ? "" : "/");
        if (!element_of(run->outcome))
            continue;
        append_result(cases, run);
        g_string_append(cases, "    </testcase>\n");
    }
    guint errors = tests->len - outcomes[TK_OUTCOME_PASSED] - outcomes[TK_OUTCOME_FAILED] -
                   outcomes[TK_OUTCOME_SKIPPED];
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"testkin\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n%s  </testsuite>\n"
                           "</testsuites>\n",
                           tests->len, outcomes[TK_OUTCOME_FAILED], errors,
                           outcomes[TK_OUTCOME_SKIPPED], total, cases->str);
}
