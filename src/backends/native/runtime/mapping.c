/* Finds the recording, maps it and hands out its memory. */
#include "backends/native/runtime/runtime.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SMALLEST_MAPPING = 1 << 20
};

TkWireHeader *tk_recording;
TkWireTrial *tk_trial;
static uint64_t mapped_size;

const char *tk_mapping_path(void) {
    for (char **entry = __environ; entry && *entry; entry++) {
        const char *wanted = TK_WIRE_VARIABLE "=";
        const char *text = *entry;
        while (*wanted && *wanted == *text) {
            wanted++;
            text++;
        }
        if (!*wanted)
            return text;
    }
    return NULL;
}

static TkWireHeader *map_shared(long descriptor, uint64_t size) {
    register long flags __asm__("r10") = MAP_SHARED | MAP_NORESERVE;
    register long file __asm__("r8") = descriptor;
    register long offset __asm__("r9") = 0;
    TkWireHeader *result = NULL;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"((long)SYS_mmap), "D"(0L), "S"(size), "d"((long)PROT_READ | PROT_WRITE),
                       "r"(flags), "r"(file), "r"(offset)
                     : "rcx", "r11", "memory");
    return (long)result < 0 ? NULL : result;
}

/* Under `ulimit -v` the whole recording may not fit, so settle for its front. */
static TkWireHeader *map_recording(long descriptor) {
    long size = tk_system_call(SYS_lseek, descriptor, 0, SEEK_END);
    if (size < (long)sizeof(TkWireHeader))
        return NULL;
    TkWireHeader *header = map_shared(descriptor, size);
    while (!header && size > SMALLEST_MAPPING) {
        size /= 8;
        header = map_shared(descriptor, size);
    }
    mapped_size = size;
    return header;
}

static char *prepend_text(char *start, const char *text, uint64_t length) {
    tk_copy(start - length, text, length);
    return start - length;
}

static char *prepend_number(char *start, uint64_t number) {
    do
        *--start = (char)('0' + number % 10);
    while (number /= 10);
    return start;
}

/* Writes it backwards from `end`. */
static const char *path_from_mark(char *end) {
    const uint64_t mask = (UINT64_C(1) << TK_WIRE_MARK_BITS) - 1;
    struct rlimit limit = {0, 0};
    tk_system_call(SYS_getrlimit, RLIMIT_LOCKS, (long)&limit, 0);
    if (limit.rlim_cur >> 2 * TK_WIRE_MARK_BITS != TK_WIRE_MARK)
        return NULL;
    *end = '\0';
    char *start = prepend_text(prepend_number(end, limit.rlim_cur & mask), "/fd/", 4);
    return prepend_text(prepend_number(start, limit.rlim_cur >> TK_WIRE_MARK_BITS & mask), "/proc/",
                        6);
}

void tk_mapping_open(void) {
    char room[32];
    const char *named = tk_mapping_path();
    const char *path = named ? named : path_from_mark(room + sizeof room - 1);
    if (!path || getauxval(AT_SECURE))
        return;
    long descriptor = tk_system_call(SYS_open, (long)path, O_RDWR | O_CLOEXEC, 0);
    if (descriptor < 0)
        return;
    /* The lock lasts as long as the mapping: it tells the recorder that someone still counts. */
    tk_system_call(SYS_flock, descriptor, LOCK_SH, 0);
    TkWireHeader *header = map_recording(descriptor);
    tk_system_call(SYS_close, descriptor, 0, 0);
    if (!header)
        return;

    if (header->magic == TK_WIRE_TRIAL_MAGIC + TK_WIRE_VERSION && mapped_size >= sizeof *tk_trial) {
        tk_trial = (TkWireTrial *)header;
        return;
    }
    if (header->magic == TK_WIRE_MAGIC && header->version == TK_WIRE_VERSION) {
        tk_system_call(SYS_madvise, (long)header, (long)mapped_size, MADV_DONTDUMP);
        tk_recording = header;
        TkWireSegment *current = named ? NULL : tk_mapping_at(header->segment);
        if (current)
            current->lost_variable = 1;
        return;
    }
    if (header->magic == TK_WIRE_MAGIC)
        header->trouble |= TK_WIRE_TROUBLE_VERSION;
    tk_mapping_close(header);
}

void tk_mapping_close(TkWireHeader *header) {
    tk_system_call(SYS_munmap, (long)header, (long)mapped_size, 0);
}

TkWireOffset tk_mapping_allocate(uint64_t size) {
    size = (size + TK_WIRE_ALIGNMENT - 1) & -(uint64_t)TK_WIRE_ALIGNMENT;
    uint64_t offset = atomic_fetch_add(&tk_recording->used, size);
    if (offset + size <= mapped_size)
        return (TkWireOffset)offset;
    tk_recording->trouble |= TK_WIRE_TROUBLE_SPACE;
    return 0;
}

TkWireOffset tk_mapping_copy(const void *bytes, uint64_t size) {
    TkWireOffset offset = tk_mapping_allocate(size);
    void *copy = tk_mapping_at(offset);
    if (copy)
        tk_copy(copy, bytes, size);
    return offset;
}

void *tk_mapping_at(TkWireOffset offset) {
    return offset && offset < mapped_size ? (char *)tk_recording + offset : NULL;
}
