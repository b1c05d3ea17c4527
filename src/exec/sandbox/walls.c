#include "exec/sandbox/walls.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <net/if.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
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

#define RIGHTS_TO_WRITE                                                                            \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |                               \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | \
     LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |   \
     LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM)

/* What is thrown away lies in memory, which this bounds. It then serves as the shared memory too.
 */
#define SCRATCH "/dev/shm"
#define SCRATCH_OPTIONS "size=512m,nr_inodes=200k"

static bool put(int file, const char *text) {
    return write(file, text, strlen(text)) == (ssize_t)strlen(text);
}

void tk_walls_need(bool is_there, const char *what) {
    if (is_there)
        return;
    put(STDERR_FILENO, what);
    _exit(TK_SANDBOX_FAILED);
}

static bool put_in(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return put(file, text) && close(file) == 0;
}

static bool map_own_id(const char *path, unsigned id) {
    char map[32];
    snprintf(map, sizeof map, "%u %u 1", id, id);
    return put_in(path, map);
}

static bool change_mounts(const char *path, unsigned flags, uint64_t set, uint64_t clear) {
    const uint64_t attributes[] = {set, clear, MS_PRIVATE, 0};
    return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, attributes, sizeof attributes) == 0;
}

/* A closed connection must not keep its port from the next run. */
static bool raise_loopback(void) {
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    put_in("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
    put_in("/proc/sys/net/ipv4/tcp_max_orphans", "0");
    return ioctl(handle, SIOCSIFFLAGS, &request) == 0 && close(handle) == 0;
}

/* Landlock does not guard a file's mode and times, but read-only mounts do. */
void tk_walls_raise_outer(const TkWalls *walls) {
    unsigned user = geteuid();
    unsigned group = getegid();
    tk_walls_need(
        unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS) == 0 &&
            put_in("/proc/self/setgroups", "deny") && map_own_id("/proc/self/uid_map", user) &&
            map_own_id("/proc/self/gid_map", group) && (!walls->has_loopback || raise_loopback()),
        "user and network namespaces");
    bool are_set = change_mounts("/", ALL_MOUNTS_BELOW, MOUNT_IS_READ_ONLY, 0) &&
                   change_mounts("/proc", 0, 0, MOUNT_IS_READ_ONLY);
    for (const char *const *folder = walls->kept; are_set && *folder; folder++)
        are_set = mount(*folder, *folder, NULL, MS_BIND, NULL) == 0 &&
                  change_mounts(*folder, 0, 0, MOUNT_IS_READ_ONLY);
    tk_walls_need(are_set, "mounts in a user namespace");
}

static bool add_link(const char *name, int number, const char *target) {
    char link[64];
    snprintf(link, sizeof link, SCRATCH "/%s%d", name, number);
    return symlink(target, link) == 0;
}

/* A path through a descriptor needs no escaping among the options. */
static bool overlay(const char *folder, int number) {
    char upper[64];
    char work[64];
    char options[256];
    struct stat status;
    int lower = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (lower < 0 || fstat(lower, &status) != 0)
        return false;
    snprintf(upper, sizeof upper, SCRATCH "/upper%d", number);
    snprintf(work, sizeof work, SCRATCH "/work%d", number);
    snprintf(options, sizeof options, "lowerdir=/proc/self/fd/%d,upperdir=%s,workdir=%s,userxattr",
             lower, upper, work);
    /* The descriptor stays open, and its mount is read-only. */
    char beneath[64];
    snprintf(beneath, sizeof beneath, "/proc/%d/fd/%d", getpid(), lower);
    return mkdir(upper, 0) == 0 && chmod(upper, status.st_mode & ALLPERMS) == 0 &&
           mkdir(work, S_IRWXU) == 0 && mount("overlay", folder, "overlay", 0, options) == 0 &&
           add_link("folder", number, folder) && add_link("lower", number, beneath);
}

static bool lies_in(const char *path, const char *const *folders) {
    for (; *folders; folders++) {
        size_t length = strlen(*folders);
        if (strncmp(path, *folders, length) == 0 && (path[length] == '/' || !path[length]))
            return true;
    }
    return false;
}

/* A folder that has another mount within it can have no overlay. It stays read-only, and a test
 * that writes there fails without any mutant. Adds those that can be written to `writable`. */
static void mount_overlays(const TkWalls *walls, const char **writable) {
    tk_walls_need(mount("tmpfs", SCRATCH, "tmpfs", 0, SCRATCH_OPTIONS) == 0, "a tmpfs");
    int count = 0;
    for (int index = 0; walls->thrown_away[index]; index++) {
        const char *folder = walls->thrown_away[index];
        if (!lies_in(folder, writable) && overlay(folder, index))
            writable[count++] = folder;
    }
    char own[64];
    snprintf(own, sizeof own, SCRATCH "/upper%d", TK_SANDBOX_MOST_FOLDERS);
    int layers = open(SCRATCH, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    tk_walls_need(count > 0 && mkdir(own, ACCESSPERMS) == 0 &&
                      add_link("folder", TK_SANDBOX_MOST_FOLDERS, SCRATCH) &&
                      dup3(layers, TK_SANDBOX_LAYERS, O_CLOEXEC) >= 0 &&
                      mount(own, SCRATCH, NULL, MS_BIND, NULL) == 0,
                  "an overlay in a user namespace");
    close(layers);
    writable[count] = SCRATCH;
}

static bool allow(long rules, const char *const *paths, uint64_t rights) {
    bool are_allowed = true;
    for (; *paths && are_allowed; paths++) {
        struct landlock_path_beneath_attr rule = {rights, open(*paths, O_PATH | O_CLOEXEC)};
        are_allowed = rule.parent_fd < 0 || syscall(SYS_landlock_add_rule, rules,
                                                    LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
        close(rule.parent_fd);
    }
    return are_allowed;
}

/* It also guards devices and pipes, and keeps the mounts as they are. */
static void enter_landlock(const TkWalls *walls, const char *const *writable) {
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/full", NULL};
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    uint64_t rights = RIGHTS_TO_WRITE | (version >= VERSION_OF_MOVING ? RIGHT_TO_MOVE : 0) |
                      (version >= VERSION_OF_TRUNCATING ? RIGHT_TO_TRUNCATE : 0);
    const uint64_t handled[] = {rights, 0, version >= VERSION_OF_SCOPES ? SCOPE_OF_SIGNALS : 0};
    long rules = syscall(SYS_landlock_create_ruleset, handled, sizeof handled, 0);
    tk_walls_need(rules >= 0 && allow(rules, walls->kept, rights) &&
                      allow(rules, writable, rights) &&
                      allow(rules, devices, LANDLOCK_ACCESS_FS_WRITE_FILE) &&
                      syscall(SYS_landlock_restrict_self, rules, 0) == 0,
                  "Landlock");
    close((int)rules);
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
    struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    tk_walls_need(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "seccomp");
}

/* Root would seem to regain them on each exec, and the kernel would make its addresses random. */
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {{0}};
    return prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0) == 0 &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_capset, &header, none) == 0;
}

void tk_walls_raise_inner(const TkWalls *walls) {
    char folder[PATH_MAX];
    const char *writable[TK_SANDBOX_MOST_FOLDERS + 2] = {NULL};
    tk_walls_need(getcwd(folder, sizeof folder) &&
                      mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0,
                  "a namespace for processes");
    if (walls->thrown_away[0])
        mount_overlays(walls, writable);
    /* The old working folder lies beneath any overlay. */
    tk_walls_need(chdir(folder) == 0 && drop_capabilities(),
                  "their working folder and no privileges");
    enter_landlock(walls, writable);
    forbid_local_sockets();
}
