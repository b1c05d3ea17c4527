/* A worker runs the rest of one test again and again, each time from the same checkpoint. It takes
 * orders from one pipe, and answers each with a report on another. */
#pragma once

#include <stdint.h>

/* plugins/python/_testkin/worker.py has these too. */
typedef struct {
    uint64_t mutant;
    uint64_t most_steps;
    uint64_t may_rewind;
} TkWorkerOrder;

typedef struct {
    uint64_t end; /* 0 if the run never came to tk_worker_finish() */
    uint64_t steps;
    uint64_t was_forked;
    uint64_t signal;
    uint64_t has_orphans;
} TkWorkerReport;

enum {
    TK_WORKER_OUT_OF_STEPS = 1 /* the plugin has the other ends */
};

/* Returns once for each order. The process must have only one thread. */
TkWorkerOrder tk_worker_checkpoint(int orders, int reports);
_Noreturn void tk_worker_finish(uint64_t end, uint64_t steps);
