/* The static analysis of a whole program or shared library. */
#pragma once

#include "backends/native/binary/image.h"

/* Offsets from the start of the function. */
typedef struct {
    guint32 first;
    guint32 last;      /* instruction */
    TkControl control; /* of that instruction */
} TkRoutineBlock;

typedef struct {
    guint32 block;
    TkFlowPlace place;
} TkRoutinePlace;

typedef struct {
    guint64 address;
    guint64 size;
    guint64 undecodable_at; /* an address; 0 if all of it was decoded */
    guint64 code_hash;      /* without addresses */
    guint64 pair_count;
    TkFlowPlace place;
    guint32 unresolved_jumps;
    /* Without a source file to tell them apart: how many before it have the same symbol or, if it
     * has none, the same hash. */
    guint32 earlier_namesakes;
} TkRoutineFacts;

/* A function of machine code. One that cannot be decoded has no blocks. */
typedef struct {
    TkRoutineFacts facts;
    char *symbol;   /* or NULL */
    GArray *blocks; /* of TkRoutineBlock, in order */
    GArray *places; /* of TkRoutinePlace, in order */
    GArray *arcs;   /* of TkFlowArc */
    TkFlow flow;
} TkRoutine;

typedef struct {
    GPtrArray *files; /* that places refer to; empty without debug information */
    GArray *routines; /* of TkRoutine, in order of address */
} TkProgram;

/* Takes the result from the cache (backends/native/binary/cache.h) if it is there, and else puts it
 * there. */
TkProgram *tk_program_analyse(const char *path, GError **error);
TkProgram *tk_program_new(void);
void tk_program_free(TkProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkProgram, tk_program_free)

/* An empty one, valid until the next is added. */
TkRoutine *tk_program_add_routine(TkProgram *program);

static inline const TkRoutine *tk_program_routine(const TkProgram *program, guint index) {
    return &g_array_index(program->routines, TkRoutine, index);
}

/* Its name in the source, or else its address. The caller frees it. */
char *tk_routine_name(const TkRoutine *routine);
