#include "backends/python/extension/rewind.h"

#include "backends/python/extension/stand_ins.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <ucontext.h>

/* The advice keeps the kernel from joining it to an ordinary mapping. */
void *tk_rewind_map_apart(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory != MAP_FAILED && madvise(memory, size, MADV_DONTDUMP) == 0 ? memory : NULL;
}

enum {
    PAGE = 4096,
    MOST_PAGES = 1 << 14,
    MOST_REGIONS = 4096,
    LARGEST_STACK = 1 << 20,
    SIGNAL_STACK = 1 << 17,
    SIZE_OF_RESTORER = 16,
    /* What older headers lack. */
    SET_DISPATCH = 59,
    DISPATCH_ON = 1,
};

typedef struct {
    char *start;
    char *end;
} Region;

typedef struct {
    char copies[MOST_PAGES][PAGE];
    char *pages[MOST_PAGES];
    size_t page_count;
    Region regions[MOST_REGIONS];
    size_t region_count;
    Region stack;
    char stack_copy[LARGEST_STACK];
    char signal_stack[SIGNAL_STACK];
    stack_t old_signal_stack;
    struct sigaction old_on_fault;
    struct sigaction old_on_system_call;
    void (*give_up)(void);
    volatile char is_watching; /* the kernel reads it at each system call */
    TkStandIns stand_ins;
} Snapshot;

static Snapshot *snapshot;

static bool holds(Region region, const void *address) {
    return region.start <= (const char *)address && (const char *)address < region.end;
}

static bool is_protected(const char *page) {
    size_t index = 0;
    while (index < snapshot->region_count && !holds(snapshot->regions[index], page))
        index++;
    return index < snapshot->region_count;
}

static bool keep_page(char *page) {
    if (snapshot->page_count == MOST_PAGES || mprotect(page, PAGE, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy(snapshot->copies[snapshot->page_count], page, PAGE);
    snapshot->pages[snapshot->page_count++] = page;
    return true;
}

static char *page_of(char *address) {
    return address - (uintptr_t)address % PAGE;
}

/* For memory that the kernel will write to, which would fail and raise no signal. */
static bool keep_range(char *start, size_t size) {
    bool is_kept = size <= (size_t)MOST_PAGES * PAGE;
    for (char *page = page_of(start); is_kept && page < start + size; page += PAGE) {
        size_t index = is_protected(page) ? 0 : snapshot->page_count + 1;
        while (index < snapshot->page_count && snapshot->pages[index] != page)
            index++;
        is_kept = index != snapshot->page_count || keep_page(page);
    }
    return is_kept;
}

static void on_fault(__attribute__((unused)) int signal, siginfo_t *details,
                     __attribute__((unused)) void *context) {
    char was_watching = snapshot->is_watching;
    snapshot->is_watching = false;
    char *page = page_of(details->si_addr);
    /* A fault at the page that was just kept has another cause. */
    if (!is_protected(page) || page == snapshot->pages[snapshot->page_count - 1] ||
        !keep_page(page))
        snapshot->give_up();
    snapshot->is_watching = was_watching;
}

static void on_system_call(__attribute__((unused)) int signal, siginfo_t *details, void *context) {
    snapshot->is_watching = false;
    int cause = errno;
    if (!tk_stand_in(&snapshot->stand_ins, details->si_syscall, context, keep_range))
        snapshot->give_up();
    errno = cause;
    snapshot->is_watching = true;
}

static bool find_regions(char *lowest_frame, const void *exempt) {
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    size_t capacity = 0;
    bool is_known = maps != NULL;
    while (is_known && getline(&line, &capacity, maps) > 0) {
        Region region = {0};
        char rights[5] = "";
        is_known =
            sscanf(line, "%p-%p %4s", (void **)&region.start, (void **)&region.end, rights) == 3 &&
            strcmp(rights, "rwxp") != 0 && snapshot->region_count < MOST_REGIONS;
        if (holds(region, lowest_frame) && strstr(line, "[stack]"))
            snapshot->stack = (Region){lowest_frame, region.end};
        else if (is_known && strcmp(rights, "rw-p") == 0 && !holds(region, exempt) &&
                 !holds(region, snapshot))
            snapshot->regions[snapshot->region_count++] = region;
    }
    free(line);
    if (maps)
        fclose(maps);
    return is_known && snapshot->stack.end && snapshot->stack.end - lowest_frame <= LARGEST_STACK;
}

/* The return from a handler is a system call too, and must go to the kernel. */
static bool catch_signals(void) {
    stack_t stack = {.ss_sp = snapshot->signal_stack, .ss_size = SIGNAL_STACK};
    struct sigaction fault = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction call = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&stack, &snapshot->old_signal_stack);
    sigaction(SIGSEGV, &fault, &snapshot->old_on_fault);
    sigaction(SIGSYS, &call, &snapshot->old_on_system_call);
    sigaction(SIGSYS, NULL, &call);
    return prctl(SET_DISPATCH, DISPATCH_ON, call.sa_restorer, SIZE_OF_RESTORER,
                 &snapshot->is_watching) == 0;
}

/* The kernel writes to the thread's own data whenever it likes, so that is never protected. */
static bool protect(void) {
    char *thread = __builtin_thread_pointer();
    char *first = page_of(((char *)&errno < thread ? (char *)&errno : thread) - PAGE);
    char *end = page_of(thread) + (size_t)2 * PAGE;
    bool is_done = keep_range(first, (size_t)(end - first));
    for (size_t index = 0; is_done && index < snapshot->region_count; index++) {
        Region region = snapshot->regions[index];
        Region parts[] = {{region.start, region.end < first ? region.end : first},
                          {region.start > end ? region.start : end, region.end}};
        for (const Region *part = parts; is_done && part < parts + 2; part++)
            is_done = part->start >= part->end ||
                      mprotect(part->start, (size_t)(part->end - part->start), PROT_READ) == 0;
    }
    return is_done && snapshot->page_count > 0;
}

bool tk_rewind_snapshot(char *lowest_frame, const void *exempt, void (*give_up)(void)) {
    snapshot = TK_HAS_STAND_INS ? tk_rewind_map_apart(sizeof *snapshot) : NULL;
    /* The first reading may itself change the heap's size. */
    if (!snapshot || !find_regions(lowest_frame, exempt))
        return false;
    snapshot->region_count = 0;
    if (!find_regions(lowest_frame, exempt))
        return false;
    /* A test changes hundreds of pages, and each copy would otherwise take a fault of its own. */
    madvise(snapshot->copies, sizeof snapshot->copies, MADV_HUGEPAGE);
    snapshot->give_up = give_up;
    tk_stand_ins_start(&snapshot->stand_ins);
    memcpy(snapshot->stack_copy, lowest_frame, (size_t)(snapshot->stack.end - lowest_frame));
    if (catch_signals() && protect())
        return true;
    tk_rewind_release();
    return false;
}

void tk_rewind_watch(bool is_on) {
    snapshot->is_watching = (char)is_on;
}

/* Most pages are as they were, since only counts of references have risen and fallen in them. */
void tk_rewind(void) {
    tk_stand_ins_undo(&snapshot->stand_ins);
    for (size_t index = 0; index < snapshot->page_count; index++) {
        if (memcmp(snapshot->pages[index], snapshot->copies[index], PAGE) != 0)
            memcpy(snapshot->pages[index], snapshot->copies[index], PAGE);
    }
    memcpy(snapshot->stack.start, snapshot->stack_copy,
           (size_t)(snapshot->stack.end - snapshot->stack.start));
}

void tk_rewind_release(void) {
    for (const Region *region = snapshot->regions;
         region < snapshot->regions + snapshot->region_count; region++)
        mprotect(region->start, (size_t)(region->end - region->start), PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &snapshot->old_on_fault, NULL);
    sigaction(SIGSYS, &snapshot->old_on_system_call, NULL);
    sigaltstack(&snapshot->old_signal_stack, NULL);
}
