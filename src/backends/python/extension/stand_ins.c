#include "backends/python/extension/stand_ins.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    LARGEST_ZEROED = 2 << 20,
};

void tk_stand_ins_start(TkStandIns *own) {
    own->first_break = syscall(SYS_brk, 0);
}

void tk_stand_ins_undo(TkStandIns *own) {
    if (own->has_moved_break)
        syscall(SYS_brk, own->first_break);
    if (own->pool_used <= LARGEST_ZEROED)
        memset(own->pool, 0, own->pool_used);
    else
        madvise(own->pool, own->pool_used, MADV_DONTNEED);
    for (int file = 0; file < TK_STAND_IN_FILES; file++) {
        if (own->is_open[file])
            close(file);
        own->is_open[file] = false;
    }
    own->has_moved_break = false;
    own->pool_used = 0;
}

#ifdef __x86_64__

typedef union {
    long number;
    char *address;
} Argument;

enum {
    NONE = -1,
    SIZE_OF_RECORD = 256, /* enough for any that these calls fill */
};

/* The calls that change nothing but a buffer, and the position in a file that the run has opened.
 * The numbers are those of their arguments. */
static const struct {
    int call;
    int buffer;
    int size;
    bool needs_own_file;
} readers[] = {
    {SYS_getpid, NONE},
    {SYS_gettid, NONE},
    {SYS_getuid, NONE},
    {SYS_geteuid, NONE},
    {SYS_access, NONE},
    {SYS_sched_yield, NONE},
    {SYS_stat, 1, NONE},
    {SYS_lstat, 1, NONE},
    {SYS_fstat, 1, NONE},
    {SYS_newfstatat, 2, NONE},
    {SYS_statx, 4, NONE},
    {SYS_clock_gettime, 1, NONE},
    {SYS_getcwd, 0, 1},
    {SYS_readlink, 1, 2},
    {SYS_getrandom, 0, 1},
    {SYS_read, 1, 2, true},
    {SYS_pread64, 1, 2, true},
    {SYS_getdents64, 1, 2, true},
    {SYS_lseek, NONE, NONE, true},
    {SYS_close, NONE, NONE, true},
};

static bool is_own(const TkStandIns *own, long file) {
    return (unsigned)file < TK_STAND_IN_FILES && own->is_open[(unsigned)file];
}

static bool leaves_no_trace(const TkStandIns *own, int call, const Argument *arguments,
                            bool (*keep)(char *start, size_t size)) {
    int file = (int)arguments[0].number;
    if (call == SYS_write)
        return file == STDOUT_FILENO || file == STDERR_FILENO;
    if (call == SYS_openat)
        return (arguments[2].number & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY;
    if (call == SYS_futex)
        return (arguments[1].number & FUTEX_CMD_MASK) == FUTEX_WAKE;
    if (call == SYS_brk)
        return true;
    if (call == SYS_ioctl && arguments[1].number == TCGETS)
        return keep(arguments[2].address, SIZE_OF_RECORD);
    if (call == SYS_ioctl || call == SYS_fcntl)
        return is_own(own, file) && (call == SYS_ioctl ? arguments[1].number == FIOCLEX
                                                       : arguments[1].number == F_GETFD);
    for (size_t index = 0; index < sizeof readers / sizeof *readers; index++) {
        if (readers[index].call != call)
            continue;
        int buffer = readers[index].buffer;
        int size = readers[index].size;
        return (!readers[index].needs_own_file || is_own(own, file)) &&
               (buffer == NONE || keep(arguments[buffer].address,
                                       size == NONE ? SIZE_OF_RECORD : arguments[size].number));
    }
    return false;
}

/* Mappings come from the pool. The latest can be given back, and any other simply stays. */
static bool map(TkStandIns *own, int call, const Argument *arguments, greg_t *result) {
    size_t size = ((size_t)arguments[1].number + PAGE - 1) / PAGE * PAGE;
    char *free_part = own->pool + own->pool_used;
    *result = call == SYS_mremap ? -ENOMEM : 0;
    if (call == SYS_munmap && size <= own->pool_used && arguments[0].address == free_part - size) {
        memset(arguments[0].address, 0, size);
        own->pool_used -= size;
    }
    if (call != SYS_mmap)
        return true;
    if (arguments[2].number != (PROT_READ | PROT_WRITE) || size == 0 ||
        (int)arguments[3].number != (MAP_PRIVATE | MAP_ANONYMOUS) ||
        size > TK_STAND_IN_POOL - own->pool_used)
        return false;
    own->pool_used += size;
    *result = (greg_t)free_part;
    return true;
}

bool tk_stand_in(TkStandIns *own, int number, void *context,
                 bool (*keep)(char *start, size_t size)) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    Argument arguments[] = {{registers[REG_RDI]}, {registers[REG_RSI]}, {registers[REG_RDX]},
                            {registers[REG_R10]}, {registers[REG_R8]},  {registers[REG_R9]}};
    /* Python's own mmap objects may be resized, and would not bear a refusal. */
    if (number == SYS_mremap &&
        ((uintptr_t)arguments[0].address - (uintptr_t)own->pool) >= own->pool_used)
        return false;
    if (number == SYS_mmap || number == SYS_munmap || number == SYS_mremap)
        return map(own, number, arguments, &registers[REG_RAX]);
    if (!leaves_no_trace(own, number, arguments, keep))
        return false;
    /* The heap may not shrink below the snapshot. A break of 0 only asks where it is. */
    if (number == SYS_brk && arguments[0].number < own->first_break)
        arguments[0].number = 0;
    long result = syscall(number, arguments[0].number, arguments[1].number, arguments[2].number,
                          arguments[3].number, arguments[4].number, arguments[5].number);
    registers[REG_RAX] = result < 0 ? -errno : result;
    own->has_moved_break |= number == SYS_brk;
    if (number == SYS_close)
        own->is_open[(unsigned)arguments[0].number] = false;
    if (number != SYS_openat || result < 0)
        return true;
    if (result >= TK_STAND_IN_FILES)
        close((int)result);
    else
        own->is_open[result] = true;
    return result < TK_STAND_IN_FILES;
}

#else

bool tk_stand_in(__attribute__((unused)) TkStandIns *own, __attribute__((unused)) int number,
                 __attribute__((unused)) void *context,
                 __attribute__((unused)) bool (*keep)(char *start, size_t size)) {
    return false;
}

#endif
