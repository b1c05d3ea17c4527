/* Replays a trace over the bytecode. The JVM has run the test, so the replay only follows it: it
 * knows the operand stack, and so the arguments of each call and what each branch depended on. */
#pragma once

#include "backends/jvm/wire/java_trace.h"
#include "explore/formula.h"
#include "explore/loaded.h"
#include "suite/facts.h"

/* See backends/jvm/wire/java_trace.h. Its strings are interned, or NULL. */
typedef struct {
    guint32 site;
    guint32 occurrence;
    TkAssignmentKind kind;
    guint64 number;
    TkUnits text;
    const char *owner;
    const char *field;
    const char *type;
    const char *element_type;
} TkAssignment;

/* An input of a run. Each of its variables is NULL until some formula needs it. */
typedef struct {
    /* Its place, what it is cast to, and if `is_assigned` what it was given. */
    TkAssignment assignment;
    gboolean is_assigned;
    const char *name;
    gboolean is_fixture;
    gboolean came_null;
    guint32 size_on_arrival;
    guint32 object_number;
    const TkFormula *is_null;
    const TkFormula *content;
    const TkFormula *size;
} TkUnknown;

/* A choice that depended on inputs. */
typedef struct {
    guint32 site;
    guint taken;
    guint side_count;
    const TkFormula **sides; /* what leads to each; NULL for one that is not to be tried */
    guint unknown_count;     /* that had come before it */
    /* Made in equals, hashCode or toString: better kept than not, but no part of the path. */
    gboolean is_soft;
    /* A library threw, perhaps because an input was null. */
    gboolean is_guess;
} TkDecision;

typedef struct TkReplayedCall TkReplayedCall;

struct TkReplayedCall {
    const char *caller; /* these two are interned */
    const char *callee;
    guint32 program_point;
    guint32 frame_epoch;
    const char *parameters; /* as in TkCall */
    guint decision_count;   /* that had come before it */
    gboolean is_stubbing;
    gboolean is_verifying;
    const char *assertion; /* as the test spells it; or NULL */

    /* Only for calls that test code makes. */
    const char *source_text;
    gboolean is_fluent;       /* its result is for asserting more */
    const char *next_is;      /* TK_MARK_STUBBING or TK_MARK_VERIFYING: a call on its result */
    TkReplayedCall *previous; /* of a mock's answer: the answer that it was called on */
    gboolean is_answer;
    const char *input_name; /* of the answer, before it was made distinct; or NULL */
};

typedef struct {
    guint32 site;
    guint32 target; /* an operation */
} TkArcTaken;

typedef struct {
    TkArena *arena;
    GPtrArray *calls;
    GArray *decisions;
    GPtrArray *unknowns;
    GArray *arcs; /* with repeats */
    /* Interned names of what was given an input and has no model, with repeats. */
    GPtrArray *unmodelled;
    GPtrArray *checks;     /* the texts of assertions that are no calls */
    char *ending;          /* why the trace breaks off, or NULL */
    const char *exception; /* that left the test method, or NULL */
    gboolean has_failed_assertion;
    gboolean has_other_threads;
    gboolean is_too_deep;
    /* An object was made before its class was known. Its unknown now has that. */
    gboolean wants_rerun;
} TkReplay;

#define TK_BREAK_LOST "replay"

typedef struct {
    gboolean has_inputs;
    gboolean has_fixture_inputs;
    gboolean has_parameter_fields; /* as under JUnit 4's Parameterized */
    guint depth;                   /* the most decisions that may be tried another way */
    const GArray *assignments;     /* that the run was given; or NULL */
} TkReplayOptions;

/* Of a TK_JAVA_TRACE record. If it falls out of step with the trace, it ends there with
 * TK_BREAK_LOST. */
TkReplay *tk_replay(TkLoaded *loaded, TkCursor record, const TkReplayOptions *options);
void tk_replay_free(TkReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkReplay, tk_replay_free)

static inline const TkDecision *tk_replay_decision(const TkReplay *replay, guint index) {
    return &g_array_index(replay->decisions, TkDecision, index);
}
