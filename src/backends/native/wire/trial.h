/* The memory that `testkin verify` shares with every process of one test command, in place of a
 * recording. It tells the runtime which test to run and which instructions to replace.
 *
 * A command can be run whole for each mutant. But if it has only one process with probes, that can
 * also stop just before the test and become a server, which forks a child for each mutant. A filter
 * ends a child that tries anything but to read files and print. So no child can harm the next, and
 * its output and status are all that the rest of the command would have seen of it.
 *
 * Mutated code can write anything here. testkin writes all of an order afresh for each run. */
#pragma once

#include "backends/native/wire/recording.h"

#include <linux/filter.h>

#define TK_WIRE_TRIAL_MAGIC UINT64_C(0x6c616972746e696b)
/* In a system call's last argument, it tells the filter that the runtime made the call. */
#define TK_WIRE_OWN_CALL 0x746b696e
#define TK_WIRE_NO_PLACE UINT32_MAX

enum {
    TK_WIRE_LONGEST_INSTRUCTION = 16,
    TK_WIRE_MOST_PATCHES = 256,
    TK_WIRE_MOST_MODULES = 32,
    TK_WIRE_LONGEST_NAME = 4097,
    TK_WIRE_LONGEST_FILTER = 256,
    TK_WIRE_FUNCTION_BUCKETS = 1 << 16,
    TK_WIRE_LONGEST_INPUT = 1 << 16,
    TK_WIRE_LONGEST_OUTPUT = 1 << 19,
};

/* It fits any module that has this function's description and these bytes at these addresses, which
 * are the linker's. */
typedef struct {
    uint64_t description;
    uint64_t code_hash;
    uint64_t address;
    uint32_t size;
    uint8_t original[TK_WIRE_LONGEST_INSTRUCTION];
    uint8_t mutated[TK_WIRE_LONGEST_INSTRUCTION];
} TkWirePatch;

/* The mutant is in place from the test's first set-up until that of the next test. Other test
 * functions return at once. */
typedef struct {
    uint32_t role;       /* TK_WIRE_OUTSIDE if the test is the whole command */
    uint32_t occurrence; /* how many tests of its name come before it */
    uint32_t place;      /* how many of any name do, if an earlier run has found that out */
    uint32_t skipped_result;
    uint32_t takes_roster;
    char name[TK_WIRE_LONGEST_NAME];
    char globs[TK_WIRE_TEARDOWN + 1][TK_WIRE_GLOBS_SIZE];
} TkWireSubject;

typedef struct {
    int64_t steps; /* that the processes may take together, once the mutant is in place */
    uint64_t processor_microseconds; /* that each may take; 0 for any */
    uint32_t notes_functions;
    uint32_t patch_count;
    TkWirePatch patches[TK_WIRE_MOST_PATCHES];
} TkWireOrder;

/* What the processes of one run have seen. */
typedef struct {
    int64_t steps_left;
    uint32_t has_hit_bound;
    _Atomic uint32_t processes; /* with probes */
    int32_t latest_process;
    uint32_t patches_made;
    uint32_t is_open; /* the mutant is in place */
    uint32_t has_begun;
    uint32_t outcome; /* as in TkWireSegment */
    _Atomic uint32_t tests_seen;
    _Atomic uint32_t namesakes_seen;
    uint32_t place;
    TkWireSegment test; /* the test function, while it may be running */
    _Atomic uint32_t module_count;
    uint64_t load_biases[TK_WIRE_MOST_MODULES]; /* of the latest modules */
} TkWireReport;

typedef struct {
    /* Futexes. The server starts by answering 1, and then answers each later number. */
    _Atomic uint32_t asked;
    _Atomic uint32_t answered;
    _Atomic uint32_t is_wanted;
    uint32_t is_command; /* no other program stands between it and testkin */
    int32_t status;      /* of the latest child, as wait() gives it; -1 if its output did not fit */
    uint32_t output_sizes[2];
    uint32_t filter_length;
    uint64_t output_inode; /* of testkin's pipe */
} TkWireServer;

/* A child touches as few of its pages as can be. */
typedef struct {
    uint64_t magic; /* with TK_WIRE_VERSION added */
    TkWireServer server;
    TkWireReport report;
    TkWireOrder order;
    TkWireSubject subject;
    struct sock_filter filter[TK_WIRE_LONGEST_FILTER];
    uint8_t has_run[TK_WIRE_FUNCTION_BUCKETS]; /* by the hash of a function's code */
    char input[TK_WIRE_LONGEST_INPUT];
    char outputs[2][TK_WIRE_LONGEST_OUTPUT]; /* standard output and error; or both in the first */
} TkWireTrial;
