/* The memory that a Go test program shares with testkin: a header, rows, and then texts. The
 * program adds a row when it first meets a key with a detail. Keys and details are those of
 * backends/plugin/wire/log.h. plugins/go/probes/recording.go has the same layout. */
#pragma once

#include <stdint.h>

#define TK_GO_VARIABLE "TESTKIN_GO_RECORDING" /* names the file */

enum {
    TK_GO_MOST_ROWS = 1 << 21,
    TK_GO_MOST_TEXT = 1 << 24,
};

typedef enum {
    TK_GO_MODE_MUTANT,
    TK_GO_MODE_RECORDING,
    TK_GO_MODE_CONTROL, /* it counts blocks, and notes the switches that are asked */
} TkGoMode;

typedef struct {
    uint64_t mode;
    uint64_t mutant;     /* its key */
    uint64_t most_steps; /* under that */
    uint32_t row_count;
    uint32_t text_size;
} TkGoHeader;

/* The detail of a value in an interface has the address of its type, and the text is its name. */
typedef struct {
    uint64_t key;
    uint64_t detail;
    uint64_t count; /* of a block; else 0 */
    uint32_t next;  /* the program's own */
    uint32_t text;  /* 1 + the offset of one that ends in NUL; or 0 */
} TkGoRow;

/* The keys that belong to no function. */
typedef enum {
    TK_GO_BEGUN = 1, /* a test function has */
    TK_GO_ENDED,
    TK_GO_CHILDREN, /* it has started a process */
    TK_GO_SHARING,  /* one subtest may leave state for the next */
    TK_GO_PARENT,   /* the text names a test that has subtests */
    TK_GO_OUT_OF_STEPS,
    TK_GO_UNORDERED, /* test code has looped over a map */
    TK_GO_EVENT_COUNT,
} TkGoEvent;

enum {
    TK_GO_DETAIL_OF_SWITCH = 1,
    /* A comparison's detail also has the shapes of its operands from here on, the left one first.
     */
    TK_GO_OPERAND_SHIFT = 10,
};
