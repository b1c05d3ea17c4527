/* A run is rewound if it can be (see rewind.h), and else made in a child. The loop that takes the
 * orders has a stack of its own, so that it outlives each run. */
#include "backends/python/extension/worker.h"

#include "backends/python/extension/rewind.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    STACK_SIZE = 1 << 18,
    DESCRIPTORS_KEPT = 256,
    FIRST_KEPT = 3,
    ROOM_BELOW_FRAME = 1024,
    CREDIT_OF_A_REWIND = 2,
};

typedef struct {
    ucontext_t run;
    ucontext_t loop;
    int orders;
    int reports;
    TkWorkerOrder order;
    TkWorkerReport *report; /* shared with children */
    char *lowest_frame;
    bool has_tried_snapshot;
    bool has_snapshot;
    bool has_given_up;
    int credit; /* of runs that may still be given up */
    bool is_child;
    /* A child shares the positions in its parent's open files. */
    off_t positions[DESCRIPTORS_KEPT];
    char stack[STACK_SIZE];
} Worker;

static Worker *worker;

static void give_up(void) {
    worker->has_given_up = true;
    setcontext(&worker->loop);
}

/* A snapshot splits the memory into thousands of mappings, which slow a fork down. So it goes when
 * most runs need one anyway. */
static bool run_in_place(void) {
    if (!worker->has_tried_snapshot)
        worker->has_snapshot = tk_rewind_snapshot(worker->lowest_frame, worker, give_up);
    worker->has_tried_snapshot = true;
    if (!worker->has_snapshot)
        return false;
    worker->has_given_up = false;
    swapcontext(&worker->loop, &worker->run);
    tk_rewind();
    worker->credit += worker->has_given_up ? -1 : CREDIT_OF_A_REWIND;
    if (worker->credit < -1) {
        tk_rewind_release();
        worker->has_snapshot = false;
    }
    return !worker->has_given_up;
}

static void run_in_child(void) {
    *worker->report = (TkWorkerReport){.was_forked = true};
    pid_t child = fork();
    if (child == 0) {
        worker->is_child = true;
        if (worker->has_snapshot)
            tk_rewind_release();
        close(worker->orders);
        close(worker->reports);
        setcontext(&worker->run);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        _exit(EXIT_FAILURE);
    worker->report->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    while ((child = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    worker->report->has_orphans = child == 0;
    for (int file = FIRST_KEPT; file < DESCRIPTORS_KEPT; file++) {
        if (worker->positions[file] >= 0)
            lseek(file, worker->positions[file], SEEK_SET);
    }
}

static void serve(void) {
    while (TEMP_FAILURE_RETRY(read(worker->orders, &worker->order, sizeof worker->order)) ==
           sizeof worker->order) {
        *worker->report = (TkWorkerReport){0};
        if (!worker->order.may_rewind || !run_in_place())
            run_in_child();
        if (write(worker->reports, worker->report, sizeof *worker->report) < 0)
            break;
    }
    _exit(EXIT_SUCCESS);
}

TkWorkerOrder tk_worker_checkpoint(int orders, int reports) {
    worker = tk_rewind_map_apart(sizeof *worker);
    void *report = mmap(NULL, sizeof(TkWorkerReport), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!worker || report == MAP_FAILED)
        _exit(EXIT_FAILURE);
    worker->orders = orders;
    worker->reports = reports;
    worker->report = report;
    worker->lowest_frame = (char *)__builtin_frame_address(0) - ROOM_BELOW_FRAME;
    for (int file = FIRST_KEPT; file < DESCRIPTORS_KEPT; file++)
        worker->positions[file] = lseek(file, 0, SEEK_CUR);
    /* A plugin's time-out for one test must not end the worker. */
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    getcontext(&worker->loop);
    worker->loop.uc_stack = (stack_t){.ss_sp = worker->stack, .ss_size = sizeof worker->stack};
    makecontext(&worker->loop, serve, 0);
    swapcontext(&worker->run, &worker->loop);
    if (!worker->is_child)
        tk_rewind_watch(true);
    return worker->order;
}

/* A child of the test may be the first to come here. */
void tk_worker_finish(uint64_t end, uint64_t steps) {
    if (worker && worker->report->end == 0) {
        worker->report->end = end;
        worker->report->steps = steps;
    }
    if (worker && !worker->is_child) {
        tk_rewind_watch(false);
        setcontext(&worker->loop);
    }
    _exit(EXIT_SUCCESS);
}
