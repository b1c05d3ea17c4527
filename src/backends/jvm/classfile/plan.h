/* Where a method's probes go, and what each of their slots means. The agent rewrites by a plan, and
 * the recorder makes the same one from the same bytes to read what the slots held. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

#define TK_NO_BLOCK UINT32_MAX
#define TK_NO_LOCAL UINT32_MAX

/* With the slots that each has, in order. */
typedef enum {
    TK_PROBE_ENTRY,      /* an edge */
    TK_PROBE_BEFORE,     /* an edge: of a handler, a goto or another return */
    TK_PROBE_AFTER,      /* an edge: into the next block */
    TK_PROBE_BRANCH,     /* the edges for false and true of its TkRelation */
    TK_PROBE_RESULT,     /* the edges for true and false, or for an object and null, of a return */
    TK_PROBE_INTEGERS,   /* values, near: of a branch */
    TK_PROBE_SWITCH,     /* values, near, and an edge for each block that it leads to */
    TK_PROBE_COMPARISON, /* values, near: of lcmp and its kin */
    TK_PROBE_EQUALS,     /* values, near: of strings */
    TK_PROBE_PARAMETER,  /* kinds: of that, or of `this` */
    TK_PROBE_RETURNED,   /* kinds: of a result. All returns share the slot */
} TkProbeKind;

typedef struct {
    TkProbeKind kind;
    uint32_t operation;
    uint32_t slot; /* its first */
} TkProbe;

typedef enum {
    TK_SLOT_EDGE, /* a count */
    TK_SLOT_VALUES,
    TK_SLOT_NEAR, /* these two are sets of bits */
    TK_SLOT_KINDS,
} TkSlotKind;

/* The branch on such a result often lies in a test, which gives no features. */
typedef enum {
    TK_RESULT_OTHER,
    TK_RESULT_TRUE,
    TK_RESULT_FALSE,
    TK_RESULT_NULL,
    TK_RESULT_COUNT,
} TkResult;

typedef struct {
    TkSlotKind kind;
    uint32_t operation;
    uint32_t from; /* blocks; either may be TK_NO_BLOCK */
    uint32_t to;
    TkResult result; /* of an edge that leads to no block */
    /* Of kinds: the declared type, and the parameter's local or else TK_NO_LOCAL. */
    TkCursor type;
    uint32_t local;
} TkSlot;

typedef struct {
    TkBuffer probes; /* of TkProbe, in the order that they run within an operation */
    TkBuffer slots;  /* of TkSlot */
} TkPlan;

/* False if memory ran out. Clear it either way. */
bool tk_plan_make(const TkBytecode *code, TkPlan *plan);
void tk_plan_clear(TkPlan *plan);

static inline uint32_t tk_plan_probe_count(const TkPlan *plan) {
    return plan->probes.size / sizeof(TkProbe);
}

static inline uint32_t tk_plan_slot_count(const TkPlan *plan) {
    return plan->slots.size / sizeof(TkSlot);
}

static inline const TkProbe *tk_plan_probe(const TkPlan *plan, uint32_t index) {
    return (const TkProbe *)(const void *)plan->probes.bytes + index;
}

static inline const TkSlot *tk_plan_slot(const TkPlan *plan, uint32_t index) {
    return (const TkSlot *)(const void *)plan->slots.bytes + index;
}

/* Conditional branches come in pairs of one relation and its negation. */
typedef enum {
    TK_RELATION_EQUAL,
    TK_RELATION_LESS,
    TK_RELATION_GREATER,
    TK_RELATION_SAME,
} TkRelation;

TkRelation tk_plan_relation(uint8_t opcode);
bool tk_plan_jumps_if_it_holds(uint8_t opcode);
/* The slot, counted from a switch's first, of its edge into a block. */
uint32_t tk_plan_case_slot(const TkPlan *plan, const TkProbe *probe, uint32_t block);
