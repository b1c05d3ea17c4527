/* A test program within a job's command, and the commands that are made from that. */
#pragma once

#include "runners/frameworks/framework.h"

struct TkCaseProgram {
    const TkFramework *framework;
    TkJob *job;              /* a copy */
    guint position;          /* of the program among the command's words */
    GStrv arguments;         /* the user's, without those that say how to report */
    double timeout;          /* for a list */
    GPtrArray *cases;        /* of TkCase, once they are listed */
    GHashTable *by_name;     /* the same */
    GHashTable *by_spelling; /* a GPtrArray of them */
};

/* NULL if the job has no such program. `timeout` is testkin's own, or 0. */
TkCaseProgram *tk_case_program_new(const TkJob *job, double timeout);
void tk_case_program_free(TkCaseProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCaseProgram, tk_case_program_free)

/* Fails if it lists no case. */
gboolean tk_case_program_list(TkCaseProgram *program, GError **error);
/* The listed case that a stored or imported test is; or NULL. */
TkCase *tk_case_program_find(const TkCaseProgram *program, const TkTest *test);

/* A job that runs some cases or, for NULL, those that the user's filters let through. It writes a
 * report unless `report_path` is NULL. */
TkJob *tk_case_program_job(const TkCaseProgram *program, const GPtrArray *chosen,
                           const char *report_path);

/* For the frameworks: runs it with the user's filters and more options, for a list. */
gboolean tk_case_program_ask(const TkCaseProgram *program, const char *const *options,
                             TkProcessResult *result, GError **error);
/* Returns `cases`; but if there are none, frees that and fails with what the program said. */
GPtrArray *tk_case_program_answer(const TkCaseProgram *program, GPtrArray *cases,
                                  const TkProcessResult *result, GError **error);
/* The value that a variable has for the program. The caller frees it. */
char *tk_case_program_variable(const TkCaseProgram *program, const char *name);
/* The cases that a pattern with * and ? matches. */
GPtrArray *tk_case_program_matches(const TkCaseProgram *program, const char *pattern);
