/* A runner knows how tests are named, listed and chosen: ctest, Maven, pytest. How their code is
 * observed is a back end's business (backends/backend.h), since ctest may run any kind of program.
 *
 * Each runner is one file or folder here, and one row in runners.c. This header is all that the
 * rest of testkin sees of them. Any operation may be left NULL. */
#pragma once

#include "suite/suite.h"

typedef struct TkAttempt TkAttempt;
typedef struct TkBackend TkBackend;
typedef struct TkCheck TkCheck;
typedef struct TkJob TkJob;
typedef struct TkJobResult TkJobResult;
typedef struct TkRemoval TkRemoval;
typedef struct TkSelection TkSelection;

typedef struct {
    const char *path;
    const char *const *command; /* as TkLaunch.listed_by; NULL for the runner's plain one */
    gboolean may_build;
} TkListingRequest;

/* For a runner that lists a suite from a file or folder. `record` and `run` then take --NAME. */
typedef struct {
    const char *argument;
    const char *help;
    /* Its jobs (TkJob), with distinct names. */
    GPtrArray *(*list)(const TkListingRequest *request, GError **error);
    /* For a command that the runner recognises: sets the path that it works on, and returns the
     * command that does the same from there. */
    GStrv (*read_command)(const char *const *command, char **path, GError **error);
    /* That command as it is stored: without the options that choose tests for one run only. */
    GStrv (*lasting_part)(const char *const *command);
    gboolean gives_folders;   /* that the jobs run in; else that is wherever they were recorded */
    gboolean may_be_stream;   /* and so be gone, when the stored commands must do */
    gboolean has_users_names; /* so each job is one test, whatever its program holds */
} TkListingOption;

/* How a job that holds many tests runs only some. A selector is the runner's word for the least
 * that it can run. Every string that is returned is the caller's to free. */
typedef struct {
    /* NULL if every job can. */
    gboolean (*applies)(const TkJob *job);
    /* What users should know of it; or NULL. */
    const char *caveat;
    gboolean takes_any_number; /* of selectors: they do not go into its command */
    /* Returns the state that the others take. Adds the selectors of any tests that the runner has
     * and `suite` lacks to `unknown`. */
    gpointer (*open)(const TkJob *job, const TkSuite *suite, GPtrArray *unknown, GError **error);
    /* NULL if the runner cannot run that test. */
    char *(*selector_of)(gpointer state, const TkTest *test);
    /* A wider one, for a test that its selector has missed. It is of no use if the result that is
     * named `setup` came in the test's place. */
    char *(*fallback_of)(gpointer state, const TkTest *test, char **setup);
    TkJob *(*job_for)(gpointer state, const char *const *selectors, GError **error);
    /* For a runner that cannot list its tests: a job that runs all but those of `suite`. */
    TkJob *(*job_for_others)(gpointer state, const TkSuite *suite, GError **error);
    /* For a runner whose tests are run on mutants by a command of their own: see TkTest.case_name.
     */
    TkJob *(*job_alone)(gpointer state, const TkTest *test, GError **error);
    GDestroyNotify close;
} TkSubsets;

typedef struct TkRunner {
    const char *name; /* in the store, and for --for */
    /* The one that can observe its tests. If this is NULL they may be any programs, and every back
     * end that can watch those does. */
    const TkBackend *backend;

    /* Recognising a command. */
    const char *program; /* a regular expression for its name */
    /* Where the command's first word does not settle it. */
    gboolean (*recognises)(const char *const *command);
    /* The words that choose no tests. Recording a suite again retires the tests that are gone, so
     * they must not make it another suite. */
    TkOptionWords idle_words;
    /* It is linked into a program, and known by that, whichever runner lists the command. */
    gboolean is_framework;
    /* The variables by which such a program chooses its tests. It ends in NULL. */
    const char *const *variables;
    /* A variable that holds more of its options, and a regular expression for those that choose
     * tests. */
    const char *filter_variable;
    const char *filter_options;
    /* It installs the project somewhere, and only then starts another runner, as tox does. Tests
     * are run on mutants by that inner command. */
    gboolean makes_environments;

    /* Listing. Without these, a command is one job. */
    const TkListingOption *listing;
    GPtrArray *(*list_command)(const TkLaunch *launch, GError **error);

    /* Running a job and reading its outcomes. By default the command is observed as it stands,
     * and judged by the job's rules. See record/attempt.h. */
    gboolean (*run)(const TkAttempt *attempt, TkJobResult *result, GError **error);
    /* For a runner whose tests do not inherit its environment: makes `value` the first word of a
     * variable of theirs. `folder` lasts until the command has run. */
    gboolean (*pass_variable)(TkLaunch *launch, const char *name, const char *value,
                              const char *folder, GError **error);
    const TkSubsets *subsets;
    /* Whether a command, of any runner's, names one test of this one's and so runs no new one. */
    gboolean (*runs_one_test)(const TkLaunch *launch);

    /* How its JUnit reports name tests. */
    const char *file_separator; /* in a test's name, what stands there as a dot */
    gboolean reports_parents;   /* a/b comes with a case for a, which is no test of its own */

    /* For --for. See exec/selection.h. */
    gboolean (*write_selection)(TkSelection *selection, GError **error);
    /* Where that cannot part some tests: a text that they share, which the caller frees; or NULL.
     */
    char *(*unit_of)(const TkTest *test);
    gboolean selects_from_listing; /* for that, it runs what the store says lists the tests */
    /* For a patch: cuts what lists a test's job, or objects. See patch/removal.h. */
    const char *(*unregister)(TkRemoval *removal, const TkTest *test);
    const TkCheck *checks; /* for `doctor` */
} TkRunner;

/* Whether it lists a command's tests, or has them observed in its own way. */
static inline gboolean tk_runner_takes_over(const TkRunner *runner) {
    return runner->backend || runner->listing || runner->list_command || runner->is_framework;
}

/* It ends in NULL. */
extern const TkRunner *const tk_runners[];

/* These give NULL if there is none. */
const TkRunner *tk_runner_named(const char *name);
const TkRunner *tk_runner_recognising(const char *const *command);
/* The one that runs a job, or ran a test. */
const TkRunner *tk_runner_of(const TkLaunch *launch);

/* The framework that a command's program is built with. */
const TkRunner *tk_framework_of(const TkLaunch *launch);

/* Whether a test that is added to its program can be run without this one. */
gboolean tk_launch_runs_one_test(const TkLaunch *launch);
/* For NAME=VALUE: whether it is among some runner's `variables`. */
gboolean tk_is_filter_setting(const char *setting);

/* For a command that no runner lists: as it was typed, and made from one with {} for a name. */
#define TK_PLAIN_COMMAND "command"
#define TK_TEMPLATE_COMMAND "template"

/* A command that was recorded with --name is a suite of its own, whose name starts so. */
#define TK_NAMED_SUITE "name "
gboolean tk_test_is_named_command(const TkTest *test);
