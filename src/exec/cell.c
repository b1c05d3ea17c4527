#include "exec/cell.h"

#include "util/error.h"
#include "util/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    KEPT_OUTPUT = 8 << 20,
};

struct TkCell {
    GPid process;
    int socket;
    int output;
    gboolean is_running;
    gboolean is_gone;
    gint64 start;
    TkCellRun run;
};

TkCell *tk_cell_new(const TkSandbox *sandbox, const TkLaunch *launch, int shared,
                    const char *variable, GError **error) {
    g_auto(GStrv) command =
        tk_sandbox_command(sandbox, variable, (const char **)launch->command, error);
    int output[2] = {-1, -1};
    int sockets[2] = {-1, -1};
    if (!command || !g_unix_open_pipe(output, FD_CLOEXEC, error))
        return NULL;
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    TkProcessSetup setup = {
        .launch = &(TkLaunch){.command = command, launch->folder, launch->environment},
        .input = sockets[1],
        .output = output[1],
        .errors = output[1],
        .extra = shared,
        .extra_number = TK_SANDBOX_SHARED};
    TkCell *cell = g_new(TkCell, 1);
    *cell = (TkCell){
        .socket = sockets[0], .output = output[0], .run.process.output = g_string_new(NULL)};
    gboolean has_started = tk_process_start(&setup, &cell->process, error);
    close(sockets[1]);
    close(output[1]);
    if (!has_started)
        g_clear_pointer(&cell, tk_cell_free);
    return cell;
}

/* The sandbox ends once its socket does, and takes a run with it. */
void tk_cell_free(TkCell *cell) {
    close(cell->socket);
    if (cell->process > 0)
        TEMP_FAILURE_RETRY(waitpid(cell->process, NULL, 0));
    close(cell->output);
    tk_process_result_clear(&cell->run.process);
    g_free(cell);
}

guint64 tk_cell_output_inode(const TkCell *cell) {
    struct stat status = {0};
    fstat(cell->output, &status);
    return status.st_ino;
}

static void send_order(const TkCell *cell, const TkSandboxOrder *order) {
    TEMP_FAILURE_RETRY(send(cell->socket, order, sizeof *order, MSG_NOSIGNAL));
}

void tk_cell_start(TkCell *cell, guint64 most_bytes, const char *variable) {
    TkSandboxOrder order = {most_bytes};
    g_strlcpy(order.variable, variable ? variable : "", sizeof order.variable);
    cell->run = (TkCellRun){.process.output = g_string_truncate(cell->run.process.output, 0)};
    cell->start = g_get_monotonic_time();
    cell->is_running = TRUE;
    send_order(cell, &order);
}

/* Returns whether there may be more. */
static gboolean read_output(TkCell *cell) {
    char chunk[CHUNK_SIZE];
    GString *text = cell->run.process.output;
    gssize size = read(cell->output, chunk, sizeof chunk);
    if (text->len > 2 * (gsize)KEPT_OUTPUT)
        g_string_erase(text, 0, (gssize)text->len - KEPT_OUTPUT);
    g_string_append_len(text, chunk, MAX(size, 0));
    return size > 0;
}

static void read_report(TkCell *cell) {
    TkSandboxReport report = {0};
    cell->is_gone |=
        TEMP_FAILURE_RETRY(read(cell->socket, &report, sizeof report)) != sizeof report;
    cell->is_running = FALSE;
    while (read_output(cell))
        continue;
    TkProcessResult *result = &cell->run.process;
    result->seconds = (double)(g_get_monotonic_time() - cell->start) / G_USEC_PER_SEC;
    result->end = WIFSIGNALED(report.status) ? TK_PROCESS_SIGNALLED : TK_PROCESS_EXITED;
    result->status =
        WIFSIGNALED(report.status) ? WTERMSIG(report.status) : WEXITSTATUS(report.status);
    cell->run.has_hit_bound = report.has_hit_bound != 0;
    cell->run.peak_bytes = report.peak_bytes;
}

/* The end of the first whole line that starts so; or NULL. */
static const char *find_line(const GString *text, const char *prefix, const char **start) {
    *start = prefix ? memmem(text->str, text->len, prefix, strlen(prefix)) : NULL;
    if (!*start)
        return NULL;
    *start += strlen(prefix);
    return memchr(*start, '\n', text->str + text->len - *start);
}

static void wait_for(TkCell *cell, const char *prefix, double seconds) {
    const char *line = NULL;
    gint64 start = g_get_monotonic_time();
    struct pollfd watched[] = {
        {cell->socket, POLLIN}, {cell->output, POLLIN}, {tk_interrupt_descriptor(), POLLIN}};
    for (double left = seconds; cell->is_running && left >= 0 && !watched[2].revents &&
                                !find_line(cell->run.process.output, prefix, &line);
         left = seconds - (double)(g_get_monotonic_time() + 1 - start) / G_USEC_PER_SEC) {
        if (poll(watched, G_N_ELEMENTS(watched), (int)MIN(ceil(left * 1000), G_MAXINT)) <= 0)
            continue;
        if (watched[0].revents)
            read_report(cell);
        else if (watched[1].revents)
            read_output(cell);
    }
}

gboolean tk_cell_wait(TkCell *cell, double seconds) {
    wait_for(cell, NULL, seconds);
    return !cell->is_running;
}

char *tk_cell_take_line(TkCell *cell, const char *prefix, double seconds) {
    wait_for(cell, prefix, seconds);
    GString *text = cell->run.process.output;
    const char *start = NULL;
    const char *end = find_line(text, prefix, &start);
    char *line = end ? g_strndup(start, end - start) : NULL;
    if (end)
        g_string_erase(text, 0, end + 1 - text->str);
    return line;
}

gboolean tk_cell_finish(TkCell *cell, GError **error) {
    if (cell->is_running) {
        send_order(cell, &(TkSandboxOrder){0});
        read_report(cell);
        cell->run.process.end = TK_PROCESS_TIMED_OUT;
    }
    if (tk_interrupt_signal())
        return tk_fail_interrupted(error);
    return !cell->is_gone || tk_fail_with(error, TK_ERROR_NOT_STARTED, "the sandbox ended: %.200s",
                                          cell->run.process.output->str);
}

const TkCellRun *tk_cell_run(const TkCell *cell) {
    return &cell->run;
}
