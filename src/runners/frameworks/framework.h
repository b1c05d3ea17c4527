/* C++ frameworks whose programs can list their cases, and run any of them. A program is known by
 * what it was linked with, so it may have been typed, or listed by another runner.
 *
 * Each framework is one file here. It only spells options and reads reports. */
#pragma once

#include "exec/job.h"
#include "exec/selection.h"

typedef struct TkCaseProgram TkCaseProgram;
typedef struct TkCaseReport TkCaseReport;

/* As a list or a report has it. */
typedef struct {
    char *spelling; /* the framework's, which others may share */
    char *name;     /* in a program's list: distinct */
    char *file;     /* as the compiler was given it; or "" */
    guint line;
    GPtrArray *tags;
    gboolean is_disabled;
    guint expected_errors;
    /* From a report. */
    TkOutcome outcome; /* unknown if it did not end */
    double seconds;
    GString *message;
} TkCase;

GPtrArray *tk_cases_new(void);
/* The list owns the result. */
TkCase *tk_cases_add(GPtrArray *cases, const char *spelling, const char *file, const char *line);

/* What the elements of an XML file mean. See runners/frameworks/report.h. */
typedef struct {
    void (*start)(TkCaseReport *report, const char *element, const char **attributes);
    void (*end)(TkCaseReport *report, const char *element); /* or NULL */
} TkCaseReportSyntax;

typedef struct TkFramework {
    const TkRunner *runner;
    /* A program of this framework holds one of these texts. It ends in NULL. */
    const char *const *marks;
    /* The user's options and variables that say how to report, which testkin's own replace. */
    TkOptionWords reporting;
    const char *const *reporting_variables;
    int skip_status;           /* of a run that skipped all its cases; or 0 */
    gboolean has_dependencies; /* it runs the cases that a chosen one depends on */

    /* The cases that the user's filters let through. `path` is free for a file. */
    GPtrArray *(*list)(const TkCaseProgram *program, const char *path, GError **error);
    /* A copy of a program's arguments without those that choose cases. */
    GStrv (*without_filters)(const char *const *arguments);
    /* The options that run some of a program's cases, and as few others as can be. */
    GStrv (*choose)(const TkCaseProgram *program, const GPtrArray *chosen);
    GStrv (*ask_for_report)(const char *path);
    TkCaseReportSyntax report;
} TkFramework;

/* It ends in NULL. */
extern const TkFramework *const tk_frameworks[];

/* What every framework's TkRunner has. */
gboolean tk_cases_run(const TkAttempt *attempt, TkJobResult *result, GError **error);
extern const TkSubsets tk_case_subsets;
#define TK_FRAMEWORK_RUNNER .is_framework = TRUE, .run = tk_cases_run, .subsets = &tk_case_subsets
