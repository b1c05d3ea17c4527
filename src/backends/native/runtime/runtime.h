/* The runtime, which `testkin cc` puts into every object file; the linker keeps one copy for each
 * program or shared library. The copies share nothing but the recording.
 *
 * Probes call in from anywhere: signal handlers, allocators, functions with live vector
 * registers. So this code takes no lock, uses general registers only, and makes its own system
 * calls, which also keeps it clear of errno and of a suite's mocks. */
#pragma once

#include "backends/native/wire/trial.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

#pragma GCC visibility push(hidden)

/* mapping.c */

/* NULL outside `testkin record`. */
extern TkWireHeader *tk_recording;
/* NULL outside `testkin verify`. */
extern TkWireTrial *tk_trial;

const char *tk_mapping_path(void);
void tk_mapping_open(void);
void tk_mapping_close(TkWireHeader *header);
/* Zeroed memory in the recording; 0 once it is full, which is noted there. */
TkWireOffset tk_mapping_allocate(uint64_t size);
TkWireOffset tk_mapping_copy(const void *bytes, uint64_t size);
/* NULL for offset 0, and for one beyond what this copy of the runtime could map. */
void *tk_mapping_at(TkWireOffset offset);

/* module.c */

/* Calls the C library, and so is not for probes. */
void tk_module_find(void);
uint64_t tk_module_load_bias(void);
TkWireOffset tk_module_copy_description(const TkWireDescription *description);

/* roster.c */

/* These take the second and third arguments of the framework's function, or else a list. */
void tk_roster_note_list(TkWireRosterEntry *list);
void tk_roster_note_cmocka(const void *tests, uint64_t count);
void tk_roster_note_check(const void *test);
void tk_roster_note_fixtures(uint64_t setup, uint64_t teardown);
TkWireRole tk_roster_role_of(const TkWireDescription *description);
/* For a test that starts. It may be NULL. */
const char *tk_roster_take_title(const TkWireDescription *description);

/* segments.c */

TkWireRole tk_segments_role_of(const TkWireDescription *description);
/* Starts or ends a segment if a function is entered or resumed with its stack at `stack`. */
void tk_segments_follow(const TkWireDescription *description, TkWireRole role,
                        const uint64_t *stack, bool entered);
void tk_segments_leave_process(void);
/* For a function that is entered. */
bool tk_segments_starts(const TkWireSegment *current, const TkWireDescription *description,
                        TkWireRole role, const uint64_t *stack);
/* `frame` is where the segment's function keeps its return address, if it has a function. */
void tk_segments_describe(TkWireSegment *segment, TkWireRole role, const uint64_t *frame);

/* trial.c */

void tk_trial_start_module(void);
/* May make the function return at once. */
void tk_trial_enter(const TkWireDescription *description, TkWireRole role, const uint64_t *stack);
void tk_trial_begin_test(const char *name);
void tk_trial_end_test(uint32_t outcome);
void tk_trial_hit_bound(void);

/* server.c */

/* Returns in each child. A process that cannot be a server ends. */
void tk_server_serve(void);

/* slices.c */

/* The calling thread's timeline in a segment; 0 if the recording is full. */
TkWireOffset tk_slices_timeline(TkWireOffset segment);
void tk_slices_activate(TkWireOffset counter_set_offset);
void tk_slices_cut(TkWireCounterSet *running);

/* counter_sets.c */

TkWireCounterSet *tk_counter_sets_find(const TkWireDescription *description, const uint64_t *stack,
                                       bool entered);
/* Sends the next probe that looks for this counter set to the runtime. */
void tk_counter_sets_unlink(const TkWireCounterSet *counter_set);

#pragma GCC visibility pop

static inline long tk_system_call_4(long number, long first, long second, long third, long fourth) {
    register long in_r10 __asm__("r10") = fourth;
    long result = number;
    __asm__ volatile("movl %5, %%r9d\n\tsyscall\n\txorl %%r9d, %%r9d"
                     : "+a"(result)
                     : "D"(first), "S"(second), "d"(third), "r"(in_r10), "i"(TK_WIRE_OWN_CALL)
                     : "rcx", "r9", "r11", "memory", "cc");
    return result;
}

static inline long tk_system_call(long number, long first, long second, long third) {
    return tk_system_call_4(number, first, second, third, 0);
}

/* Given a bad request, this call only tries to read the word. */
static inline bool tk_is_readable(const void *word) {
    return tk_system_call_4(SYS_rt_sigprocmask, -1, (long)word, 0, sizeof(uint64_t)) != -EFAULT;
}

static inline void tk_copy(void *target, const void *source, uint64_t size) {
    __asm__ volatile("rep movsb" : "+D"(target), "+S"(source), "+c"(size) : : "memory");
}

static inline int32_t tk_thread_id(void) {
    return (int32_t)tk_system_call(SYS_gettid, 0, 0, 0);
}
