#include "record/runners.h"

#include "suite/error.h"

const TkRunner tk_runners[TK_RUNNER_COUNT] = {
    {"each", "FILE", "Run each NAME<TAB>SHELL COMMAND line of a file", tk_runner_each},
    {"ctest", "DIR", "Run the tests of a CMake build folder", tk_runner_ctest},
    {"gtest", "EXE", "Run each test of a GoogleTest program", tk_runner_gtest},
};

GPtrArray *tk_runner_command(const char *name, const char *const *command, FILE *echo,
                             GError **error) {
    g_autofree char *program = g_find_program_in_path(command[0]);
    if (!program) {
        tk_fail(error, "%s: no such program, or it is not executable", command[0]);
        return NULL;
    }
    g_autofree char *line = g_strjoinv(" ", (char **)command);
    TkJob *job = tk_job_new(name ? name : line, "command", command);
    job->is_anonymous = name == NULL;
    job->echo = echo;
    job->skip_status = TK_USUAL_SKIP_STATUS;
    GPtrArray *jobs = tk_jobs_new();
    g_ptr_array_add(jobs, job);
    return jobs;
}
