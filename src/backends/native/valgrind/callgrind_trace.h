/* What callgrind saw one test do: how often each instruction ran and each jump was taken, and in
 * which time slices. It is read from callgrind's dumps, each of which covers one stretch of one
 * process. */
#pragma once

#include "backends/native/valgrind/binary_scope.h"
#include "util/numbering.h"

/* Addresses are the linker's. */
typedef struct {
    guint32 address;
    guint32 target; /* of a jump or a call within the file; 0 for the instruction's own count */
    guint32 slices;
    guint64 count;
} TkTraceEvent;

/* A program or a library. */
typedef struct {
    char *path;
    char *version; /* see tk_trace_file_version(); NULL if it changed meanwhile, or is gone */
    TkBinaryScope scope;
    gboolean is_out_of_reach; /* has addresses past 4 GiB */
    GArray *events;           /* of TkTraceEvent; none for a file that is left out */
    TkNumbering *numbering;
} TkTracedFile;

typedef struct {
    const TkScope *scope;
    GPtrArray *files;           /* of TkTracedFile */
    guint64 steps;              /* the dumps so far that held code in scope */
    guint level;                /* a slice is 2^level steps long */
    gboolean has_unplaced_code; /* more than stubs, outside the .text of every readable file */
} TkTrace;

TkTrace *tk_trace_new(const TkScope *scope);
void tk_trace_free(TkTrace *trace);

/* Takes the dumps in the order that they were written. Changes `text`. */
void tk_trace_add_dump(TkTrace *trace, char *text);

/* Text that differs whenever the file does; NULL if there is no file. The caller frees it. */
char *tk_trace_file_version(const char *path);
