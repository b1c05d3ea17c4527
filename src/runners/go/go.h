/* A `go test` command. Each test runs in a process of its own, and is named
 * IMPORT/PATH:TestName/subtest. */
#pragma once

#include "exec/selection.h"
#include "record/attempt.h"

#define TK_GO "go"

/* See TkRunner. The first builds the packages, and gives a job for each test function. */
GPtrArray *tk_go_list(const TkLaunch *launch, GError **error);
gboolean tk_go_run(const TkAttempt *attempt, TkJobResult *result, GError **error);
gboolean tk_go_write_selection(TkSelection *selection, GError **error);
