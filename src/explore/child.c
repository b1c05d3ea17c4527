#include "explore/child.h"

#include "backends/jvm/wire/java_trace.h"
#include "exec/sandbox.h"
#include "util/interrupt.h"
#include "util/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    HEADER_SIZE = 5,
    LARGEST_RECORD = 1 << 30,
    LONGEST_POLL_MILLISECONDS = 1000000,
};

struct TkChild {
    GPid process;
    int socket;
    GByteArray *record;
};

TkChild *tk_child_start(const TkChildSetup *setup, GError **error) {
    g_auto(GStrv) command =
        setup->scratch
            ? tk_sandbox_command(&(TkSandbox){.kept = setup->scratch}, NULL, setup->command, error)
            : g_strdupv((char **)setup->command);
    if (!command)
        return NULL;
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    int errors = open(setup->errors_path ? setup->errors_path : "/dev/null",
                      O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    g_autofree char *temporary = g_strconcat("TMPDIR=", setup->scratch, NULL);
    TkLaunch launch = {.command = command,
                       .folder = (char *)setup->folder,
                       .environment = setup->scratch ? (char *[]){temporary, NULL} : NULL};
    TkProcessSetup process = {.launch = &launch,
                              .input = ends[1],
                              .output = TK_NO_STREAM,
                              .errors = errors,
                              .extra = ends[1],
                              .extra_number = TK_WORKER_DESCRIPTOR};
    TkChild child = {.socket = ends[0]};
    gboolean has_started = tk_process_start(&process, &child.process, error);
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
    int status = tk_process_end(child->process);
    close(child->socket);
    g_byte_array_unref(child->record);
    g_free(child);
    return status;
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
        struct pollfd watched[] = {{child->socket, POLLIN}, {tk_interrupt_descriptor(), POLLIN}};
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
