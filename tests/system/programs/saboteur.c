/* Preloaded into testkin, it counts SQLite's steps on the disk, and spoils the one that $SABOTAGE
 * numbers. It tears that write and kills the process; or with $DISK_FILLS, no file may grow from
 * then on. Without $SABOTAGE it prints the count. */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic long steps;
static long spoilt_step;
static bool disk_fills;

__attribute__((constructor)) static void start(void) {
    const char *step = getenv("SABOTAGE");
    spoilt_step = step ? strtol(step, NULL, 10) : 0;
    disk_fills = getenv("DISK_FILLS") != NULL;
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void finish(void) {
    if (spoilt_step == 0)
        fprintf(stderr, "steps: %ld\n", (long)steps);
}

static bool is_spoilt(void) {
    return ++steps >= spoilt_step && spoilt_step > 0;
}

ssize_t spoil_write(int file, const void *bytes, size_t size, off64_t offset) __asm__("pwrite64");
int spoil_sync(int file) __asm__("fdatasync");

ssize_t spoil_write(int file, const void *bytes, size_t size, off64_t offset) {
    struct stat state;
    bool is_hit = is_spoilt();
    if (is_hit && !disk_fills) {
        syscall(SYS_pwrite64, file, bytes, size / 2, offset);
        raise(SIGKILL);
    }
    if (is_hit && fstat(file, &state) == 0 && offset + (off64_t)size > state.st_size) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

/* A kill loses nothing that has been written, so there is no need to wait for the disk. */
int spoil_sync(int file) {
    (void)file;
    if (is_spoilt() && !disk_fills)
        raise(SIGKILL);
    return 0;
}
