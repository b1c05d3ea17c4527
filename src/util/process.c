#include "util/process.h"

#include "util/error.h"
#include "util/interrupt.h"
#include "util/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    KEPT_OUTPUT = 32 << 20,
};

static void prepare_child(gpointer data) {
    const TkProcessSetup *setup = data;
    if (!setup->shares_group)
        setpgid(0, 0);
    if (setup->mark)
        setrlimit(RLIMIT_LOCKS, &(struct rlimit){setup->mark, RLIM_INFINITY});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

gboolean tk_process_start(const TkProcessSetup *setup, GPid *process, GError **error) {
    const TkLaunch *launch = setup->launch;
    g_auto(GStrv) environment = tk_environment_with(launch->environment);
    gboolean inherits_input = setup->input == STDIN_FILENO;
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP |
                        (inherits_input ? G_SPAWN_CHILD_INHERITS_STDIN : 0) |
                        (setup->output == TK_NO_STREAM ? G_SPAWN_STDOUT_TO_DEV_NULL : 0) |
                        (setup->errors == TK_NO_STREAM ? G_SPAWN_STDERR_TO_DEV_NULL : 0);
    g_autoptr(GError) cause = NULL;
    return g_spawn_async_with_pipes_and_fds(
               launch->folder, (const char **)launch->command, (const char **)environment, flags,
               prepare_child, (gpointer)setup, inherits_input ? TK_NO_STREAM : setup->input,
               setup->output, setup->errors, &setup->extra, &setup->extra_number,
               setup->extra_number > 0, process, NULL, NULL, NULL, &cause) ||
           tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s", cause->message);
}

static int reap(GPid process) {
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    return status;
}

int tk_process_end(GPid process) {
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    return reap(process);
}

typedef struct {
    int ends[2]; /* of its pipe */
    GString *text;
} Stream;

/* Returns the number of bytes read; 0 at the end of the stream. */
static gssize collect(const TkProcessRequest *request, const Stream *stream) {
    char chunk[CHUNK_SIZE];
    gssize size = TEMP_FAILURE_RETRY(read(stream->ends[0], chunk, sizeof chunk));
    if (size <= 0)
        return 0;
    if (!request->is_question && stream->text->len > 2 * (gsize)KEPT_OUTPUT)
        g_string_erase(stream->text, 0, (gssize)stream->text->len - KEPT_OUTPUT);
    g_string_append_len(stream->text, chunk, size);
    if (request->echo) {
        tk_stages_hide();
        fwrite(chunk, 1, size, request->echo);
        fflush(request->echo);
        tk_stages_reveal();
    }
    return size;
}

static gpointer discard(gpointer descriptor) {
    char chunk[CHUNK_SIZE];
    while (TEMP_FAILURE_RETRY(read(GPOINTER_TO_INT(descriptor), chunk, sizeof chunk)) > 0)
        continue;
    close(GPOINTER_TO_INT(descriptor));
    return NULL;
}

/* A server that the command left running may keep writing, and must not die of SIGPIPE. */
static void finish_stream(const TkProcessRequest *request, const Stream *stream) {
    int descriptor = stream->ends[0];
    if (descriptor < 0)
        return;
    int waiting = 0;
    ioctl(descriptor, FIONREAD, &waiting);
    for (gssize size = 1; waiting > 0 && size > 0; waiting -= (int)size)
        size = collect(request, stream);
    struct pollfd state = {descriptor, POLLIN, 0};
    if (poll(&state, 1, 0) == 1 && (state.revents & POLLHUP))
        close(descriptor);
    else
        g_thread_unref(g_thread_new("discard", discard, GINT_TO_POINTER(descriptor)));
}

enum {
    OUTPUT,
    ERRORS,
    STREAM_COUNT,
    PROCESS = STREAM_COUNT,
    INTERRUPT,
    WATCH,
    WATCHED_COUNT,
};

static TkProcessEnd await_end(const TkProcessRequest *request, int process, const Stream *streams,
                              GTimer *timer) {
    struct pollfd watched[WATCHED_COUNT] = {
        [OUTPUT] = {streams[OUTPUT].ends[0], POLLIN},
        [ERRORS] = {streams[ERRORS].ends[0], POLLIN},
        [PROCESS] = {process, POLLIN},
        [INTERRUPT] = {tk_interrupt_descriptor(), POLLIN},
        [WATCH] = {request->watch.read ? request->watch.descriptor : -1, POLLIN}};
    while (TRUE) {
        double left = request->timeout - g_timer_elapsed(timer, NULL);
        int milliseconds = request->timeout > 0 ? (int)CLAMP(ceil(left * 1000), 0, G_MAXINT) : -1;
        if (poll(watched, WATCHED_COUNT, milliseconds) < 0)
            continue;
        if (watched[INTERRUPT].revents)
            return TK_PROCESS_INTERRUPTED;
        if (watched[PROCESS].revents)
            return TK_PROCESS_EXITED;
        if (milliseconds == 0)
            return TK_PROCESS_TIMED_OUT;
        for (guint stream = 0; stream < STREAM_COUNT; stream++) {
            if (watched[stream].revents && collect(request, &streams[stream]) == 0)
                watched[stream].fd = -1;
        }
        if (request->watch.read && watched[WATCH].revents)
            request->watch.read(request->watch.data);
    }
}

static gboolean start(const TkProcessRequest *request, Stream *streams, GPid *child,
                      GError **error) {
    Stream *errors = &streams[request->is_question ? ERRORS : OUTPUT];
    gboolean has_pipes =
        g_unix_open_pipe(streams[OUTPUT].ends, FD_CLOEXEC, error) &&
        (!request->is_question || g_unix_open_pipe(errors->ends, FD_CLOEXEC, error));
    TkProcessSetup setup = {
        .launch = request->launch,
        /* A process group in the background would be stopped if it read the terminal. */
        .input = request->reads_input && !isatty(STDIN_FILENO) ? STDIN_FILENO : TK_NO_STREAM,
        .output = streams[OUTPUT].ends[1],
        .errors = errors->ends[1],
        /* With no reason to kill it ourselves, we leave Ctrl-C to the terminal. */
        .shares_group = request->timeout <= 0 && tk_interrupt_descriptor() < 0,
        .mark = request->mark};
    gboolean has_started = has_pipes && tk_process_start(&setup, child, error);
    for (guint stream = 0; stream < STREAM_COUNT && streams[stream].ends[1] >= 0; stream++)
        close(streams[stream].ends[1]);
    return has_started;
}

static gboolean see_through(const TkProcessRequest *request, GPid child, const Stream *streams,
                            GTimer *timer, TkProcessResult *result, GError **error) {
    int process = (int)syscall(SYS_pidfd_open, child, 0);
    if (process < 0) {
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "cannot wait for the command: %s",
                     g_strerror(errno));
        tk_process_end(child);
        return FALSE;
    }
    result->end = await_end(request, process, streams, timer);
    result->seconds = g_timer_elapsed(timer, NULL);
    int status = result->end == TK_PROCESS_EXITED ? reap(child) : tk_process_end(child);
    if (result->end == TK_PROCESS_EXITED && WIFSIGNALED(status))
        result->end = TK_PROCESS_SIGNALLED;
    result->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    close(process);
    return TRUE;
}

gboolean tk_process_run(const TkProcessRequest *request, TkProcessResult *result, GError **error) {
    *result = (TkProcessResult){.output = g_string_new(NULL), .errors = g_string_new(NULL)};
    Stream streams[STREAM_COUNT] = {
        [OUTPUT] = {{-1, -1}, result->output}, [ERRORS] = {{-1, -1}, result->errors}};
    /* So that a repeated run reads a redirected file from the same place. */
    off_t input_position = request->reads_input ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
    g_autoptr(GTimer) timer = g_timer_new();
    GPid child = 0;
    gboolean has_run = start(request, streams, &child, error) &&
                       see_through(request, child, streams, timer, result, error);
    for (guint stream = 0; stream < STREAM_COUNT; stream++)
        finish_stream(request, &streams[stream]);
    if (input_position >= 0)
        lseek(STDIN_FILENO, input_position, SEEK_SET);
    return has_run;
}

void tk_process_result_clear(TkProcessResult *result) {
    if (result->output)
        g_string_free(g_steal_pointer(&result->output), TRUE);
    if (result->errors)
        g_string_free(g_steal_pointer(&result->errors), TRUE);
}

gboolean tk_process_ask(const TkLaunch *launch, TkProcessResult *result, GError **error) {
    if (!tk_process_run(&(TkProcessRequest){.launch = launch, .is_question = TRUE}, result, error))
        return FALSE;
    if (result->end == TK_PROCESS_INTERRUPTED)
        return tk_fail_interrupted(error);
    if (result->end == TK_PROCESS_SIGNALLED)
        return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "Child process killed by signal %d",
                            result->status);
    return result->status == 0 || tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                                               "Child process exited with code %d", result->status);
}
