#include "backends/native/instrument/value_probes.h"

#include "backends/native/wire/recording.h"

#include <stddef.h>
#include <string.h>

/* Odd multipliers that spread neighbouring values over the top bits. */
enum {
    GOLDEN_RATIO = -1640531535,
    SECOND_MULTIPLIER = -2048144789,
};

typedef struct {
    const char *whole;
    const char *half;
    const char *low; /* how its narrower names begin */
} Register;

/* An instruction names at most three registers, so two of these are always free. */
static const Register scratch_registers[] = {{"%r10", "%r10d", "%r10"},
                                             {"%r9", "%r9d", "%r9"},
                                             {"%r8", "%r8d", "%r8"},
                                             {"%rsi", "%esi", "%si"},
                                             {"%rdi", "%edi", "%di"}};

/* Once the operands are loaded, any other will do. */
static const Register third_register = {"%rcx", "%ecx"};

static const Register *free_register(const char *operands, const Register *candidate) {
    while (strstr(operands, candidate->whole) || strstr(operands, candidate->half) ||
           strstr(operands, candidate->low))
        candidate++;
    return candidate;
}

static void load_operand(TkEmitter *emitter, const TkComparison *comparison, const char *operand,
                         const Register *target) {
    gboolean is_wide = comparison->bytes == sizeof(guint64);
    if (g_str_has_prefix(operand, "%xmm"))
        tk_emit(emitter, "%smov%c %s, %s", comparison->is_vex ? "v" : "", is_wide ? 'q' : 'd',
                operand, is_wide ? target->whole : target->half);
    else if (is_wide)
        tk_emit(emitter, "movq %s, %s", operand, target->whole);
    else if (comparison->is_floating)
        tk_emit(emitter, "movl %s, %s", operand, target->half);
    else if (comparison->bytes == sizeof(guint32))
        tk_emit(emitter, "movslq %s, %s", operand, target->whole);
    else
        tk_emit(emitter, "movz%cl %s, %s", comparison->bytes == 1 ? 'b' : 'w', operand,
                target->half);
}

/* Looking before storing makes probes half again as fast: nearly every mark is there already. */
static void mark(TkEmitter *emitter, gsize offset, const Register *index) {
    tk_emit(emitter, "cmpb $0, %zu(%%r11,%s)", offset, index->whole);
    guint onward = tk_emit_begin_detour(emitter, "je");
    tk_emit(emitter, "movb $1, %zu(%%r11,%s)", offset, index->whole);
    tk_emit_end_detour(emitter, onward);
}

/* Marks the top bits of `source` times the golden ratio. Overwrites `work`. */
static void mark_value(TkEmitter *emitter, gsize site, const Register *source,
                       const Register *work) {
    tk_emit(emitter, "imull $%d, %s, %s", GOLDEN_RATIO, source->half, work->half);
    tk_emit(emitter, "shrl $%d, %s", 32 - TK_WIRE_VALUE_BITS, work->half);
    mark(emitter, site + offsetof(TkWireComparison, values), work);
}

static void mark_near(TkEmitter *emitter, gsize site, const Register *difference) {
    tk_emit(emitter, "cmpq $%d, %s", -TK_WIRE_NEAR_LIMIT, difference->whole);
    tk_emit(emitter, "cmovlq __testkin_near(%%rip), %s", difference->whole);
    tk_emit(emitter, "cmpq $%d, %s", TK_WIRE_NEAR_LIMIT, difference->whole);
    tk_emit(emitter, "cmovgq __testkin_near+8(%%rip), %s", difference->whole);
    mark(emitter, site + offsetof(TkWireComparison, near) + TK_WIRE_NEAR_LIMIT, difference);
}

/* Each of these three marks the values and leaves the difference in `left`. */

static void compare_with_constant(TkEmitter *emitter, gsize site, const TkComparison *comparison,
                                  const Register *left, const Register *work) {
    if (comparison->constant >= -TK_WIRE_VALUE_LIMIT &&
        comparison->constant < TK_WIRE_VALUE_LIMIT) {
        guint too_large = tk_emit_new_label(emitter);
        if (comparison->bytes >= sizeof(guint32)) {
            tk_emit(emitter, "leaq %d(%s), %s", TK_WIRE_VALUE_LIMIT, left->whole, work->whole);
            tk_emit(emitter, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, work->whole);
            tk_emit_jump(emitter, "jae", too_large);
        }
        mark_value(emitter, site, left, work);
        tk_emit_label(emitter, too_large);
    }
    if (comparison->constant != 0)
        tk_emit(emitter, "subq $%" G_GINT64_FORMAT ", %s", comparison->constant, left->whole);
}

static void compare_integers(TkEmitter *emitter, gsize site, const Register *left,
                             const Register *right) {
    guint too_large = tk_emit_new_label(emitter);
    tk_emit(emitter, "addq $%d, %s", TK_WIRE_VALUE_LIMIT, left->whole);
    tk_emit(emitter, "addq $%d, %s", TK_WIRE_VALUE_LIMIT, right->whole);
    tk_emit(emitter, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, left->whole);
    tk_emit_jump(emitter, "jae", too_large);
    tk_emit(emitter, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, right->whole);
    tk_emit_jump(emitter, "jae", too_large);
    tk_emit(emitter, "subq %s, %s", right->whole, left->whole);
    tk_emit(emitter, "imull $%d, %s, %s", SECOND_MULTIPLIER, right->half, right->half);
    tk_emit(emitter, "addl %s, %s", left->half, right->half);
    mark_value(emitter, site, right, right);
    tk_emit(emitter, "xorl %s, %s", right->half, right->half);
    tk_emit_label(emitter, too_large);
    tk_emit(emitter, "subq %s, %s", right->whole, left->whole);
}

/* Works on the bits, as any arithmetic could raise an exception that the program tests for. The
 * difference is thus in units of the last place. */
static void compare_floats(TkEmitter *emitter, gsize site, const Register *left,
                           const Register *right) {
    tk_emit(emitter, "subq %s, %s", right->whole, left->whole);
    tk_emit(emitter, "imulq $%d, %s, %s", SECOND_MULTIPLIER, right->whole, right->whole);
    tk_emit(emitter, "addq %s, %s", left->whole, right->whole);
    /* Round numbers differ in their top bits only: bring those down. */
    tk_emit(emitter, "imulq $%d, %s, %s", GOLDEN_RATIO, right->whole, right->whole);
    tk_emit(emitter, "shrq $32, %s", right->whole);
    tk_emit(emitter, "bswapl %s", right->half);
    mark_value(emitter, site, right, right);
}

static void look_up_kind(TkEmitter *emitter, const Register *value, const Register *work) {
    tk_emit(emitter, TK_WIRE_SCAN " %s, %s", value->whole, work->whole);
    tk_emit(emitter, "movzbl %zu(%%r11,%s), %s", offsetof(TkWireCounterSet, kind_masks),
            work->whole, work->half);
}

/* The scan may leave its target alone for zero. A negative number finds no mask, and so always
 * takes the detour. */
static void mark_integer_kind(TkEmitter *emitter, gsize kinds, const Register *value,
                              const Register *work) {
    tk_emit(emitter, "movl $%d, %s", TK_WIRE_WIDTHS - 1, work->half);
    look_up_kind(emitter, value, work);
    tk_emit(emitter, "testl %s, %zu(%%r11)", work->half, kinds);
    guint onward = tk_emit_begin_detour(emitter, "jz");
    guint has_mask = tk_emit_new_label(emitter);
    tk_emit(emitter, "testq %s, %s", value->whole, value->whole);
    tk_emit_jump(emitter, "jns", has_mask);
    tk_emit(emitter, "movq %s, %s", value->whole, work->whole);
    tk_emit(emitter, "negq %s", work->whole);
    look_up_kind(emitter, work, work);
    tk_emit(emitter, "orl $1, %s", work->half);
    tk_emit(emitter, "shll $%d, %s", TK_WIRE_NEGATIVE, work->half);
    tk_emit_label(emitter, has_mask);
    tk_emit(emitter, "orl %s, %zu(%%r11)", work->half, kinds);
    tk_emit_end_detour(emitter, onward);
}

/* Emits the jump that leaves with this kind. */
static void leave_with_kind(TkEmitter *emitter, const char *jump, gsize kinds, int kind,
                            guint done) {
    tk_emit_begin_detour(emitter, jump);
    tk_emit(emitter, "orl $%d, %zu(%%r11)", 1 << kind, kinds);
    tk_emit_end_detour(emitter, done);
}

static void mark_float_kind(TkEmitter *emitter, gsize kinds, guint bytes, const Register *value,
                            const Register *work) {
    const int sign = 8 * (int)bytes - 1;
    const int exponent_bits = bytes == sizeof(double) ? 11 : 8;
    guint done = tk_emit_new_label(emitter);
    guint finite = tk_emit_new_label(emitter);
    tk_emit(emitter, "movq %s, %s", value->whole, work->whole);
    tk_emit(emitter, "shlq $%d, %s", 64 - sign, work->whole);
    leave_with_kind(emitter, "jz", kinds, TK_WIRE_ZERO, done);
    tk_emit(emitter, "sarq $%d, %s", 64 - exponent_bits, work->whole);
    tk_emit(emitter, "incq %s", work->whole);
    tk_emit_jump(emitter, "jnz", finite);
    tk_emit(emitter, "movq %s, %s", value->whole, work->whole);
    tk_emit(emitter, "shlq $%d, %s", 64 - sign + exponent_bits, work->whole);
    leave_with_kind(emitter, "jz", kinds, TK_WIRE_INFINITE, done);
    leave_with_kind(emitter, "jmp", kinds, TK_WIRE_NOT_A_NUMBER, done);
    tk_emit_label(emitter, finite);
    tk_emit(emitter, "btq $%d, %s", sign, value->whole);
    leave_with_kind(emitter, "jc", kinds, TK_WIRE_NEGATIVE_FLOAT, done);
    tk_emit(emitter, "orl $%d, %zu(%%r11)", 1 << TK_WIRE_POSITIVE_FLOAT, kinds);
    tk_emit_label(emitter, done);
}

static void mark_operand_kinds(TkEmitter *emitter, gsize site, const TkComparison *comparison,
                               const Register *left, const Register *right) {
    gsize kinds = site + offsetof(TkWireComparison, kinds);
    if (!comparison->right) {
        mark_integer_kind(emitter, kinds, left, right);
        return;
    }
    tk_emit(emitter, "movq %s, " TK_THIRD_SPARE, third_register.whole);
    for (guint side = 0; side < 2; side++, kinds += sizeof(guint32)) {
        if (comparison->is_floating)
            mark_float_kind(emitter, kinds, comparison->bytes, side ? right : left,
                            &third_register);
        else
            mark_integer_kind(emitter, kinds, side ? right : left, &third_register);
    }
    tk_emit(emitter, "movq " TK_THIRD_SPARE ", %s", third_register.whole);
}

typedef struct {
    const Register *left;
    const Register *right;
} Pair;

static Pair registers_for(const TkComparison *comparison) {
    g_autofree char *operands = g_strconcat(comparison->left, ",", comparison->right, NULL);
    const Register *left = free_register(operands, scratch_registers);
    return (Pair){left, free_register(operands, left + 1)};
}

static void park(TkEmitter *emitter, Pair pair) {
    tk_emit(emitter, "movq %s, " TK_FIRST_SPARE, pair.left->whole);
    tk_emit(emitter, "movq %s, " TK_SECOND_SPARE, pair.right->whole);
}

static void restore(TkEmitter *emitter, Pair pair) {
    tk_emit(emitter, "movq " TK_FIRST_SPARE ", %s", pair.left->whole);
    tk_emit(emitter, "movq " TK_SECOND_SPARE ", %s", pair.right->whole);
}

void tk_values_load_operands(TkEmitter *emitter, const TkComparison *comparison) {
    Pair pair = registers_for(comparison);
    park(emitter, pair);
    load_operand(emitter, comparison, comparison->left, pair.left);
    if (comparison->right)
        load_operand(emitter, comparison, comparison->right, pair.right);
}

/* Beside a constant, all marks follow from the one operand. That is mostly a small one that was
 * met before, and then there is nothing to do. */
static void leave_if_met(TkEmitter *emitter, gsize site, Pair pair, guint done) {
    gsize met = site + offsetof(TkWireComparison, met);
    guint is_large = tk_emit_new_label(emitter);
    tk_emit(emitter, "cmpq $%d, %s", TK_WIRE_SMALL_LIMIT, pair.left->whole);
    tk_emit_jump(emitter, "jae", is_large);
    tk_emit(emitter, "movl %s, %s", pair.left->half, pair.right->half);
    tk_emit(emitter, "shrl $5, %s", pair.right->half);
    tk_emit(emitter, "movl %zu(%%r11,%s,4), %s", met, pair.right->whole, pair.right->half);
    tk_emit(emitter, "btl %s, %s", pair.left->half, pair.right->half);
    tk_emit_jump(emitter, "jc", done);
    tk_emit(emitter, "btsl %s, %zu(%%r11)", pair.left->half, met);
    tk_emit_label(emitter, is_large);
}

void tk_values_mark_comparison(TkEmitter *emitter, gsize site, const TkComparison *comparison) {
    Pair pair = registers_for(comparison);
    guint done = tk_emit_new_label(emitter);
    if (!comparison->right)
        leave_if_met(emitter, site, pair, done);
    mark_operand_kinds(emitter, site, comparison, pair.left, pair.right);
    if (comparison->is_floating)
        compare_floats(emitter, site, pair.left, pair.right);
    else if (comparison->right)
        compare_integers(emitter, site, pair.left, pair.right);
    else
        compare_with_constant(emitter, site, comparison, pair.left, pair.right);
    mark_near(emitter, site, pair.left);
    tk_emit_label(emitter, done);
    restore(emitter, pair);
}

void tk_values_mark_result(TkEmitter *emitter, gsize site, guint bytes) {
    Pair pair = {&scratch_registers[0], &scratch_registers[1]};
    park(emitter, pair);
    tk_emit(emitter, "%s, %s", bytes == sizeof(guint64) ? "movq %rax" : "movslq %eax",
            pair.left->whole);
    mark_integer_kind(emitter, site + offsetof(TkWireGauge, kinds), pair.left, pair.right);
    restore(emitter, pair);
}

void tk_values_mark_turns(TkEmitter *emitter, gsize site, const GArray *back_edges) {
    const Register *turns = &scratch_registers[0];
    tk_emit(emitter, "movq %s, " TK_FIRST_SPARE, turns->whole);
    tk_emit(emitter, "movq $-1, %s", turns->whole);
    for (guint index = 0; index < back_edges->len; index++)
        tk_emit(emitter, "addq %zu(%%r11), %s",
                sizeof(TkWireCounterSet) +
                    g_array_index(back_edges, guint, index) * sizeof(guint64),
                turns->whole);
    tk_emit(emitter, "subq %zu(%%r11), %s", site + offsetof(TkWireGauge, turns_seen), turns->whole);
    tk_emit(emitter, "addq %s, %zu(%%r11)", turns->whole, site + offsetof(TkWireGauge, turns_seen));
    /* Unsigned, after adding one, so that no garbage in the scratch set leads out of bounds. */
    guint is_small = tk_emit_new_label(emitter);
    tk_emit(emitter, "incq %s", turns->whole);
    tk_emit(emitter, "cmpq $3, %s", turns->whole);
    tk_emit_jump(emitter, "jbe", is_small);
    tk_emit(emitter, "movl $3, %s", turns->half);
    tk_emit_label(emitter, is_small);
    tk_emit(emitter, "movb $1, %zu(%%r11,%s)", site + offsetof(TkWireGauge, turns), turns->whole);
    tk_emit(emitter, "movq " TK_FIRST_SPARE ", %s", turns->whole);
}
