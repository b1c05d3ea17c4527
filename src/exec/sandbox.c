#include "exec/sandbox.h"

#include "util/error.h"
#include "util/folder.h"
#include "util/process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What older headers lack, with the versions of Landlock that brought it. */
enum {
    RIGHT_TO_MOVE = 1 << 13,
    VERSION_OF_MOVING = 2,
    RIGHT_TO_TRUNCATE = 1 << 14,
    VERSION_OF_TRUNCATING = 3,
    SCOPE_OF_SIGNALS = 1 << 1,
    VERSION_OF_SCOPES = 6,
    MOUNT_IS_READ_ONLY = 1,
    ALL_MOUNTS_BELOW = 0x8000,
};

#define LARGEST_FILE (1ULL << 30)
#define RIGHTS_TO_WRITE                                                                            \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |                               \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | \
     LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |   \
     LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM)

TkSandbox tk_sandbox_plan(const char *scratch) {
    TkSandbox sandbox = {scratch};
    g_snprintf(sandbox.user_map, TK_LONGEST_ID_MAP, "%u %u 1", geteuid(), geteuid());
    g_snprintf(sandbox.group_map, TK_LONGEST_ID_MAP, "%u %u 1", getegid(), getegid());
    return sandbox;
}

static gboolean put(int file, const char *text) {
    return write(file, text, strlen(text)) == (gssize)strlen(text);
}

static void need(gboolean is_there, const char *what) {
    if (is_there)
        return;
    put(STDERR_FILENO, what);
    _exit(TK_SANDBOX_FAILED);
}

static gboolean put_in(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return put(file, text) && close(file) == 0;
}

static gboolean change_mounts(const char *path, guint flags, guint64 set, guint64 clear) {
    const guint64 attributes[] = {set, clear, MS_PRIVATE, 0};
    return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof attributes) == 0;
}

/* Loopback stays down. Landlock does not guard a file's mode and times, but read-only mounts do. */
static void enter_namespaces(const TkSandbox *sandbox) {
    need(unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWIPC) == 0 &&
             put_in("/proc/self/setgroups", "deny") &&
             put_in("/proc/self/uid_map", sandbox->user_map) &&
             put_in("/proc/self/gid_map", sandbox->group_map),
         "user and network namespaces");
    need(mount(sandbox->scratch, sandbox->scratch, NULL, MS_BIND, NULL) == 0 &&
             change_mounts("/", ALL_MOUNTS_BELOW, MOUNT_IS_READ_ONLY, 0) &&
             change_mounts(sandbox->scratch, 0, 0, MOUNT_IS_READ_ONLY),
         "mounts in a user namespace");
}

static gboolean allow(long rules, const char *path, guint64 rights) {
    struct landlock_path_beneath_attr rule = {rights, open(path, O_PATH | O_CLOEXEC)};
    return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

/* It also guards devices and pipes, and keeps the mounts as they are. */
static void enter_landlock(const char *scratch) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    guint64 rights = RIGHTS_TO_WRITE | (version >= VERSION_OF_MOVING ? RIGHT_TO_MOVE : 0) |
                     (version >= VERSION_OF_TRUNCATING ? RIGHT_TO_TRUNCATE : 0);
    const guint64 handled[] = {rights, 0, version >= VERSION_OF_SCOPES ? SCOPE_OF_SIGNALS : 0};
    long rules = syscall(SYS_landlock_create_ruleset, handled, sizeof handled, 0);
    need(rules >= 0 && allow(rules, scratch, rights) &&
             allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE) &&
             syscall(SYS_landlock_restrict_self, rules, 0) == 0,
         "Landlock");
}

/* A socket in the file system, such as Docker's or a database's, lies in no network namespace. */
static void forbid_local_sockets(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_io_uring_setup, 5, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_socket, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, AF_INET, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, AF_INET6, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, AF_NETLINK, 1, 0),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {G_N_ELEMENTS(steps), steps};
    need(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "seccomp");
}

void tk_sandbox_enter(gpointer plan) {
    const TkSandbox *sandbox = plan;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    enter_namespaces(sandbox);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    enter_landlock(sandbox->scratch);
    forbid_local_sockets();
}

gboolean tk_sandbox_try(GError **error) {
    g_autoptr(TkFolder) scratch = tk_folder_new(error);
    if (!scratch)
        return FALSE;
    TkSandbox sandbox = tk_sandbox_plan(scratch->path);
    TkProcessRequest request = {.launch = &(TkLaunch){.command = (char *[]){"/bin/true", NULL}},
                                .prepare = tk_sandbox_enter,
                                .prepare_data = &sandbox};
    g_auto(TkProcessResult) result = {0};
    return tk_process_run(&request, &result, error) &&
           (result.status == 0 ||
            tk_fail_with(error, TK_ERROR_NO_SANDBOX, TK_SANDBOX_REFUSAL, result.output->str));
}
