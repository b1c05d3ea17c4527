#include "backends/native/mutation/station.h"

#include "backends/native/mutation/purity.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GLANCE_NANOSECONDS = 5 * 1000 * 1000
};

struct TkStation {
    const TkBenchSetup *setup;
    const TkWireSubject *subject;
    int file;
    TkWireTrial *trial;
    TkCell *cell;
    guint32 asked; /* 0 while there is no server */
    gboolean is_command;
    GString *output;
};

/* Sealed, so that no program can shrink it. */
static gboolean map_trial(TkStation *station, GError **error) {
    station->file = memfd_create("testkin", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = ftruncate(station->file, sizeof *station->trial) == 0 &&
                           fcntl(station->file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0
                       ? mmap(NULL, sizeof *station->trial, PROT_READ | PROT_WRITE, MAP_SHARED,
                              station->file, 0)
                       : MAP_FAILED;
    station->trial = memory == MAP_FAILED ? NULL : memory;
    return station->trial ||
           tk_fail(error, "cannot make memory to share with the tests: %s", g_strerror(errno));
}

TkStation *tk_station_new(const TkBenchSetup *setup, const TkWireSubject *subject, GError **error) {
    TkStation *station = g_new(TkStation, 1);
    *station = (TkStation){setup, subject, .output = g_string_new(NULL)};
    if (map_trial(station, error))
        station->cell = tk_cell_new(setup->sandbox, &setup->job->launch, station->file,
                                    TK_WIRE_VARIABLE, error);
    if (!station->cell)
        g_clear_pointer(&station, tk_station_free);
    return station;
}

void tk_station_free(TkStation *station) {
    g_clear_pointer(&station->cell, tk_cell_free);
    if (station->trial)
        munmap(station->trial, sizeof *station->trial);
    close(station->file);
    g_string_free(station->output, TRUE);
    g_free(station);
}

static void write_order(const TkStation *station, const GArray *patches, TkBounds bounds) {
    TkWireTrial *trial = station->trial;
    trial->magic = TK_WIRE_TRIAL_MAGIC + TK_WIRE_VERSION;
    trial->subject = *station->subject;
    trial->order.steps = bounds.steps;
    trial->order.processor_microseconds = (guint64)(bounds.processor_seconds * G_USEC_PER_SEC);
    trial->order.notes_functions = FALSE;
    trial->order.patch_count = MIN(patches->len, TK_WIRE_MOST_PATCHES);
    for (guint index = 0; index < trial->order.patch_count; index++)
        trial->order.patches[index] = g_array_index(patches, TkWirePatch, index);
}

static void start_command(const TkStation *station, TkBounds bounds, gboolean serves) {
    TkWireTrial *trial = station->trial;
    trial->report = (TkWireReport){.steps_left = G_MAXINT64, .place = TK_WIRE_NO_PLACE};
    trial->server =
        (TkWireServer){.is_wanted = serves, .output_inode = tk_cell_output_inode(station->cell)};
    if (serves)
        tk_purity_write_filter(trial);
    /* Else each child would look up the same symbols again. */
    tk_cell_start(station->cell, bounds.bytes, serves ? "LD_BIND_NOW=1" : NULL);
}

static double seconds_left(const TkStation *station) {
    return (double)(station->setup->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
}

static gboolean check_budget(const TkStation *station, GError **error) {
    return seconds_left(station) > 0 || tk_fail_with(error, TK_ERROR_OUT_OF_TIME, "out of time");
}

static void read_report(const TkStation *station, TkBounds bounds, TkStationRun *run) {
    run->report = station->trial->report;
    run->steps = (gint64)((guint64)bounds.steps - (guint64)run->report.steps_left);
    run->has_hit_bound |=
        run->report.has_hit_bound || run->process.end == TK_PROCESS_TIMED_OUT ||
        (run->process.end == TK_PROCESS_SIGNALLED && run->process.status == SIGPROF);
}

gboolean tk_station_run(TkStation *station, const GArray *patches, TkBounds bounds,
                        TkStationRun *run, GError **error) {
    write_order(station, patches, bounds);
    station->trial->order.notes_functions = patches->len == 0;
    if (patches->len == 0)
        memset(station->trial->has_run, 0, sizeof station->trial->has_run);
    start_command(station, bounds, FALSE);
    gboolean has_ended = tk_cell_wait(station->cell, MIN(bounds.seconds, seconds_left(station)));
    if (!tk_cell_finish(station->cell, error) || (!has_ended && !check_budget(station, error)))
        return FALSE;
    const TkCellRun *own = tk_cell_run(station->cell);
    *run = (TkStationRun){.is_known = TRUE,
                          .is_whole = TRUE,
                          .process = own->process,
                          .has_hit_bound = own->has_hit_bound,
                          .peak_bytes = own->peak_bytes,
                          .has_run = station->trial->has_run};
    read_report(station, bounds, run);
    return TRUE;
}

/* Ends the server if it does not answer. */
static gboolean await_answer(TkStation *station, double seconds) {
    _Atomic guint32 *answered = &station->trial->server.answered;
    gint64 start = g_get_monotonic_time();
    for (guint32 seen = 0; (seen = *answered) != station->asked;) {
        if (syscall(SYS_futex, answered, FUTEX_WAIT, seen,
                    &(struct timespec){0, GLANCE_NANOSECONDS}) == 0 &&
            *answered == station->asked)
            break;
        if (tk_cell_wait(station->cell, 0) || tk_interrupt_signal() || seconds_left(station) <= 0 ||
            (double)(g_get_monotonic_time() - start) > seconds * G_USEC_PER_SEC) {
            station->asked = 0;
            return FALSE;
        }
    }
    return TRUE;
}

static void read_child(const TkStation *station, TkStationRun *run) {
    const TkWireTrial *trial = station->trial;
    int status = trial->server.status;
    gboolean was_killed = WIFSIGNALED(status);
    g_string_truncate(station->output, 0);
    /* The command may have printed before it came to the test. */
    const GString *before = tk_cell_run(station->cell)->process.output;
    if (station->is_command)
        g_string_append_len(station->output, before->str, (gssize)before->len);
    for (guint stream = 0; stream < G_N_ELEMENTS(trial->outputs); stream++) {
        gsize size = MIN(trial->server.output_sizes[stream], TK_WIRE_LONGEST_OUTPUT);
        g_string_append_len(station->output, trial->outputs[stream], (gssize)size);
        run->output_hash =
            tk_hash_bytes(tk_hash_join(run->output_hash, size), trial->outputs[stream], size);
    }
    run->is_known = status != -1 && !(was_killed && WTERMSIG(status) == SIGSYS);
    run->is_whole = station->is_command;
    run->process.end = was_killed ? TK_PROCESS_SIGNALLED : TK_PROCESS_EXITED;
    run->process.status = was_killed ? WTERMSIG(status) : WEXITSTATUS(status);
    run->process.output = station->output;
    /* The filter lets no child send that, so it is the sandbox's. */
    run->has_hit_bound = was_killed && WTERMSIG(status) == SIGKILL;
}

static gboolean end_server(const TkStation *station, GError **error) {
    return tk_cell_finish(station->cell, error) && check_budget(station, error);
}

gboolean tk_station_fork(TkStation *station, const GArray *patches, TkBounds bounds, TkBounds start,
                         TkStationRun *run, GError **error) {
    TkWireServer *server = &station->trial->server;
    *run = (TkStationRun){0};
    write_order(station, patches, bounds);
    if (station->asked == 0) {
        start_command(station, start, TRUE);
        station->asked = 1;
        if (!await_answer(station, start.seconds))
            return end_server(station, error);
        station->is_command = server->is_command != 0;
        tk_cell_wait(station->cell, 0);
    }
    gint64 began = g_get_monotonic_time();
    server->asked = ++station->asked;
    syscall(SYS_futex, &server->asked, FUTEX_WAKE, 1);
    if (!await_answer(station, bounds.seconds))
        return end_server(station, error);
    run->process.seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    read_child(station, run);
    read_report(station, bounds, run);
    return !tk_interrupt_signal() || tk_fail_interrupted(error);
}
