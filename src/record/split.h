/* Tells apart the tests of one run of a job. */
#pragma once

#include "record/catalog.h"
#include "record/channel.h"
#include "record/job.h"

typedef struct {
    const TkJob *job;
    const TkProcessResult *result;
    TkChannel *channel;
    TkCatalog *catalog;
    gboolean is_light;
} TkFinishedRun;

typedef struct {
    GPtrArray *tests; /* of TkTest, with distinct names and one run each */
    gboolean has_boundaries;
    gboolean has_code_outside_tests;
    /* Why the command failed, if none of its tests is to blame. */
    char *unexplained_failure;
} TkSplit;

/* Where no test marked its boundaries, the job is one test. */
TkSplit tk_split(const TkFinishedRun *run);
/* Adds the run to a test that is the whole of its job. */
void tk_split_judge_whole(const TkJob *job, const TkProcessResult *result, TkTest *test);
void tk_split_clear(TkSplit *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkSplit, tk_split_clear)
