/* The system calls that a run may make and still be rewound: those that only read, those that get
 * memory, and writing to its output. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define TK_HAS_STAND_INS true
#else
#define TK_HAS_STAND_INS false
#endif

enum {
    TK_STAND_IN_POOL = 64 << 20,
    TK_STAND_IN_FILES = 256,
};

/* It must lie in memory that is not rewound. */
typedef struct {
    _Alignas(4096) char pool[TK_STAND_IN_POOL]; /* for new mappings */
    size_t pool_used;
    long first_break;
    bool has_moved_break;
    bool is_open[TK_STAND_IN_FILES]; /* by this run */
} TkStandIns;

void tk_stand_ins_start(TkStandIns *own);
/* Makes the call whose arguments are in a signal's context, and leaves its result there. Returns
 * false if it might leave a trace. `keep` is told of memory that the kernel will write to. */
bool tk_stand_in(TkStandIns *own, int number, void *context,
                 bool (*keep)(char *start, size_t size));
void tk_stand_ins_undo(TkStandIns *own);
