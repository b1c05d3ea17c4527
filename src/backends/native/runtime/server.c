/* Forks a child for each mutant from a process that has not yet run its test. See
 * backends/native/wire/trial.h. */
#include "backends/native/runtime/runtime.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FILES = 64,
    /* Out of the program's way. */
    FIRST_OWN_FILE = 200,
    LINKS_OF_ONE_THREAD = 3, /* those of /proc/self/task */
};

typedef struct {
    long offsets[MOST_FILES]; /* below 0 where there is none to restore */
    long input_size;          /* below 0 unless standard input is a pipe */
    long outputs[2];          /* the ends to read; below 0 for a stream that is left alone */
    long room;                /* that each of those pipes surely has */
    TkWireReport report;
} Server;

static void need(bool condition) {
    if (!condition)
        tk_system_call(SYS_exit_group, 1, 0, 0);
}

static void status_of(long file, struct stat *status) {
    status->st_mode = 0;
    status->st_ino = 0;
    tk_system_call(SYS_fstat, file, (long)status, 0);
}

/* A fork keeps no other thread. */
static bool has_one_thread(void) {
    struct stat status;
    status.st_nlink = 0;
    tk_system_call(SYS_stat, (long)"/proc/self/task", (long)&status, 0);
    return status.st_nlink == LINKS_OF_ONE_THREAD;
}

/* The trial's path leads through the process that started the command. */
static bool is_child_of_sandbox(void) {
    long parent = 0;
    const char *path = tk_mapping_path();
    for (path = path ? path + sizeof "/proc" : ""; *path >= '0' && *path <= '9'; path++)
        parent = 10 * parent + (*path - '0');
    return parent == tk_system_call(SYS_getppid, 0, 0, 0);
}

/* Children share the offsets of open files. A pipe cannot be wound back, so each gets a new one. */
static void note_inputs(Server *server) {
    server->input_size = -1;
    for (long file = 0; file < MOST_FILES; file++) {
        bool is_output = file == STDOUT_FILENO || file == STDERR_FILENO;
        server->offsets[file] = is_output ? -1 : tk_system_call(SYS_lseek, file, 0, SEEK_CUR);
        need(file == STDIN_FILENO || server->offsets[file] != -ESPIPE);
    }
    if (server->offsets[STDIN_FILENO] != -ESPIPE)
        return;
    long size = 0;
    for (long count = 1; count > 0; size += count) {
        count = tk_system_call(SYS_read, STDIN_FILENO, (long)(tk_trial->input + size),
                               TK_WIRE_LONGEST_INPUT - size);
        need(count >= 0 && size + count < TK_WIRE_LONGEST_INPUT);
    }
    server->input_size = size;
}

static void move_file(long from, long to) {
    need(from != to && tk_system_call(SYS_dup2, from, to, 0) == to);
    tk_system_call(SYS_close, from, 0, 0);
}

/* Nothing reads a pipe while the child runs, so a write must fail rather than wait. */
static void capture(Server *server, long stream) {
    int ends[2] = {-1, -1};
    need(tk_system_call(SYS_pipe2, (long)ends, O_NONBLOCK, 0) == 0);
    tk_system_call(SYS_fcntl, ends[0], F_SETPIPE_SZ, 2L * TK_WIRE_LONGEST_OUTPUT);
    long room = tk_system_call(SYS_fcntl, ends[0], F_GETPIPE_SZ, 0) / 2;
    server->room = room < server->room ? room : server->room;
    server->outputs[stream] = FIRST_OWN_FILE + stream;
    move_file(ends[0], server->outputs[stream]);
    move_file(ends[1], STDOUT_FILENO + stream);
}

static void capture_outputs(Server *server) {
    struct stat output;
    struct stat errors;
    status_of(STDOUT_FILENO, &output);
    status_of(STDERR_FILENO, &errors);
    need(output.st_mode && errors.st_mode);
    bool are_one = output.st_ino == errors.st_ino;
    tk_trial->server.is_command =
        are_one && output.st_ino == tk_trial->server.output_inode && is_child_of_sandbox();
    server->room = TK_WIRE_LONGEST_OUTPUT;
    server->outputs[0] = server->outputs[1] = -1;
    /* Programs can tell /dev/null from a pipe. */
    if (!S_ISCHR(output.st_mode))
        capture(server, 0);
    if (are_one)
        tk_system_call(SYS_dup2, STDOUT_FILENO, STDERR_FILENO, 0);
    else if (!S_ISCHR(errors.st_mode))
        capture(server, 1);
}

static void wind_back(const Server *server) {
    for (long file = 0; file < MOST_FILES; file++) {
        if (server->offsets[file] >= 0)
            tk_system_call(SYS_lseek, file, server->offsets[file], SEEK_SET);
    }
    if (server->input_size >= 0) {
        int ends[2] = {-1, -1};
        need(tk_system_call(SYS_pipe2, (long)ends, O_NONBLOCK, 0) == 0 &&
             tk_system_call(SYS_write, ends[1], (long)tk_trial->input, server->input_size) ==
                 server->input_size);
        tk_system_call(SYS_close, ends[1], 0, 0);
        move_file(ends[0], STDIN_FILENO);
    }
    tk_copy(&tk_trial->report, &server->report, sizeof server->report);
}

static void await_child(const Server *server, long child) {
    int status = -1;
    need(tk_system_call(SYS_wait4, child, (long)&status, __WALL) == child);
    for (int stream = 0; stream < 2; stream++) {
        long size = server->outputs[stream] < 0
                        ? 0
                        : tk_system_call(SYS_read, server->outputs[stream],
                                         (long)tk_trial->outputs[stream], server->room);
        tk_trial->server.output_sizes[stream] = size > 0 ? (uint32_t)size : 0;
        if (size < server->room)
            continue;
        status = -1;
        while (tk_system_call(SYS_read, server->outputs[stream], (long)tk_trial->outputs[stream],
                              server->room) > 0)
            continue;
    }
    tk_trial->server.status = status;
}

void tk_server_serve(void) {
    Server server;
    uint64_t all_signals = UINT64_MAX;
    uint64_t own_signals = 0;
    need(has_one_thread());
    tk_system_call_4(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all_signals, (long)&own_signals,
                     sizeof own_signals);
    note_inputs(&server);
    capture_outputs(&server);
    tk_copy(&server.report, &tk_trial->report, sizeof server.report);
    struct sock_fprog filter = {(unsigned short)tk_trial->server.filter_length, tk_trial->filter};
    need(tk_system_call(SYS_prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, (long)&filter) == 0);

    for (uint32_t number = 1;; number++) {
        tk_trial->server.answered = number;
        tk_system_call(SYS_futex, (long)&tk_trial->server.answered, FUTEX_WAKE, INT_MAX);
        for (uint32_t asked = 0; (asked = tk_trial->server.asked) != number + 1;)
            tk_system_call(SYS_futex, (long)&tk_trial->server.asked, FUTEX_WAIT, asked);
        wind_back(&server);
        /* With no signal at its end, and none of the C library's handlers for a fork. */
        long child = tk_system_call(SYS_clone, 0, 0, 0);
        if (child == 0)
            break;
        await_child(&server, child);
    }
    tk_trial->report.latest_process = (int32_t)tk_system_call(SYS_getpid, 0, 0, 0);
    tk_system_call_4(SYS_rt_sigprocmask, SIG_SETMASK, (long)&own_signals, 0, sizeof own_signals);
}
