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
 *     tk_hash_source() of that first file as it was compiled; 0 if it could not be read
 *     number of blocks; for each, its number of places and each place as (file, line)
 *     for each counter, (1 + the block it leaves, or 0 if it leaves none; the block it enters)
 *     for each comparison, (file, line)
 *     for each result, its block
 *     for each loop, its header, its number of back edges and the counter of each
 *
 * In the program, but not in the recording, its TkWireRun rows come after that.
 */
typedef struct {
    uint64_t code_hash;
    uint64_t data_hash; /* of the strings and tables of its own file that it refers to */
    uint32_t size;      /* in bytes, with all that follows */
    uint32_t counters;
    uint32_t comparisons;
    uint32_t results;
    uint32_t loops;
    uint32_t flags;
    uint32_t runs;
    /* The rest differs between the programs that a function is linked into. */
    int32_t slot;  /* from the start of this description to the function's TkWireSlot */
    int32_t start; /* and to its first instruction */
    /* Only set in the recording: where the path of the program or library lies there, or 0, and the
     * address that the linker gave this description. */
    uint32_t module;
    uint64_t address;
} TkWireDescription;

/* Instructions that the compiler wrote for one block and one line, with no probe among them. Runs
 * come in order of block. */
typedef struct {
    int32_t start; /* from this row */
    uint32_t size;
    uint32_t block;
    uint32_t file;
    uint32_t line;
    uint32_t comparison; /* 1 + that of its first instruction, if a probe reads that; else 0 */
    /* These two are about its last instruction. */
    int32_t callee; /* from this row to the operand of a call, as a string; or 0 */
    uint32_t gives_result;
} TkWireRun;

static inline uint64_t tk_wire_runs_offset(const TkWireDescription *description) {
    return ((uint64_t)description->size + 3) / 4 * 4;
}
