#include "symbolic/child.h"

#include "suite/error.h"
#include "symbolic/sandbox.h"
#include "wire/java_trace.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HEADER_SIZE = 5,
    LARGEST_RECORD = 1 << 30,
    LONGEST_POLL_MILLISECONDS = 1000000,
};

struct TkChild {
    GPid process;
    int socket;
    int interrupt;
    GByteArray *record;
};

static void prepare(gpointer sandbox) {
    setpgid(0, 0);
    if (sandbox)
        tk_sandbox_enter(sandbox);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

TkChild *tk_child_start(const TkChildSetup *setup, GError **error) {
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    int errors = open(setup->errors_path ? setup->errors_path : "/dev/null",
                      O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    TkSandbox sandbox = tk_sandbox_plan(setup->scratch);
    g_auto(GStrv) environment = g_get_environ();
    if (setup->scratch)
        environment = g_environ_setenv(environment, "TMPDIR", setup->scratch, TRUE);
    TkChild child = {.socket = ends[0], .interrupt = setup->interrupt};
    gboolean has_started = g_spawn_async_with_pipes_and_fds(
        setup->folder, setup->command, (const char **)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, prepare,
        setup->scratch ? &sandbox : NULL, ends[1], -1, errors, &ends[1],
        &(int){TK_WORKER_DESCRIPTOR}, 1, &child.process, NULL, NULL, NULL, error);
    close(ends[1]);
    close(errors);
    if (!has_started) {
        close(ends[0]);
        return NULL;
    }
    child.record = g_byte_array_new();
    return g_memdup2(&child, sizeof child);
}

int tk_child_kill(TkChild *child) {
    int status = 0;
    kill(-child->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->process, &status, 0));
    close(child->socket);
    g_byte_array_unref(child->record);
    g_free(child);
    return status;
}

gboolean tk_child_try_sandbox(const char *scratch, GError **error) {
    TkSandbox sandbox = tk_sandbox_plan(scratch);
    g_autofree char *lack = NULL;
    int status = 0;
    return g_spawn_sync(NULL, (char *[]){"/bin/true", NULL}, NULL, G_SPAWN_DEFAULT, prepare,
                        &sandbox, NULL, &lack, &status, error) &&
           (status == 0 || tk_fail(error, TK_SANDBOX_REFUSAL, lack));
}

void tk_child_send(TkChild *child, const TkBuffer *order) {
    gssize count = 0;
    for (gsize sent = 0; sent < order->size && count >= 0; sent += count)
        count = TEMP_FAILURE_RETRY(
            send(child->socket, order->bytes + sent, order->size - sent, MSG_NOSIGNAL));
}

static TkChildEnd fill(TkChild *child, gsize size, gint64 deadline) {
    g_byte_array_set_size(child->record, size);
    for (gsize filled = 0; filled < size;) {
        struct pollfd watched[] = {{child->socket, POLLIN}, {child->interrupt, POLLIN}};
        gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        if (left < 0)
            return TK_CHILD_SILENT;
        poll(watched, G_N_ELEMENTS(watched), (int)MIN(left + 1, LONGEST_POLL_MILLISECONDS));
        if (watched[1].revents)
            return TK_CHILD_INTERRUPTED;
        gssize count = watched[0].revents
                           ? TEMP_FAILURE_RETRY(
                                 read(child->socket, child->record->data + filled, size - filled))
                           : 0;
        if (watched[0].revents && count <= 0)
            return TK_CHILD_DIED;
        filled += count;
    }
    return TK_CHILD_ANSWERED;
}

TkChildEnd tk_child_read(TkChild *child, double seconds, guint *kind, TkCursor *record) {
    gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
    TkChildEnd end = fill(child, HEADER_SIZE, deadline);
    if (end != TK_CHILD_ANSWERED)
        return end;
    TkCursor header = tk_cursor(child->record->data, HEADER_SIZE);
    *kind = tk_cursor_number(&header, 1);
    gsize size = tk_cursor_number(&header, 4);
    end = size > LARGEST_RECORD ? TK_CHILD_DIED : fill(child, size, deadline);
    *record = tk_cursor(child->record->data, child->record->len);
    return end;
}
