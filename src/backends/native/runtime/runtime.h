/* The runtime, which `testkin cc` puts into every object file; the linker keeps one copy for each
 * program or shared library. The copies share nothing but the recording.
 *
 * Probes call in from anywhere: signal handlers, allocators, functions with live vector
 * registers. So this code takes no lock, uses general registers only, and makes its own system
 * calls, which also keeps it clear of errno and of a suite's mocks. */
#pragma once

#include "backends/native/wire/recording.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

#pragma GCC visibility push(hidden)

/* mapping.c */

/* NULL outside `testkin record`. */
extern TkWireHeader *tk_recording;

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
TkWireOffset tk_module_copy_description(const TkWireDescription *description);

/* segments.c */

TkWireRole tk_segments_role_of(const char *function_name);
/* Starts or ends a segment if a function is entered or resumed with its stack at `stack`. */
void tk_segments_follow(const TkWireDescription *description, TkWireRole role,
                        const uint64_t *stack, bool entered);
void tk_segments_leave_process(void);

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

static inline long tk_system_call(long number, long first, long second, long third) {
    long result = number;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return result;
}

static inline int32_t tk_thread_id(void) {
    return (int32_t)tk_system_call(SYS_gettid, 0, 0, 0);
}
