#include "backends/native/valgrind/callgrind.h"

#include "util/error.h"
#include "util/folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Both are followed by a process id. A dump before a process's last also has ".NUMBER". */
#define DUMP_PREFIX "dump."
#define LOG_PREFIX "log."

enum {
    EVENT_BUFFER_SIZE = 4096,
    /* No more lie between the start of execve() and its system call. */
    INSTRUCTIONS_OF_EXEC = 100,
};

struct TkCallgrind {
    char *valgrind;
    TkFolder *folder;
    int watcher;
    gboolean cuts_slices;
    TkTrace *trace;
    GHashTable *finished; /* the ids of the processes whose last dump was read */
    GHashTable *busy;     /* and of those that have begun, and have not announced an exec */
    gboolean has_lost_an_end;
    const char *gap;
};

static const char *const constant_options[] = {
    "--command-line-only=yes", "--tool=callgrind", "--quiet", "--vgdb=no", "--demangle=no",
    "--trace-children=yes", "--dump-instr=yes", "--dump-line=no", "--collect-jumps=yes",
    "--compress-pos=no", "--compress-strings=no",
    /* Or a stub's instructions would be added to the count of the call. */
    "--skip-plt=no",
    /* Or a child would report its parent's counts again, and an exec would lose them. */
    "--dump-before=fork", "--dump-before=vfork", "--dump-before=clone", "--dump-before=_Fork",
    "--dump-before=execve", "--dump-before=fexecve", "--dump-before=execveat", NULL};

/* Callgrind looks at its clock no more often than this. */
#define SLICE_OPTION "--dump-every-bb=5000"

TkCallgrind *tk_callgrind_new(const TkScope *scope, gboolean cuts_slices, GError **error) {
    g_autoptr(TkCallgrind) callgrind = g_new(TkCallgrind, 1);
    *callgrind = (TkCallgrind){g_find_program_in_path("valgrind"),
                               NULL,
                               inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
                               cuts_slices,
                               tk_trace_new(scope),
                               g_hash_table_new(NULL, NULL),
                               g_hash_table_new(NULL, NULL)};
    if (callgrind->watcher < 0)
        tk_fail(error, "cannot watch for Valgrind's output: %s", g_strerror(errno));
    else if (!callgrind->valgrind)
        tk_fail(error, "--binary needs Valgrind: install the package valgrind");
    else
        callgrind->folder = tk_folder_new(error);
    if (!callgrind->folder)
        return NULL;
    if (inotify_add_watch(callgrind->watcher, callgrind->folder->path, IN_OPEN | IN_CLOSE_WRITE) >=
        0)
        return g_steal_pointer(&callgrind);
    tk_fail(error, "cannot watch %s: %s", callgrind->folder->path, g_strerror(errno));
    return NULL;
}

void tk_callgrind_free(TkCallgrind *callgrind) {
    g_clear_pointer(&callgrind->folder, tk_folder_free);
    if (callgrind->watcher >= 0)
        close(callgrind->watcher);
    g_free(callgrind->valgrind);
    tk_trace_free(callgrind->trace);
    g_hash_table_unref(callgrind->finished);
    g_hash_table_unref(callgrind->busy);
    g_free(callgrind);
}

static void note_trigger(TkCallgrind *callgrind, int process, const char *dump) {
    const char *summary = strstr(dump, "\nsummary: ");
    if (strstr(dump, "\ndesc: Trigger: --dump-before=execve") ||
        strstr(dump, "\ndesc: Trigger: --dump-before=fexecve"))
        g_hash_table_remove(callgrind->busy, GINT_TO_POINTER(process));
    else if (!summary || strtoull(strchr(summary, ' '), NULL, 10) > INSTRUCTIONS_OF_EXEC)
        g_hash_table_add(callgrind->busy, GINT_TO_POINTER(process));
}

/* A log is opened when a process begins, and again by each program that it execs. */
static void note_opened_log(TkCallgrind *callgrind, const char *name) {
    int process = (int)strtol(name + strlen(LOG_PREFIX), NULL, 10);
    callgrind->has_lost_an_end |= !g_hash_table_add(callgrind->busy, GINT_TO_POINTER(process));
}

/* Callgrind also opens and closes the file of a process's last dump as soon as it starts. */
static void read_dump(TkCallgrind *callgrind, const char *name) {
    g_autofree char *path = g_build_filename(callgrind->folder->path, name, NULL);
    g_autofree char *text = NULL;
    char *rest = NULL;
    int process = (int)strtol(name + strlen(DUMP_PREFIX), &rest, 10);
    gboolean is_last = *rest == '\0';
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_strrstr(text, "\ntotals:")) {
        if (!is_last)
            callgrind->gap =
                "some of Valgrind's output was lost: is the disk full, or the machine overloaded?";
        return;
    }
    g_unlink(path);
    note_trigger(callgrind, process, text);
    tk_trace_add_dump(callgrind->trace, text);
    if (is_last)
        g_hash_table_add(callgrind->finished, GINT_TO_POINTER(process));
}

/* Returns whether there were any. */
static gboolean read_new_dumps(gpointer data) {
    TkCallgrind *callgrind = data;
    _Alignas(struct inotify_event) char buffer[EVENT_BUFFER_SIZE];
    gssize size = read(callgrind->watcher, buffer, sizeof buffer);
    for (gssize offset = 0; offset < size;) {
        const struct inotify_event *event = (const void *)(buffer + offset);
        if (event->mask & IN_Q_OVERFLOW)
            callgrind->gap = "Valgrind's output came faster than it could be read";
        else if (event->mask == IN_CLOSE_WRITE && g_str_has_prefix(event->name, DUMP_PREFIX))
            read_dump(callgrind, event->name);
        else if (event->mask == IN_OPEN && g_str_has_prefix(event->name, LOG_PREFIX))
            note_opened_log(callgrind, event->name);
        offset += (gssize)(sizeof *event + event->len);
    }
    return size > 0;
}

/* The id of each process that has begun a log and not written its last dump. */
static GArray *unfinished_processes(TkCallgrind *callgrind) {
    g_autoptr(GPtrArray) logs = tk_folder_list(callgrind->folder->path, LOG_PREFIX);
    while (read_new_dumps(callgrind))
        continue;
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint index = 0; index < logs->len; index++) {
        int process = (int)strtol(strrchr(logs->pdata[index], '.') + 1, NULL, 10);
        if (process > 0 && !g_hash_table_contains(callgrind->finished, GINT_TO_POINTER(process)))
            g_array_append_val(processes, process);
    }
    return processes;
}

/* Unlike a signal, this tells a process that has ended but was never reaped. */
static gboolean is_running(int process) {
    struct pollfd end = {(int)syscall(SYS_pidfd_open, process, 0), POLLIN, 0};
    if (end.fd < 0)
        return FALSE;
    gboolean has_ended = poll(&end, 1, 0) == 1;
    close(end.fd);
    return !has_ended;
}

gboolean tk_callgrind_is_outlived(TkCallgrind *callgrind) {
    g_autoptr(GArray) processes = unfinished_processes(callgrind);
    for (guint index = 0; index < processes->len; index++) {
        if (is_running(g_array_index(processes, int, index)))
            return TRUE;
    }
    return FALSE;
}

static GStrv wrap_command(const TkCallgrind *callgrind, GStrv command) {
    g_autoptr(GString) folder = g_string_new(callgrind->folder->path);
    g_string_replace(folder, "%", "%%", 0);
    g_autofree char *dumps =
        g_strconcat("--callgrind-out-file=", folder->str, "/" DUMP_PREFIX "%p", NULL);
    g_autofree char *logs = g_strconcat("--log-file=", folder->str, "/" LOG_PREFIX "%p", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, callgrind->valgrind);
    g_strv_builder_addv(builder, (const char **)constant_options);
    g_strv_builder_add_many(builder, dumps, logs, callgrind->cuts_slices ? SLICE_OPTION : NULL,
                            NULL);
    g_strv_builder_add(builder, "--");
    g_strv_builder_addv(builder, (const char **)command);
    return g_strv_builder_end(builder);
}

TkProcessWatch tk_callgrind_attach(TkCallgrind *callgrind, TkLaunch *launch) {
    tk_launch_set_command(launch, wrap_command(callgrind, launch->command));
    return (TkProcessWatch){callgrind->watcher, read_new_dumps, callgrind};
}

void tk_callgrind_finish(TkCallgrind *callgrind) {
    g_autoptr(GArray) unfinished = unfinished_processes(callgrind);
    if (unfinished->len == 0 && callgrind->has_lost_an_end && !callgrind->gap)
        callgrind->gap = "it called exec without warning Valgrind, which lost the work before that";
    if (unfinished->len == 0 || callgrind->gap)
        return;
    g_autofree char *log = tk_callgrind_log(callgrind);
    callgrind->gap = strstr(log, "debuginfo reader")
                         ? "Valgrind cannot read the debug information: strip it, build with "
                           "-gdwarf-4, or install a newer Valgrind"
                         : "one of its processes was killed, or was still running at its end";
}

TkTrace *tk_callgrind_trace(TkCallgrind *callgrind) {
    return callgrind->trace;
}

const char *tk_callgrind_gap(const TkCallgrind *callgrind) {
    return callgrind->gap;
}

char *tk_callgrind_log(const TkCallgrind *callgrind) {
    GString *output = g_string_new(NULL);
    g_autoptr(GPtrArray) logs = tk_folder_list(callgrind->folder->path, LOG_PREFIX);
    for (guint index = 0; index < logs->len; index++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(logs->pdata[index], &text, NULL, NULL))
            g_string_append(output, text);
    }
    return g_string_free(output, FALSE);
}
