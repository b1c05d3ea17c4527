#include "record/process.h"

#include "record/output.h"
#include "suite/error.h"
#include "wire/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK_SIZE = 1 << 16,
    KEPT_OUTPUT = 32 << 20,
};

/* Once a library that is opened at run time has probes, all its thread-local data must fit in
 * glibc's small reserve. That comes out of every thread's stack, so it is enlarged only a little.
 */
#define TLS_RESERVE "glibc.rtld.optional_static_tls=4096"

GStrv tk_process_environment(GStrv changes) {
    GStrv environment = g_get_environ();
    for (; changes && *changes; changes++) {
        const char *equals = strchr(*changes, '=');
        g_autofree char *name = g_strndup(*changes, strcspn(*changes, "="));
        environment = equals ? g_environ_setenv(environment, name, equals + 1, TRUE)
                             : g_environ_unsetenv(environment, name);
    }
    return environment;
}

static GStrv recording_environment(const TkProcessRequest *request) {
    GStrv environment = tk_process_environment(request->launch->environment);
    if (!request->recording_path)
        return g_environ_unsetenv(environment, TK_WIRE_VARIABLE);
    g_autofree char *tunables =
        g_strjoin(":", TLS_RESERVE, g_environ_getenv(environment, "GLIBC_TUNABLES"), NULL);
    environment = g_environ_setenv(environment, "GLIBC_TUNABLES", tunables, TRUE);
    return g_environ_setenv(environment, TK_WIRE_VARIABLE, request->recording_path, TRUE);
}

static void prepare_child(gpointer unused) {
    (void)unused;
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Returns the number of bytes read; 0 at the end of the output. */
static gssize collect_output(const TkProcessRequest *request, int output, GString *text) {
    char chunk[CHUNK_SIZE];
    gssize size = TEMP_FAILURE_RETRY(read(output, chunk, sizeof chunk));
    if (size <= 0)
        return 0;
    if (text->len > 2 * (gsize)KEPT_OUTPUT)
        g_string_erase(text, 0, (gssize)text->len - KEPT_OUTPUT);
    g_string_append_len(text, chunk, size);
    if (request->echo) {
        fwrite(chunk, 1, size, request->echo);
        fflush(request->echo);
    }
    return size;
}

static gpointer discard_output(gpointer output) {
    char chunk[CHUNK_SIZE];
    while (TEMP_FAILURE_RETRY(read(GPOINTER_TO_INT(output), chunk, sizeof chunk)) > 0)
        continue;
    close(GPOINTER_TO_INT(output));
    return NULL;
}

/* A server that the command left running may keep writing, and must not die of SIGPIPE. */
static void finish_output(const TkProcessRequest *request, int output, GString *text) {
    int waiting = 0;
    ioctl(output, FIONREAD, &waiting);
    for (gssize size = 1; waiting > 0 && size > 0; waiting -= (int)size)
        size = collect_output(request, output, text);
    struct pollfd state = {output, POLLIN, 0};
    if (poll(&state, 1, 0) == 1 && (state.revents & POLLHUP))
        close(output);
    else
        g_thread_unref(g_thread_new("discard", discard_output, GINT_TO_POINTER(output)));
}

static TkProcessEnd await_end(const TkProcessRequest *request, int process, int output,
                              GTimer *timer, GString *text) {
    enum {
        PROCESS,
        INTERRUPT,
        OUTPUT,
        OTHER,
        WATCHED
    };
    struct pollfd watched[WATCHED] = {
        {process, POLLIN, 0},
        {request->interrupt, POLLIN, 0},
        {output, POLLIN, 0},
        {request->watch ? request->watch->descriptor : -1, POLLIN, 0}};
    while (TRUE) {
        double left = request->timeout - g_timer_elapsed(timer, NULL);
        int milliseconds = request->timeout > 0 ? (int)CLAMP(ceil(left * 1000), 0, G_MAXINT) : -1;
        if (poll(watched, WATCHED, milliseconds) < 0)
            continue;
        if (watched[INTERRUPT].revents)
            return TK_PROCESS_INTERRUPTED;
        if (watched[PROCESS].revents)
            return TK_PROCESS_EXITED;
        if (milliseconds == 0)
            return TK_PROCESS_TIMED_OUT;
        if (watched[OUTPUT].revents && collect_output(request, output, text) == 0)
            watched[OUTPUT].fd = -1;
        if (request->watch && watched[OTHER].revents)
            request->watch->read(request->watch->data);
    }
}

static gboolean start(const TkProcessRequest *request, int output, GPid *child, GError **error) {
    g_auto(GStrv) environment = recording_environment(request);
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH_FROM_ENVP;
    /* A process group in the background would be stopped if it read the terminal. */
    if (request->echo && !isatty(STDIN_FILENO))
        flags |= G_SPAWN_CHILD_INHERITS_STDIN;
    return g_spawn_async_with_fds(request->launch->folder, request->launch->command, environment,
                                  flags, prepare_child, NULL, child, -1, output, output, error);
}

gboolean tk_process_run(const TkProcessRequest *request, TkProcessResult *result, GError **error) {
    int pipe_ends[2];
    if (!g_unix_open_pipe(pipe_ends, FD_CLOEXEC, error))
        return FALSE;
    /* So that a repeated run reads a redirected file from the same place. */
    off_t input_position = request->echo ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1;
    g_autoptr(GTimer) timer = g_timer_new();
    GPid child = 0;
    gboolean has_started = start(request, pipe_ends[1], &child, error);
    close(pipe_ends[1]);
    if (!has_started) {
        close(pipe_ends[0]);
        return FALSE;
    }

    result->output = g_string_new(NULL);
    int process = (int)syscall(SYS_pidfd_open, child, 0);
    int cause = errno;
    result->end = process < 0 ? TK_PROCESS_INTERRUPTED
                              : await_end(request, process, pipe_ends[0], timer, result->output);
    result->seconds = g_timer_elapsed(timer, NULL);
    if (result->end != TK_PROCESS_EXITED) {
        kill(-child, SIGKILL);
        kill(child, SIGKILL);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (result->end == TK_PROCESS_EXITED && WIFSIGNALED(status))
        result->end = TK_PROCESS_SIGNALLED;
    result->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    finish_output(request, pipe_ends[0], result->output);
    if (input_position >= 0)
        lseek(STDIN_FILENO, input_position, SEEK_SET);
    if (process < 0)
        return tk_fail(error, "cannot wait for the command: %s", g_strerror(cause));
    close(process);
    return TRUE;
}

void tk_process_result_clear(TkProcessResult *result) {
    if (result->output)
        g_string_free(g_steal_pointer(&result->output), TRUE);
}

char *tk_process_ask(const char *const *command, const char *folder, GStrv changes,
                     GError **error) {
    g_auto(GStrv) environment = tk_process_environment(changes);
    g_autofree char *answer = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(folder, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                     &answer, &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return g_steal_pointer(&answer);
    g_autofree char *line = g_strjoinv(" ", (char **)command);
    /* pytest complains on its standard output. */
    g_auto(GStrv) excerpt = tk_output_excerpt(!complaint ? "" : *complaint ? complaint : answer);
    for (GStrv part = excerpt; *part; part++)
        g_strstrip(*part);
    g_autofree char *detail = g_strjoinv(" / ", excerpt);
    tk_fail(error, "\"%s\" could not list the tests: %s%s%s", line, cause->message,
            *detail ? ": " : "", detail);
    return NULL;
}

GStrv tk_words_insert(GStrv command, const char *const *words) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command[0]);
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_addv(builder, (const char **)command + 1);
    return g_strv_builder_end(builder);
}
