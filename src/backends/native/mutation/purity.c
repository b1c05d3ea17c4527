#include "backends/native/mutation/purity.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Probes exist only for x86-64, so no other machine comes here. */
#ifdef __x86_64__

/* None of these has an effect beyond its own process, as it cannot open a file to write. */
static const guint harmless[] = {
    SYS_read,          SYS_pread64,        SYS_readv,        SYS_lseek,
    SYS_close,         SYS_fstat,          SYS_newfstatat,   SYS_stat,
    SYS_lstat,         SYS_statx,          SYS_fstatfs,      SYS_statfs,
    SYS_access,        SYS_faccessat,      SYS_faccessat2,   SYS_readlink,
    SYS_readlinkat,    SYS_getcwd,         SYS_getdents64,   SYS_fadvise64,
    SYS_brk,           SYS_mprotect,       SYS_munmap,       SYS_mremap,
    SYS_madvise,       SYS_rt_sigaction,   SYS_rt_sigreturn, SYS_sigaltstack,
    SYS_futex,         SYS_rt_sigprocmask, SYS_getpid,       SYS_gettid,
    SYS_getuid,        SYS_geteuid,        SYS_getgid,       SYS_getegid,
    SYS_uname,         SYS_sysinfo,        SYS_getrandom,    SYS_sched_getaffinity,
    SYS_clock_gettime, SYS_clock_getres,   SYS_gettimeofday, SYS_time,
    SYS_times,         SYS_getrusage,      SYS_getrlimit,    SYS_clock_nanosleep,
    SYS_nanosleep,     SYS_sched_yield,    SYS_chdir,        SYS_fchdir,
    SYS_umask,         SYS_mincore,        SYS_exit,         SYS_exit_group,
    SYS_mmap,          SYS_poll,           SYS_rseq,         SYS_set_robust_list};

#define WRITES (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)

/* These are harmless if the masked bits of one argument are as given. */
static const struct {
    guint call;
    guint argument;
    guint32 mask;
    guint32 value;
} conditions[] = {
    {SYS_write, 0, G_MAXUINT32, STDOUT_FILENO},
    {SYS_write, 0, G_MAXUINT32, STDERR_FILENO},
    {SYS_writev, 0, G_MAXUINT32, STDOUT_FILENO},
    {SYS_writev, 0, G_MAXUINT32, STDERR_FILENO},
    {SYS_openat, 2, WRITES, 0},
    {SYS_open, 1, WRITES, 0},
    {SYS_ioctl, 1, G_MAXUINT32, TCGETS},
    {SYS_ioctl, 1, G_MAXUINT32, TIOCGWINSZ},
    {SYS_fcntl, 1, G_MAXUINT32, F_GETFL},
    {SYS_fcntl, 1, G_MAXUINT32, F_GETFD},
    {SYS_fcntl, 1, G_MAXUINT32, F_SETFD},
    {SYS_prlimit64, 0, G_MAXUINT32, 0},
    {SYS_clone, 0, CLONE_THREAD, CLONE_THREAD},
    {SYS_prctl, 0, G_MAXUINT32, PR_SET_NAME},
    {SYS_tgkill, 2, G_MAXUINT32, SIGABRT},
};

#define LOAD(offset) (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define LOAD_ARGUMENT(number) LOAD(offsetof(struct seccomp_data, args) + (number) * sizeof(guint64))
#define UNLESS(value, skipped) (struct sock_filter) BPF_JUMP(BPF_JMP | BPF_JEQ, value, 0, skipped)
#define RETURN(action) (struct sock_filter) BPF_STMT(BPF_RET, action)

G_STATIC_ASSERT(2 * G_N_ELEMENTS(harmless) + 6 * G_N_ELEMENTS(conditions) + 7 <=
                TK_WIRE_LONGEST_FILTER);

void tk_purity_write_filter(TkWireTrial *trial) {
    struct sock_filter *next = trial->filter;
    *next++ = LOAD(offsetof(struct seccomp_data, nr));
    /* A filter cannot read its flags. The C library then starts its thread by the older call. */
    *next++ = UNLESS(SYS_clone3, 1);
    *next++ = RETURN(SECCOMP_RET_ERRNO | ENOSYS);
    for (gsize index = 0; index < G_N_ELEMENTS(harmless); index++) {
        *next++ = UNLESS(harmless[index], 1);
        *next++ = RETURN(SECCOMP_RET_ALLOW);
    }
    for (gsize index = 0; index < G_N_ELEMENTS(conditions); index++) {
        *next++ = LOAD(offsetof(struct seccomp_data, nr));
        *next++ = UNLESS(conditions[index].call, 4);
        *next++ = LOAD_ARGUMENT(conditions[index].argument);
        *next++ = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND, conditions[index].mask);
        *next++ = UNLESS(conditions[index].value, 1);
        *next++ = RETURN(SECCOMP_RET_ALLOW);
    }
    *next++ = LOAD_ARGUMENT(5);
    *next++ = UNLESS(TK_WIRE_OWN_CALL, 1);
    *next++ = RETURN(SECCOMP_RET_ALLOW);
    *next++ = RETURN(SECCOMP_RET_KILL_PROCESS);
    trial->server.filter_length = next - trial->filter;
}

#else

void tk_purity_write_filter(TkWireTrial *trial) {
    trial->server.filter_length = 0;
}

#endif
