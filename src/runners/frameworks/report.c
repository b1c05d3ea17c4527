#include "runners/frameworks/report.h"

#include "formats/xml.h"
#include "runners/frameworks/program.h"
#include "util/strings.h"

#include <math.h>

enum {
    LONGEST_TEXT = 4096
};

static void start_element(gpointer data, G_GNUC_UNUSED guint depth, const char *name,
                          const char **attributes, G_GNUC_UNUSED GError **error) {
    TkCaseReport *report = data;
    report->depth++;
    g_string_truncate(report->text, 0);
    report->syntax->start(report, name, attributes);
}

static void end_element(gpointer data, const char *name) {
    TkCaseReport *report = data;
    if (report->syntax->end)
        report->syntax->end(report, name);
    if (report->depth-- == report->message_depth)
        report->message_depth = 0;
}

/* A failure takes one line, whatever the layout of its XML. */
static void add_text(gpointer data, const char *text, int length) {
    TkCaseReport *report = data;
    if (report->text->len < LONGEST_TEXT)
        g_string_append_len(report->text, text, length);
    GString *message = report->message_depth ? report->latest->message : NULL;
    for (int index = 0; message && index < length && message->len < LONGEST_TEXT; index++) {
        if (!g_ascii_isspace(text[index]))
            g_string_append_c(message, text[index]);
        else if (message->len > 0 && !g_ascii_isspace(message->str[message->len - 1]))
            g_string_append_c(message, ' ');
    }
}

TkCaseReport *tk_case_report_read(const char *path, const TkCaseReportSyntax *syntax,
                                  const TkCaseProgram *program) {
    TkCaseReport *report = g_new(TkCaseReport, 1);
    *report = (TkCaseReport){program, tk_cases_new(), .syntax = syntax, .text = g_string_new(NULL),
                             .suites = tk_strings_new()};
    g_autoptr(GError) cause = NULL;
    report->is_whole = tk_xml_read(
        path, &(TkXmlHandlers){start_element, end_element, add_text, TRUE}, report, &cause);
    return report;
}

void tk_case_report_free(TkCaseReport *report) {
    g_ptr_array_unref(report->cases);
    g_string_free(report->text, TRUE);
    g_ptr_array_unref(report->suites);
    g_free(report);
}

TkCase *tk_case_report_add_case(TkCaseReport *report, const char *spelling, const char *file,
                                const char *line) {
    report->errors = 0;
    report->latest = tk_cases_add(report->cases, spelling, file, line);
    return report->latest;
}

void tk_case_report_add_failure(TkCaseReport *report, const char *file, const char *line) {
    if (!report->latest)
        return;
    GString *message = report->latest->message;
    report->errors++;
    report->message_depth = report->depth;
    if (message->len > 0 && message->len < LONGEST_TEXT)
        g_string_append_c(message, '\n');
    if (*file && !g_str_equal(line, "0") && message->len < LONGEST_TEXT)
        g_string_append_printf(message, "%s:%s: ", file, line);
}

void tk_case_report_join_expression(TkCaseReport *report, const char *element) {
    if (report->message_depth && g_str_equal(element, "Original"))
        g_string_append(report->latest->message, "gives ");
}

void tk_case_report_end_case(const TkCaseReport *report, TkOutcome outcome, const char *seconds) {
    TkCase *own = report->latest;
    if (!own)
        return;
    if (own->outcome != TK_OUTCOME_CRASHED)
        own->outcome = outcome;
    double time = *seconds ? g_ascii_strtod(seconds, NULL) : NAN;
    if (isfinite(time) && time >= 0)
        own->seconds = time;
}

GPtrArray *tk_case_report_ask_for_list(const TkCaseProgram *program, const char *const *options,
                                       const char *path, const TkCaseReportSyntax *syntax,
                                       GError **error) {
    g_auto(TkProcessResult) result = {0};
    if (!tk_case_program_ask(program, options, &result, error))
        return NULL;
    g_autoptr(TkCaseReport) report = tk_case_report_read(path, syntax, NULL);
    return tk_case_program_answer(
        program, report->is_whole ? g_ptr_array_ref(report->cases) : tk_cases_new(), &result,
        error);
}
