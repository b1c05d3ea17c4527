#include "backends/native/mutation/judge.h"

#include "backends/native/framework_output.h"
#include "util/patterns.h"

#include <signal.h>

enum {
    MARKED_PASSED = 1,
    MARKED_SKIPPED = 3,
    SHELLS_SIGNALS = 128, /* a shell adds this to the signal that ended its command */
};

/* A program may end well although its framework has told of a failure. */
static TkOutcome outcome_of(const TkJob *job, const TkWireSubject *subject, const TkStationRun *run,
                            char **message) {
    if (run->report.outcome)
        return run->report.outcome == MARKED_PASSED    ? TK_OUTCOME_PASSED
               : run->report.outcome == MARKED_SKIPPED ? TK_OUTCOME_SKIPPED
                                                       : TK_OUTCOME_FAILED;
    TkOutcome outcome = tk_job_judge(job, &run->process, message);
    if (outcome != TK_OUTCOME_PASSED || subject->role != TK_WIRE_TEST_FUNCTION)
        return outcome;
    g_autoptr(GArray) own = tk_framework_outcomes(
        run->process.output, (const char *[]){subject->name, NULL}, TK_OUTCOME_PASSED, NULL);
    return g_array_index(own, TkRun, 0).outcome;
}

/* What the runtimes of C, C++ and Rust say of a fault that they have found themselves. */
#define FAULTS                                                                                     \
    "^(attempt to \\w+|index out of bounds|(range|byte|slice) .*index|capacity overflow|"          \
    "\\w+\\(\\): (invalid|double|corrupted)|double free|\\*\\*\\* .* detected|terminate called)"

/* A failed assert() aborts too, and a panic ends a program as any failure does. */
static gboolean has_crashed(const TkProcessResult *process) {
    int signal_number = process->status - (process->end == TK_PROCESS_EXITED ? SHELLS_SIGNALS : 0);
    return signal_number == SIGSEGV || signal_number == SIGBUS || signal_number == SIGFPE ||
           signal_number == SIGILL ||
           (process->end == TK_PROCESS_SIGNALLED && signal_number != SIGABRT) ||
           (process->output &&
            tk_matches(FAULTS, process->output->str, G_REGEX_RAW | G_REGEX_MULTILINE));
}

TkMutantStatus tk_judge_run(const TkJob *job, const TkWireSubject *subject, const TkStationRun *run,
                            char **cause) {
    g_autofree char *message = NULL;
    TkOutcome outcome = outcome_of(job, subject, run, &message);
    gboolean has_failed = run->has_hit_bound || tk_outcome_is_failure(outcome);
    if (cause && (run->has_hit_bound || !message))
        *cause = g_strdup(run->has_hit_bound       ? "it takes too much time or memory"
                          : !run->report.has_begun ? "its command does not come to it"
                                                   : tk_outcome_name(outcome));
    else if (cause)
        *cause = g_strndup(message, strcspn(message, "\n"));
    if (!run->report.has_begun)
        return has_failed ? TK_MUTANT_FAILED_SETUP : TK_MUTANT_NOT_RUN;
    if (run->has_hit_bound)
        return TK_MUTANT_KILLED_BY_BOUND;
    if (has_failed)
        return has_crashed(&run->process) ? TK_MUTANT_KILLED_BY_CRASH : TK_MUTANT_KILLED_BY_CHECK;
    if (outcome == TK_OUTCOME_UNKNOWN)
        return TK_MUTANT_UNSTEADY;
    return outcome == TK_OUTCOME_PASSED ? TK_MUTANT_SURVIVED : TK_MUTANT_CHANGED_OUTPUT;
}
