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

/* A process may be started without that variable. But it still inherits its limits, and Linux has
 * no use for RLIMIT_LOCKS. So that holds this mark, the recorder's process and its descriptor. */
#define TK_WIRE_MARK UINT64_C(0x746b)
#define TK_WIRE_MARK_BITS 24

/* Finds an integer's highest bit. Old processors take this for `bsr`, which counts from the other
 * end and is several times slower on AMD's. So only the same instruction can read its result. */
#define TK_WIRE_SCAN "lzcntq"

/* The runtime's one thread-local symbol. libtool declares each global that `nm` shows as a plain C
 * variable, which would not link. It passes over a name with a dot. */
#define TK_WIRE_MIRROR "__testkin_mirror.tls"

typedef uint32_t TkWireOffset;

enum {
    /* Raise this with any change to this folder's layouts or to the probes. */
    TK_WIRE_VERSION = 6,
    TK_WIRE_ALIGNMENT = 16,
    TK_WIRE_TIMELINE_BUCKETS = 512,
    TK_WIRE_GLOBS_SIZE = 1024,
    TK_WIRE_SLICES = 32,
    TK_WIRE_FIRST_SLICE_STEPS = 4,
    TK_WIRE_VALUE_BITS = 6,
    TK_WIRE_VALUE_LIMIT = 65536,
    TK_WIRE_NEAR_LIMIT = 2,
    TK_WIRE_SMALL_LIMIT = 256,
    TK_WIRE_WIDTHS = 65,
};

/* The kinds of value, as numbers of bits in a mask. */
enum {
    TK_WIRE_ZERO,
    TK_WIRE_ONE,
    TK_WIRE_UP_TO_7_BITS,
    TK_WIRE_UP_TO_8_BITS,
    TK_WIRE_UP_TO_16_BITS,
    TK_WIRE_UP_TO_32_BITS,
    TK_WIRE_UP_TO_53_BITS,
    TK_WIRE_PAST_53_BITS,
    /* Every negative integer has this kind, and the one that lies as far above it as its size does
     * above TK_WIRE_ZERO. */
    TK_WIRE_NEGATIVE,
    TK_WIRE_POSITIVE_FLOAT = 2 * TK_WIRE_NEGATIVE,
    TK_WIRE_NEGATIVE_FLOAT,
    TK_WIRE_INFINITE,
    TK_WIRE_NOT_A_NUMBER,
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
    uint32_t takes_roster; /* in their place, the functions that are handed to a framework count */
} TkWireHeader;

/* A function that is handed to Unity, cmocka or Check. A list of them ends in one without a role.
 */
typedef struct {
    uint64_t function;
    const char *title; /* the framework's name for a test; or NULL */
    uint64_t role;
} TkWireRosterEntry;

/* A stretch of the run: one test, one fixture, or the time between. All threads and processes
 * count towards the current segment. */
typedef struct {
    TkWireOffset previous;
    _Atomic TkWireOffset counter_sets;
    TkWireOffset name;
    TkWireOffset title; /* as in TkWireRosterEntry */
    uint32_t role;
    uint32_t overlapped;    /* with a test on another thread */
    uint32_t outcome;       /* 1 + what testkin_end() was told; 0 if it was not called */
    uint32_t lost_variable; /* some process found the recording by TK_WIRE_MARK */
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
 * TK_WIRE_FULL, a TkWireMarks for each counter, a TkWireComparison for each comparison, and a
 * TkWireGauge for each result and then each loop. */
typedef struct {
    uint64_t steps_left; /* the address of its timeline's, for the probes */
    TkWireOffset next;
    TkWireOffset next_active;
    TkWireOffset description;
    TkWireOffset timeline;
    TkWireOffset slot;
    uint32_t level; /* that its marks are at */
    _Atomic uint32_t is_active;
    /* For the probes, which have no register to spare for a table elsewhere: the mask for each
     * result of TK_WIRE_SCAN. The sign has none, and the last is for zero. */
    uint8_t kind_masks[TK_WIRE_WIDTHS];
} TkWireCounterSet;

typedef struct {
    uint32_t slices;     /* a bit for each finished slice in which the counter moved */
    uint32_t count_seen; /* the counter's low half when the last of them ended */
} TkWireMarks;

/* A byte for each feature, since storing one is cheaper than setting a bit. */
typedef struct {
    uint8_t values[1 << TK_WIRE_VALUE_BITS];
    uint8_t near[8];   /* indexed by the clamped difference + TK_WIRE_NEAR_LIMIT */
    uint32_t kinds[2]; /* of its left and right operands */
    uint32_t met[TK_WIRE_SMALL_LIMIT / 32]; /* a bit for each small operand beside a constant */
} TkWireComparison;

/* Each entry to a loop marks how often it turned since the last. */
typedef struct {
    uint64_t turns_seen; /* what its back edges had counted by then, less one */
    uint8_t turns[4];    /* by 1 + that number, up to 2; the first entry marks 0 */
    uint32_t kinds;      /* for a result */
} TkWireGauge;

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

static inline uint64_t tk_wire_gauges_offset(uint64_t counters, uint64_t comparisons) {
    return tk_wire_comparisons_offset(counters) + comparisons * sizeof(TkWireComparison);
}

static inline uint64_t tk_wire_counter_set_size(const TkWireDescription *description) {
    if (!(description->flags & TK_WIRE_FULL))
        return tk_wire_marks_offset(description->counters);
    return tk_wire_gauges_offset(description->counters, description->comparisons) +
           ((uint64_t)description->results + description->loops) * sizeof(TkWireGauge);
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
