#include "backends/jvm/classfile/mutations.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/classfile/frame.h"
#include "backends/jvm/classfile/idioms.h"
#include "backends/jvm/classfile/plan.h"

#include <stdlib.h>

#define COLLECTIONS "java/util/Collections"
#define BOX(name, words, opcode, letter)                                                           \
    {                                                                                              \
        "Ljava/lang/" name ";", words, opcode, "java/lang/" name,                                  \
            "valueOf(" letter ")Ljava/lang/" name ";"                                              \
    }

enum {
    KINDS_OF_NUMBER = 4,
    KEY_BITS = 62,
};

const TkEmptyResult tk_empty_results[] = {
    {"Ljava/lang/String;", "\"\"", TK_OP_LDC},
    {"Ljava/util/List;", "an empty list", 0, COLLECTIONS, "emptyList()Ljava/util/List;"},
    {"Ljava/util/Collection;", "an empty list", 0, COLLECTIONS, "emptyList()Ljava/util/List;"},
    {"Ljava/lang/Iterable;", "an empty list", 0, COLLECTIONS, "emptyList()Ljava/util/List;"},
    {"Ljava/util/Set;", "an empty set", 0, COLLECTIONS, "emptySet()Ljava/util/Set;"},
    {"Ljava/util/Map;", "an empty map", 0, COLLECTIONS, "emptyMap()Ljava/util/Map;"},
    {"Ljava/util/Optional;", "an empty Optional", 0, "java/util/Optional",
     "empty()Ljava/util/Optional;"},
    BOX("Boolean", "false", TK_OP_ICONST_0, "Z"),
    BOX("Boolean", "true", TK_OP_ICONST_0 + 1, "Z"),
    BOX("Integer", "0", TK_OP_ICONST_0, "I"),
    BOX("Long", "0", TK_OP_LCONST_0, "J"),
    BOX("Double", "0", TK_OP_DCONST_0, "D"),
    {NULL},
};

static TkNumber number_in_pool(TkConstant constant) {
    bool is_wide = constant.tag == TK_CONSTANT_LONG || constant.tag == TK_CONSTANT_DOUBLE;
    union {
        uint64_t bits;
        double real;
    } wide = {tk_cursor_number(&constant.body, is_wide ? 8 : 4)};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)wide.bits};
    switch (constant.tag) {
    case TK_CONSTANT_INTEGER:
        return (TkNumber){'I', (int32_t)narrow.bits};
    case TK_CONSTANT_LONG:
        return (TkNumber){'J', (int64_t)wide.bits};
    case TK_CONSTANT_FLOAT:
        return (TkNumber){'F', .real = narrow.real};
    default:
        return (TkNumber){is_wide ? 'D' : 0, .real = wide.real};
    }
}

TkNumber tk_operation_number(const TkClass *class, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    TkCursor operands = operation->operands;
    if (opcode < TK_OP_ICONST_M1 || opcode > TK_OP_LDC2_W)
        return (TkNumber){0};
    if (opcode >= TK_OP_LDC)
        return number_in_pool(tk_class_constant(class, tk_operation_constant(operation)));
    if (opcode == TK_OP_SIPUSH)
        return (TkNumber){'I', (int16_t)tk_cursor_number(&operands, 2)};
    if (opcode == TK_OP_BIPUSH)
        return (TkNumber){'I', (int8_t)tk_cursor_number(&operands, 1)};
    if (opcode >= TK_OP_DCONST_0)
        return (TkNumber){'D', .real = opcode - TK_OP_DCONST_0};
    if (opcode >= TK_OP_FCONST_0)
        return (TkNumber){'F', .real = opcode - TK_OP_FCONST_0};
    return opcode >= TK_OP_LCONST_0 ? (TkNumber){'J', opcode - TK_OP_LCONST_0}
                                    : (TkNumber){'I', opcode - TK_OP_ICONST_0};
}

/* A float that is too large for one more to show becomes 0 too. */
TkNumber tk_mutated_number(TkNumber number) {
    int64_t integer = number.integer == 1 ? 0 : (int64_t)((uint64_t)number.integer + 1);
    double real = number.kind == 'F' ? (float)(number.real + 1) : number.real + 1;
    return (TkNumber){number.kind, number.kind == 'I' ? (int32_t)integer : integer,
                      number.real != 1 && real > number.real ? real : 0};
}

TkCursor tk_operation_text(const TkClass *class, const TkOperation *operation) {
    TkConstant constant = tk_class_constant(class, tk_operation_constant(operation));
    return constant.tag == TK_CONSTANT_STRING ? tk_class_read_text(class, &constant.body)
                                              : (TkCursor){0};
}

/* What an operator sees. */
typedef struct {
    const TkBytecode *code;
    const TkOperation *operation;
    const TkFrame *frame;
    TkMutations *found;
} Site;

static void add(const Site *site, TkMutationKind kind, uint32_t detail) {
    TkMutation mutation = {kind, site->operation - site->code->operations, detail};
    tk_buffer_append(&site->found->rows, &mutation, sizeof mutation);
}

/* Whether the top of the stack is a constant, which has a mutant of its own. */
static bool follows_constant(const Site *site) {
    uint8_t previous = site->operation->starts_block ? TK_OP_NOP : site->operation[-1].opcode;
    return previous >= TK_OP_ACONST_NULL && previous <= TK_OP_LDC2_W;
}

static void mutate_branch(const Site *site) {
    TkRelation relation = tk_plan_relation(site->operation->opcode);
    bool is_order = relation == TK_RELATION_LESS || relation == TK_RELATION_GREATER;
    TkMutationKind last = is_order ? TK_MUTATION_SHIFTED : TK_MUTATION_NEGATED;
    for (TkMutationKind kind = TK_MUTATION_NEVER; kind <= last; kind++)
        add(site, kind, 0);
}

static void mutate_switch(const Site *site) {
    uint32_t fallback = tk_bytecode_target(site->code, site->operation, 0).operation;
    uint32_t first = 0;
    for (uint32_t number = 1; number < tk_bytecode_target_count(site->operation); number++) {
        if (tk_bytecode_target(site->code, site->operation, number).operation == fallback)
            continue;
        add(site, TK_MUTATION_NO_CASE, number);
        first = first ? first : number;
    }
    if (first)
        add(site, TK_MUTATION_FIRST_CASE, first);
}

static void mutate_arithmetic(const Site *site) {
    /* In operators, from each to its replacement: of + - * / %, and of << >> >>> & | ^. */
    static const int8_t sums[] = {1, -1, 1, -1, -2};
    static const int8_t bits[] = {1, -1, -2, 1, -1, -2};
    int opcode = site->operation->opcode;
    if (opcode < TK_OP_INEG)
        add(site, TK_MUTATION_OPERATOR,
            opcode + KINDS_OF_NUMBER * sums[(opcode - TK_OP_IADD) / KINDS_OF_NUMBER]);
    else if (opcode >= TK_OP_ISHL)
        add(site, TK_MUTATION_OPERATOR, opcode + 2 * bits[(opcode - TK_OP_ISHL) / 2]);
    add(site, TK_MUTATION_LEFT_OPERAND, 0);
}

/* Only a local that already holds such a value can keep it. */
static void mutate_local(const Site *site, TkLocalUse use) {
    const TkFrame *frame = site->frame;
    if (use.is_load)
        add(site, TK_MUTATION_REVERSED, 0);
    if (use.is_load || (frame->is_known && use.local < frame->locals.count &&
                        tk_types_equal(frame->locals.slots[use.local],
                                       tk_frame_peek(frame, tk_kind_width(use.kind) - 1))))
        add(site, TK_MUTATION_LEFT_OUT, 0);
}

static uint32_t count_copies(const TkTypes *types, TkType type) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < types->count; index++)
        count += tk_types_equal(types->slots[index], type);
    return count;
}

/* Only in the usual form: new, dup, the arguments, and the constructor. */
static void mutate_construction(const Site *site, TkMember callee) {
    const TkFrame *frame = site->frame;
    uint32_t depth = tk_descriptor_width(callee.descriptor);
    TkType blank = tk_frame_peek(frame, depth);
    if (frame->is_known && blank.tag == TK_TYPE_UNINITIALISED &&
        tk_types_equal(blank, tk_frame_peek(frame, depth + 1)) &&
        count_copies(&frame->stack, blank) + count_copies(&frame->locals, blank) == 2)
        add(site, TK_MUTATION_NOTHING_MADE, 0);
}

static void mutate_result_of_call(const Site *site, TkMember callee) {
    TkCursor result = tk_descriptor_result(callee.descriptor);
    uint8_t next = site->operation[1].opcode;
    bool is_used = next != TK_OP_POP && next != TK_OP_POP2;
    bool is_fluent = is_used && tk_has_receiver(site->operation->opcode) &&
                     tk_descriptor_letter(result) == 'L' && tk_cursor_left(&result) > 2 &&
                     tk_texts_equal(callee.owner, (TkCursor){result.next + 1, result.end - 1});
    if (is_fluent)
        add(site, TK_MUTATION_RECEIVER, 0);
    if (!is_fluent || !tk_text_starts(callee.owner, "java/lang/StringBu"))
        add(site, TK_MUTATION_LEFT_OUT, 0);
    uint32_t position = 0;
    for (TkCursor type; type = tk_descriptor_next(&callee.descriptor), tk_cursor_left(&type) > 0;
         position++) {
        if (is_used && tk_texts_equal(type, result))
            add(site, TK_MUTATION_ARGUMENT, position);
    }
}

static void mutate_call(const Site *site) {
    TkMember callee = tk_class_member(site->code->class, tk_operation_constant(site->operation));
    if (tk_text_equals(callee.name, "<init>"))
        mutate_construction(site, callee);
    else
        mutate_result_of_call(site, callee);
    if (tk_descriptor_width(callee.descriptor) > 0 && !follows_constant(site) &&
        site->operation->opcode != TK_OP_INVOKEDYNAMIC &&
        !tk_text_starts(callee.owner, "java/lang/StringBu"))
        add(site, TK_MUTATION_ZERO_ARGUMENT, 0);
}

static void mutate_return(const Site *site) {
    TkCursor type = tk_descriptor_result(site->code->method->descriptor);
    bool is_boolean = tk_descriptor_letter(type) == 'Z';
    if (is_boolean && follows_constant(site))
        return;
    if (!follows_constant(site) || site->operation[-1].opcode != TK_OP_ACONST_NULL)
        add(site, TK_MUTATION_ZERO_RESULT, 0);
    if (is_boolean)
        add(site, TK_MUTATION_TRUE_RESULT, 0);
    for (uint32_t row = 0; tk_empty_results[row].type; row++) {
        if (tk_text_equals(type, tk_empty_results[row].type))
            add(site, TK_MUTATION_EMPTY_RESULT, row);
    }
}

static void mutate(const Site *site) {
    const TkOperation *operation = site->operation;
    uint8_t opcode = operation->opcode;
    TkLocalUse use = tk_operation_local(operation);
    if (operation->ending == TK_ENDING_BRANCH)
        mutate_branch(site);
    else if (operation->ending == TK_ENDING_SWITCH)
        mutate_switch(site);
    else if (operation->ending == TK_ENDING_RETURN && opcode != TK_OP_RETURN)
        mutate_return(site);
    else if (tk_is_call(opcode))
        mutate_call(site);
    else if (use.is_store)
        mutate_local(site, use);
    else if (opcode >= TK_OP_IADD && opcode < TK_OP_IINC)
        mutate_arithmetic(site);
    else if (opcode == TK_OP_PUTSTATIC || opcode == TK_OP_PUTFIELD || tk_is_array_store(opcode))
        add(site, TK_MUTATION_LEFT_OUT, 0);
    else if (opcode == TK_OP_LCMP)
        add(site, TK_MUTATION_NARROWED, 0);
    else if (tk_operation_number(site->code->class, operation).kind)
        add(site, TK_MUTATION_NUMBER, 0);
    else if (tk_operation_text(site->code->class, operation).next)
        add(site, TK_MUTATION_TEXT, 0);
}

static uint64_t key_of(const TkBytecode *code) {
    uint64_t hash = tk_text_hash(TK_FIRST_HASH, code->class->name);
    hash = tk_text_hash(tk_text_hash(hash, tk_cursor_of(".")), code->method->name);
    hash = tk_text_hash(hash, code->method->descriptor);
    return hash >> (64 - KEY_BITS) & ~(uint64_t)TK_JAVA_ORDINAL_MASK;
}

TkMutations tk_mutations_find(const TkBytecode *code) {
    TkMutations found = {.key = key_of(code)};
    bool *is_generated = calloc(code->count, sizeof *is_generated);
    TkFrame frame = tk_frame_start(code);
    frame.has_failed |= !is_generated || tk_method_is_generated(code->class, code->method) ||
                        tk_text_equals(code->method->name, "<clinit>");
    if (is_generated)
        tk_idioms_mark(code, is_generated);
    for (uint32_t index = 0; is_generated && index < code->count && !frame.has_failed; index++) {
        const TkOperation *operation = &code->operations[index];
        tk_frame_arrive(&frame, operation);
        if (!is_generated[index])
            mutate(&(Site){code, operation, &frame, &found});
        tk_frame_run(&frame, operation);
    }
    if (frame.has_failed || found.rows.has_failed ||
        tk_mutations_count(&found) >= TK_JAVA_ORDINAL_MASK)
        tk_mutations_clear(&found);
    tk_frame_clear(&frame);
    free(is_generated);
    return found;
}

void tk_mutations_clear(TkMutations *mutations) {
    tk_buffer_clear(&mutations->rows);
}
