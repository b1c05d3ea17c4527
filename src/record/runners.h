/* The ways to list a suite. Each returns its jobs (TkJob), with distinct names, or NULL. */
#pragma once

#include "record/job.h"

typedef struct {
    const char *name; /* and its option */
    const char *argument;
    const char *help;
    GPtrArray *(*list)(const char *path, GError **error);
} TkRunner;

enum {
    TK_RUNNER_COUNT = 3
};
extern const TkRunner tk_runners[TK_RUNNER_COUNT];

GPtrArray *tk_runner_each(const char *path, GError **error);
GPtrArray *tk_runner_ctest(const char *folder, GError **error);
GPtrArray *tk_runner_gtest(const char *program, GError **error);

/* One command as it was typed. `name` may be NULL. */
GPtrArray *tk_runner_command(const char *name, const char *const *command, FILE *echo,
                             GError **error);

/* The build folder of a ctest command; NULL if it is another command. */
const char *tk_ctest_folder(const char *const *command);
/* The tests that such a command chooses, each as a job. */
GPtrArray *tk_runner_ctest_command(GStrv command, GError **error);
