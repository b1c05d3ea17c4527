/* The program `sandbox`: see exec/sandbox/protocol.h. For each run it starts a first process in new
 * namespaces, which starts the command and watches it. When that first process ends, the kernel
 * kills all others of the run, and throws away what they wrote. */
#include "exec/sandbox/protocol.h"
#include "exec/sandbox/walls.h"
#include "exec/sandbox/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_NANOSECONDS = 20 * 1000 * 1000,
    LARGEST_FILE = 1 << 30,
    NOT_FOUND = 127,
};

typedef struct {
    TkWalls walls;
    bool is_off;
    const char *shared_variable; /* NULL unless it serves */
    char **command;
    TkSandboxReport *report; /* shared with the first process of a run */
} Sandbox;

static void add_folder(const char **folders, const char *folder) {
    int count = 0;
    while (folders[count])
        count++;
    if (count < TK_SANDBOX_MOST_FOLDERS)
        folders[count] = folder;
}

static Sandbox read_options(char **words) {
    Sandbox sandbox = {0};
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, TK_SANDBOX_OFF) == 0)
            sandbox.is_off = true;
        else if (strcmp(*words, TK_SANDBOX_LOOPBACK) == 0)
            sandbox.walls.has_loopback = true;
        else if (words[1] && strcmp(*words, TK_SANDBOX_KEEP) == 0)
            add_folder(sandbox.walls.kept, *++words);
        else if (words[1] && strcmp(*words, TK_SANDBOX_THROW_AWAY) == 0)
            add_folder(sandbox.walls.thrown_away, *++words);
        else if (words[1] && strcmp(*words, TK_SANDBOX_SERVE) == 0)
            sandbox.shared_variable = *++words;
        else
            break;
    }
    if (!*words || strcmp(*words, "--") != 0 || !words[1]) {
        fputs("usage: sandbox [OPTION]... -- COMMAND...\n", stderr);
        exit(EXIT_FAILURE);
    }
    sandbox.command = words + 1;
    return sandbox;
}

static pid_t start_command(const Sandbox *sandbox, TkSandboxOrder *order, const sigset_t *signals) {
    if (sandbox->shared_variable) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), TK_SANDBOX_SHARED);
        setenv(sandbox->shared_variable, path, 1);
        close(STDIN_FILENO);
        open("/dev/null", O_RDONLY);
    }
    if (*order->variable)
        putenv(order->variable);
    pid_t command = fork();
    if (command != 0)
        return command;
    sigprocmask(SIG_SETMASK, signals, NULL);
    execvp(sandbox->command[0], sandbox->command);
    perror(sandbox->command[0]);
    _exit(NOT_FOUND);
}

/* Signals from within do not reach the first process of a namespace. */
_Noreturn static void be_first_process(const Sandbox *sandbox, TkSandboxOrder *order) {
    TkSandboxReport *report = sandbox->report;
    setsid();
    if (!sandbox->is_off)
        tk_walls_raise_inner(&sandbox->walls);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t ends;
    sigset_t before;
    sigemptyset(&ends);
    sigaddset(&ends, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ends, &before);
    pid_t command = start_command(sandbox, order, &before);
    while (command > 0) {
        int status = 0;
        struct rusage usage;
        pid_t ended = wait4(-1, &status, WNOHANG, &usage);
        if (ended == command) {
            uint64_t bytes = (uint64_t)usage.ru_maxrss * 1024;
            report->peak_bytes = bytes > report->peak_bytes ? bytes : report->peak_bytes;
            report->status = status;
            break;
        }
        if (ended <= 0 && sigtimedwait(&ends, NULL, &(struct timespec){0, WATCH_NANOSECONDS}) < 0)
            tk_watchdog_look(order->most_bytes, !sandbox->is_off, report);
    }
    _exit(EXIT_SUCCESS);
}

static void run(const Sandbox *sandbox, TkSandboxOrder order) {
    *sandbox->report = (TkSandboxReport){.status = SIGKILL};
    long namespaces = sandbox->is_off ? 0 : CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC;
    int end = -1;
    pid_t first =
        (pid_t)syscall(SYS_clone, namespaces | CLONE_PIDFD | SIGCHLD, NULL, &end, NULL, 0);
    tk_walls_need(first >= 0, "a namespace for processes");
    if (first == 0)
        be_first_process(sandbox, &order);
    struct pollfd watched[] = {{end, POLLIN},
                               {sandbox->shared_variable ? STDIN_FILENO : -1, POLLIN}};
    while (poll(watched, 2, -1) < 0)
        continue;
    kill(-first, SIGKILL);
    kill(first, SIGKILL);
    int status = 0;
    waitpid(first, &status, 0);
    close(end);
    if (WIFEXITED(status) && WEXITSTATUS(status) == TK_SANDBOX_FAILED)
        exit(TK_SANDBOX_FAILED);
}

/* Without random addresses, a mutant that reads stray memory does the same on each run. */
static void serve(const Sandbox *sandbox) {
    personality(ADDR_NO_RANDOMIZE);
    fcntl(TK_SANDBOX_SHARED, F_SETFD, FD_CLOEXEC);
    for (TkSandboxOrder order; read(STDIN_FILENO, &order, sizeof order) == sizeof order;) {
        if (order.most_bytes == 0)
            continue;
        run(sandbox, order);
        if (write(STDIN_FILENO, sandbox->report, sizeof *sandbox->report) < 0)
            break;
    }
}

int main(int count, char **arguments) {
    Sandbox sandbox = read_options(arguments + (count > 0));
    sandbox.report = mmap(NULL, sizeof *sandbox.report, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    /* A limit of 0 would not stop a core from being piped to the system's collector. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1});
    if (!sandbox.is_off)
        tk_walls_raise_outer(&sandbox.walls);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (sandbox.shared_variable) {
        serve(&sandbox);
        return EXIT_SUCCESS;
    }
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    run(&sandbox, (TkSandboxOrder){memory / 2});
    int status = sandbox.report->status;
    if (WIFSIGNALED(status))
        raise(WTERMSIG(status));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
