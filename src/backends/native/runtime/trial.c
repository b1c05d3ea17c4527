/* Runs one test on one mutant, as backends/native/wire/trial.h orders. */
#include "backends/native/runtime/runtime.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>

enum {
    CODE_PAGE_SIZE = 4096,
    MICROSECONDS = 1000000,
};

/* What a test function that is skipped goes on to, in place of its own code. */
#pragma GCC visibility push(hidden)
extern const char skipping_code[] __asm__("__testkin_skip");
uint64_t skipped_result __asm__("__testkin_skipped_result");
#pragma GCC visibility pop

__asm__(".text\n"
        ".globl __testkin_skip\n"
        ".hidden __testkin_skip\n"
        "__testkin_skip:\n"
        "movq __testkin_skipped_result(%rip), %rax\n"
        "ret\n");

static bool replace_code(const TkWirePatch *patch, uint64_t bias, const uint8_t *from,
                         const uint8_t *to) {
    const uint64_t *code_hash = (const uint64_t *)(bias + patch->description);
    uint8_t *code = (uint8_t *)(bias + patch->address);
    uint32_t size = patch->size % TK_WIRE_LONGEST_INSTRUCTION;
    if (!tk_is_readable(code_hash) || *code_hash != patch->code_hash)
        return false;
    for (uint32_t index = 0; index < size; index++) {
        if (code[index] != from[index])
            return false;
    }
    uint64_t page = (uint64_t)code & -(uint64_t)CODE_PAGE_SIZE;
    if (tk_system_call(SYS_mprotect, (long)page, (long)((uint64_t)code + size - page),
                       PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    tk_copy(code, to, size);
    return true;
}

/* In every module that this process has. Those of other processes do not fit. */
static void put_mutant(bool is_in_place) {
    TkWireReport *report = &tk_trial->report;
    for (uint32_t index = 0; index < tk_trial->order.patch_count; index++) {
        const TkWirePatch *patch = &tk_trial->order.patches[index % TK_WIRE_MOST_PATCHES];
        for (uint32_t module = 0; module < report->module_count && module < TK_WIRE_MOST_MODULES;
             module++) {
            if (replace_code(patch, report->load_biases[module],
                             is_in_place ? patch->original : patch->mutated,
                             is_in_place ? patch->mutated : patch->original))
                report->patches_made++;
        }
    }
}

/* Steps bound most loops. This is for those in other code, or without probes for steps. */
static void bound_processor_time(void) {
    uint64_t time = tk_trial->order.processor_microseconds;
    struct itimerval timer = {{0, 0}, {(long)(time / MICROSECONDS), (long)(time % MICROSECONDS)}};
    if (time)
        tk_system_call(SYS_setitimer, ITIMER_PROF, (long)&timer, 0);
}

static void open_window(void) {
    if (!tk_trial->report.is_open) {
        tk_trial->report.is_open = 1;
        if (atomic_exchange(&tk_trial->server.is_wanted, 0))
            tk_server_serve();
        tk_trial->report.steps_left = tk_trial->order.steps;
    }
    bound_processor_time();
    put_mutant(true);
}

static void close_window(void) {
    tk_trial->report.is_open = 0;
    if (tk_trial->report.patches_made)
        put_mutant(false);
}

static void note_module(void) {
    TkWireReport *report = &tk_trial->report;
    tk_module_find();
    for (uint32_t module = 0; module < report->module_count && module < TK_WIRE_MOST_MODULES;
         module++) {
        if (report->load_biases[module] == tk_module_load_bias())
            return;
    }
    report->load_biases[report->module_count++ % TK_WIRE_MOST_MODULES] = tk_module_load_bias();
}

void tk_trial_start_module(void) {
    TkWireReport *report = &tk_trial->report;
    int32_t process = (int32_t)tk_system_call(SYS_getpid, 0, 0, 0);
    if (report->latest_process != process)
        report->processes++;
    report->latest_process = process;
    note_module();
    if (tk_trial->subject.role == TK_WIRE_OUTSIDE)
        report->has_begun = 1;
    if (tk_trial->subject.role == TK_WIRE_OUTSIDE || report->is_open)
        open_window();
}

/* For each test that starts. The stored name may have been cut short. */
static bool is_own_test(const char *name) {
    TkWireReport *report = &tk_trial->report;
    const char *wanted = tk_trial->subject.name;
    uint32_t place = report->tests_seen++;
    for (uint32_t index = 0; index + 1 < TK_WIRE_LONGEST_NAME && (name[index] || wanted[index]);
         index++) {
        if (name[index] != wanted[index])
            return false;
    }
    if (report->namesakes_seen++ != tk_trial->subject.occurrence)
        return false;
    report->place = place;
    return true;
}

void tk_trial_enter(const TkWireDescription *description, TkWireRole role, const uint64_t *stack) {
    TkWireReport *report = &tk_trial->report;
    if (tk_trial->order.notes_functions)
        tk_trial->has_run[description->code_hash % TK_WIRE_FUNCTION_BUCKETS] = 1;
    if (role == TK_WIRE_OUTSIDE || role == TK_WIRE_TEARDOWN ||
        tk_trial->subject.role != TK_WIRE_TEST_FUNCTION ||
        !tk_segments_starts(&report->test, description, role, stack))
        return;
    bool is_test = role == TK_WIRE_TEST_FUNCTION;
    bool is_own = is_test ? is_own_test((const char *)(description + 1))
                          : report->tests_seen == tk_trial->subject.place;
    if (is_own)
        open_window();
    else
        close_window();
    if (is_test && is_own) {
        report->has_begun = 1;
        tk_segments_describe(&report->test, role, stack);
    } else if (is_test) {
        report->test.role = TK_WIRE_OUTSIDE;
        report->test.frame = 0;
        skipped_result = tk_trial->subject.skipped_result;
        /* The probe's call returns there. */
        ((uint64_t *)stack)[-1] = (uint64_t)skipping_code;
    }
}

/* A test that is only marked cannot be skipped, so those before it run as they are. */
void tk_trial_begin_test(const char *name) {
    if (tk_trial->subject.role != TK_WIRE_MARKED_TEST)
        return;
    if (!is_own_test(name)) {
        close_window();
        return;
    }
    open_window();
    tk_trial->report.has_begun = 1;
}

void tk_trial_end_test(uint32_t outcome) {
    if (tk_trial->subject.role != TK_WIRE_MARKED_TEST || !tk_trial->report.is_open)
        return;
    tk_trial->report.outcome = outcome;
    tk_trial->report.is_open = 0;
    tk_system_call(SYS_exit_group, 0, 0, 0);
}

void tk_trial_hit_bound(void) {
    tk_trial->report.has_hit_bound = 1;
    tk_system_call(SYS_kill, tk_system_call(SYS_getpid, 0, 0, 0), SIGKILL, 0);
}
