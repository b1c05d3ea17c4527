/* What `testkin cc` says about each function that it instruments.
 *
 * A description lies in the program's read-only data. The runtime copies it into the recording
 * when the function first runs, so a recording can be read after its program has been stripped,
 * rebuilt or deleted. */
#pragma once

#include <stdint.h>

enum {
    /* Has probes for compared values and time slices. */
    TK_WIRE_FULL = 1,
    /* Another function of its file jumps to it in place of calling it. */
    TK_WIRE_TAIL_CALLED = 2,
    TK_WIRE_OPTIMISED = 4,
};

/* Followed by NUL-terminated strings and unsigned LEB128 numbers:
 *
 *     name, symbol
 *     number of files; each file's absolute path. The first holds the function
 *     number of blocks; for each, its number of places and each place as (file, line)
 *     for each counter, (1 + the block it leaves, or 0 if it leaves none; the block it enters)
 *     for each comparison, (file, line)
 */
typedef struct {
    uint64_t code_hash;
    uint32_t size; /* in bytes, with all that follows */
    uint32_t counters;
    uint32_t comparisons;
    uint32_t flags;
    int32_t slot; /* from the start of this description to the function's TkWireSlot */
    uint32_t unused;
} TkWireDescription;
