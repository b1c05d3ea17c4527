/* The memory that `testkin record` shares with every process of one test command.
 *
 * Programs count straight into it, so nothing is lost to a crash, _exit, exec or SIGKILL. Records
 * are carved from the front, start out as zeros and are never freed. They name each other by
 * offset, as each process maps the memory elsewhere; offset 0 means none.
 *
 * Each thread has counters of its own, which keeps counts exact without locked instructions. */
#pragma once

#include "backends/native/wire/description.h"

#include <stdint.h>

#define TK_WIRE_VARIABLE "TESTKIN_RECORDING"
#define TK_WIRE_MAGIC UINT64_C(0x316e696b74736574)

typedef uint32_t TkWireOffset;

enum {
    /* Raise this with any change to this folder's layouts or to the probes. */
    TK_WIRE_VERSION = 2,
    TK_WIRE_ALIGNMENT = 16,
    TK_WIRE_TIMELINE_BUCKETS = 512,
    TK_WIRE_GLOBS_SIZE = 1024,
    TK_WIRE_SLICES = 32,
    TK_WIRE_FIRST_SLICE_STEPS = 4,
    TK_WIRE_VALUE_BITS = 6,
    TK_WIRE_VALUE_LIMIT = 65536,
    TK_WIRE_NEAR_LIMIT = 2,
};

enum {
    TK_WIRE_TROUBLE_VERSION = 1,
    TK_WIRE_TROUBLE_SPACE = 2,
};

typedef enum {
    TK_WIRE_OUTSIDE,
    TK_WIRE_TEST_FUNCTION,
    TK_WIRE_SETUP,
    TK_WIRE_TEARDOWN,
    TK_WIRE_MARKED_TEST,
} TkWireRole;

typedef struct {
    /* These three keep their place in every version. */
    uint64_t magic;
    uint32_t version;
    _Atomic uint32_t trouble;

    _Atomic uint64_t used;
    _Atomic TkWireOffset segment; /* the current one, which links to all before it */
    _Atomic TkWireOffset timelines[TK_WIRE_TIMELINE_BUCKETS]; /* the latest, by thread id */
    /* Indexed by role: globs for function names, each ending in a newline. */
    char globs[TK_WIRE_TEARDOWN + 1][TK_WIRE_GLOBS_SIZE];
} TkWireHeader;

/* A stretch of the run: one test, one fixture, or the time between. All threads and processes
 * count towards the current segment. */
typedef struct {
    TkWireOffset previous;
    _Atomic TkWireOffset counter_sets;
    TkWireOffset name;
    uint32_t role;
    uint32_t overlapped; /* with a test on another thread */
    uint32_t outcome;    /* 1 + what testkin_end() was told; 0 if it was not called */
    int32_t process;
    int32_t thread;
    uint64_t started; /* nanoseconds */
    uint64_t ended;   /* 0 if its end was not seen */
    /* For a function: the thread pointer, where its return address lies, and that address. */
    uint64_t thread_pointer;
    uint64_t frame;
    uint64_t return_address;
} TkWireSegment;

/* One thread's time within one segment, in steps: calls and turns of loops. A slice is
 * TK_WIRE_FIRST_SLICE_STEPS << level steps long. When all TK_WIRE_SLICES are used, the level goes
 * up and neighbours merge. */
typedef struct {
    int64_t steps_left; /* in the current slice */
    TkWireOffset segment;
    int32_t thread;
    _Atomic TkWireOffset active; /* the counter sets that may have changed in the current slice */
    uint32_t level;
    uint32_t slice;
} TkWireTimeline;

/* What one function did on one timeline. Followed by a uint64_t for each counter and, if it is
 * TK_WIRE_FULL, a TkWireMarks for each counter and a TkWireComparison for each comparison. */
typedef struct {
    uint64_t steps_left; /* the address of its timeline's, for the probes */
    TkWireOffset next;
    TkWireOffset next_active;
    TkWireOffset description;
    TkWireOffset timeline;
    TkWireOffset slot;
    uint32_t level; /* that its marks are at */
    _Atomic uint32_t is_active;
    uint32_t unused;
} TkWireCounterSet;

typedef struct {
    uint32_t slices;     /* a bit for each finished slice in which the counter moved */
    uint32_t count_seen; /* the counter's low half when the last of them ended */
} TkWireMarks;

/* A byte for each feature, since storing one is cheaper than setting a bit. */
typedef struct {
    uint8_t values[1 << TK_WIRE_VALUE_BITS];
    uint8_t near[8]; /* indexed by the clamped difference + TK_WIRE_NEAR_LIMIT */
} TkWireComparison;

/* Where a function's probes find its counter set. A program has one slot for each function, and
 * each thread mirrors them all in the recording. */
typedef struct {
    _Atomic uint64_t counter_set_address; /* 0 sends the probes to the runtime */
    TkWireOffset record; /* in a mirror the counter set; in the program the description */
    uint32_t role;       /* in the program */
} TkWireSlot;

static inline uint64_t tk_wire_marks_offset(uint64_t counters) {
    return sizeof(TkWireCounterSet) + counters * sizeof(uint64_t);
}

static inline uint64_t tk_wire_comparisons_offset(uint64_t counters) {
    return tk_wire_marks_offset(counters) + counters * sizeof(TkWireMarks);
}

static inline uint64_t tk_wire_counter_set_size(const TkWireDescription *description) {
    if (!(description->flags & TK_WIRE_FULL))
        return tk_wire_marks_offset(description->counters);
    return tk_wire_comparisons_offset(description->counters) +
           description->comparisons * sizeof(TkWireComparison);
}

/* The same set of slices after neighbours have merged `times` times. */
static inline uint32_t tk_wire_merge_slices(uint32_t slices, uint32_t times) {
    for (; times > 0 && slices > 1; times--) {
        slices = (slices | slices >> 1) & 0x55555555U;
        slices = (slices | slices >> 1) & 0x33333333U;
        slices = (slices | slices >> 2) & 0x0f0f0f0fU;
        slices = (slices | slices >> 4) & 0x00ff00ffU;
        slices = (slices | slices >> 8) & 0x0000ffffU;
    }
    return slices;
}
