/* The XML in which a framework lists its cases, or tells how they ended. */
#pragma once

#include "runners/frameworks/framework.h"

struct TkCaseReport {
    const TkCaseProgram *program; /* or NULL */
    GPtrArray *cases;             /* of TkCase, in order */
    gboolean is_whole;            /* else it is missing, or the program did not live to end it */

    /* While it is read. */
    const TkCaseReportSyntax *syntax;
    TkCase *latest;    /* or NULL */
    GString *text;     /* of the element that is ending, if that holds no other */
    GPtrArray *suites; /* the names of those that are open, for a syntax that keeps them */
    guint errors;      /* of the latest case */
    guint depth;
    guint message_depth; /* of the element whose text goes into the message; or 0 */
};

/* As much as can be read. */
TkCaseReport *tk_case_report_read(const char *path, const TkCaseReportSyntax *syntax,
                                  const TkCaseProgram *program);
void tk_case_report_free(TkCaseReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCaseReport, tk_case_report_free)

/* For a syntax. */
TkCase *tk_case_report_add_case(TkCaseReport *report, const char *spelling, const char *file,
                                const char *line);
/* The element that is starting tells of a failure of the latest case, at a place that may be "". */
void tk_case_report_add_failure(TkCaseReport *report, const char *file, const char *line);
/* An `end` for failures that have an expression as it was written, and then with its values. */
void tk_case_report_join_expression(TkCaseReport *report, const char *element);
/* The latest case has ended. One that has crashed stays so. `seconds` may be "". */
void tk_case_report_end_case(const TkCaseReport *report, TkOutcome outcome, const char *seconds);

/* For a list: runs a program with options that make it write one at `path`. */
GPtrArray *tk_case_report_ask_for_list(const TkCaseProgram *program, const char *const *options,
                                       const char *path, const TkCaseReportSyntax *syntax,
                                       GError **error);
