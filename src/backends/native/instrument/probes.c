#include "backends/native/instrument/probes.h"

#include "backends/native/instrument/liveness.h"
#include "backends/native/wire/recording.h"

#include <stddef.h>
#include <string.h>

/* Places in the red zone. The word just below the stack pointer is left for calls. */
#define FIRST_SPARE "-16(%%rsp)"
#define SECOND_SPARE "-24(%%rsp)"
#define R11_SPARE "-32(%%rsp)"

struct TkProbes {
    GString *output;
    const TkGraph *graph;
    guint function_number;
    gboolean is_light;
    /* For each block. */
    gboolean *needs_flags;
    gboolean *needs_r11;
    gboolean *ends_with_counter_set;

    gboolean holds_counter_set; /* in %r11, at the line being written */
    guint labels_used;
    guint comparisons_used;
};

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

G_GNUC_PRINTF(2, 3) static void emit(TkProbes *probes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_c(probes->output, '\t');
    g_string_append_vprintf(probes->output, format, arguments);
    g_string_append_c(probes->output, '\n');
    va_end(arguments);
}

static guint new_label(TkProbes *probes) {
    return probes->labels_used++;
}

static void jump(TkProbes *probes, const char *mnemonic, guint label) {
    emit(probes, "%s .Ltestkin_probe_%u_%u", mnemonic, probes->function_number, label);
}

static void place_label(TkProbes *probes, guint label) {
    emit(probes, ".Ltestkin_probe_%u_%u:", probes->function_number, label);
}

/* What is emitted until end_detour() runs only if the jump is taken, and lies out of the way. */
static guint begin_detour(TkProbes *probes, const char *mnemonic) {
    guint detour = new_label(probes);
    guint onward = new_label(probes);
    jump(probes, mnemonic, detour);
    place_label(probes, onward);
    emit(probes, ".subsection 7");
    place_label(probes, detour);
    return onward;
}

static void end_detour(TkProbes *probes, guint onward) {
    jump(probes, "jmp", onward);
    emit(probes, ".subsection 0");
}

/* Changes the flags. */
static void load_counter_set(TkProbes *probes, const char *runtime_entry) {
    emit(probes, "movq __testkin_mirror@gottpoff(%%rip), %%r11");
    emit(probes, "movq %%fs:(%%r11), %%r11");
    emit(probes, "addq .Ltestkin_slot_%u@GOTPCREL(%%rip), %%r11", probes->function_number);
    emit(probes, "movq (%%r11), %%r11");
    emit(probes, "testq %%r11, %%r11");
    guint onward = begin_detour(probes, "jz");
    emit(probes, "leaq .Ltestkin_description_%u(%%rip), %%r11", probes->function_number);
    emit(probes, "call %s", runtime_entry);
    end_detour(probes, onward);
}

/* The overflow flag goes to %al and the others to %ah, which is far quicker than pushf. */
static void load_counter_set_keeping_flags(TkProbes *probes, const char *runtime_entry) {
    emit(probes, "movq %%rax, " FIRST_SPARE);
    emit(probes, "lahf");
    emit(probes, "seto %%al");
    load_counter_set(probes, runtime_entry);
    emit(probes, "addb $127, %%al");
    emit(probes, "sahf");
    emit(probes, "movq " FIRST_SPARE ", %%rax");
}

static void take_step(TkProbes *probes) {
    emit(probes, "movq %%r10, " FIRST_SPARE);
    emit(probes, "movq %zu(%%r11), %%r10", offsetof(TkWireCounterSet, steps_left));
    emit(probes, "decq (%%r10)");
    emit(probes, "movq " FIRST_SPARE ", %%r10");
    guint onward = begin_detour(probes, "js");
    emit(probes, "call __testkin_cut");
    end_detour(probes, onward);
}

static void count(TkProbes *probes, guint edge_index, gboolean keeps_flags) {
    gsize offset = sizeof(TkWireCounterSet) + edge_index * sizeof(guint64);
    if (!keeps_flags) {
        emit(probes, "incq %zu(%%r11)", offset);
        return;
    }
    emit(probes, "movq %%r10, " FIRST_SPARE);
    emit(probes, "movq %zu(%%r11), %%r10", offset);
    emit(probes, "leaq 1(%%r10), %%r10");
    emit(probes, "movq %%r10, %zu(%%r11)", offset);
    emit(probes, "movq " FIRST_SPARE ", %%r10");
}

static gboolean arrives_with_counter_set(const TkProbes *probes, const TkEdge *edge) {
    if (edge->kind != TK_EDGE_SWITCH)
        return tk_edge_is_direct(edge) && probes->ends_with_counter_set[edge->from];
    const GArray *jumps = probes->graph->indirect_jumps;
    for (guint index = 0; index < jumps->len; index++) {
        const TkIndirectJump *jump = &g_array_index(jumps, TkIndirectJump, index);
        if (tk_jump_may_take(jump, edge) && !probes->ends_with_counter_set[jump->block])
            return FALSE;
    }
    return TRUE;
}

/* Leaves the counter set in %r11 unless the target block needs the program's own value there. */
void tk_probes_edge(TkProbes *probes, guint edge_index) {
    const TkEdge *edge = tk_graph_edge(probes->graph, edge_index);
    gboolean keeps_flags = probes->needs_flags[edge->to];
    gboolean borrows = probes->needs_r11[edge->to];
    const char *entry = edge->kind == TK_EDGE_ENTRY ? "__testkin_enter" : "__testkin_resume";

    if (borrows)
        emit(probes, "movq %%r11, " R11_SPARE);
    if (!arrives_with_counter_set(probes, edge))
        (keeps_flags ? load_counter_set_keeping_flags : load_counter_set)(probes, entry);
    /* Every loop has an edge that leads backwards or comes from an unknown place. */
    if (edge->from >= edge->to && !keeps_flags && !probes->is_light)
        take_step(probes);
    count(probes, edge_index, keeps_flags);
    if (borrows)
        emit(probes, "movq " R11_SPARE ", %%r11");
}

static const Register *free_register(const char *operands, const Register *candidate) {
    while (strstr(operands, candidate->whole) || strstr(operands, candidate->half) ||
           strstr(operands, candidate->low))
        candidate++;
    return candidate;
}

static void load_operand(TkProbes *probes, const TkComparison *comparison, const char *operand,
                         const Register *target) {
    gboolean is_wide = comparison->bytes == sizeof(guint64);
    if (g_str_has_prefix(operand, "%xmm"))
        emit(probes, "%smov%c %s, %s", comparison->is_vex ? "v" : "", is_wide ? 'q' : 'd', operand,
             is_wide ? target->whole : target->half);
    else if (is_wide)
        emit(probes, "movq %s, %s", operand, target->whole);
    else if (comparison->is_floating)
        emit(probes, "movl %s, %s", operand, target->half);
    else if (comparison->bytes == sizeof(guint32))
        emit(probes, "movslq %s, %s", operand, target->whole);
    else
        emit(probes, "movz%cl %s, %s", comparison->bytes == 1 ? 'b' : 'w', operand, target->half);
}

/* Looking before storing makes probes half again as fast: nearly every mark is there already. */
static void mark(TkProbes *probes, gsize offset, const Register *index) {
    emit(probes, "cmpb $0, %zu(%%r11,%s)", offset, index->whole);
    guint onward = begin_detour(probes, "je");
    emit(probes, "movb $1, %zu(%%r11,%s)", offset, index->whole);
    end_detour(probes, onward);
}

/* Marks the top bits of `source` times the golden ratio. Overwrites `work`. */
static void mark_value(TkProbes *probes, gsize site, const Register *source, const Register *work) {
    emit(probes, "imull $%d, %s, %s", GOLDEN_RATIO, source->half, work->half);
    emit(probes, "shrl $%d, %s", 32 - TK_WIRE_VALUE_BITS, work->half);
    mark(probes, site + offsetof(TkWireComparison, values), work);
}

static void mark_near(TkProbes *probes, gsize site, const Register *difference) {
    emit(probes, "cmpq $%d, %s", -TK_WIRE_NEAR_LIMIT, difference->whole);
    emit(probes, "cmovlq __testkin_near(%%rip), %s", difference->whole);
    emit(probes, "cmpq $%d, %s", TK_WIRE_NEAR_LIMIT, difference->whole);
    emit(probes, "cmovgq __testkin_near+8(%%rip), %s", difference->whole);
    mark(probes, site + offsetof(TkWireComparison, near) + TK_WIRE_NEAR_LIMIT, difference);
}

/* Each of these three marks the values and leaves the difference in `left`. */

static void compare_with_constant(TkProbes *probes, gsize site, const TkComparison *comparison,
                                  const Register *left, const Register *work) {
    if (comparison->constant >= -TK_WIRE_VALUE_LIMIT &&
        comparison->constant < TK_WIRE_VALUE_LIMIT) {
        guint too_large = new_label(probes);
        if (comparison->bytes >= sizeof(guint32)) {
            emit(probes, "leaq %d(%s), %s", TK_WIRE_VALUE_LIMIT, left->whole, work->whole);
            emit(probes, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, work->whole);
            jump(probes, "jae", too_large);
        }
        mark_value(probes, site, left, work);
        place_label(probes, too_large);
    }
    if (comparison->constant != 0)
        emit(probes, "subq $%" G_GINT64_FORMAT ", %s", comparison->constant, left->whole);
}

static void compare_integers(TkProbes *probes, gsize site, const Register *left,
                             const Register *right) {
    guint too_large = new_label(probes);
    emit(probes, "addq $%d, %s", TK_WIRE_VALUE_LIMIT, left->whole);
    emit(probes, "addq $%d, %s", TK_WIRE_VALUE_LIMIT, right->whole);
    emit(probes, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, left->whole);
    jump(probes, "jae", too_large);
    emit(probes, "cmpq $%d, %s", 2 * TK_WIRE_VALUE_LIMIT, right->whole);
    jump(probes, "jae", too_large);
    emit(probes, "subq %s, %s", right->whole, left->whole);
    emit(probes, "imull $%d, %s, %s", SECOND_MULTIPLIER, right->half, right->half);
    emit(probes, "addl %s, %s", left->half, right->half);
    mark_value(probes, site, right, right);
    emit(probes, "xorl %s, %s", right->half, right->half);
    place_label(probes, too_large);
    emit(probes, "subq %s, %s", right->whole, left->whole);
}

/* Works on the bits, as any arithmetic could raise an exception that the program tests for. The
 * difference is thus in units of the last place. */
static void compare_floats(TkProbes *probes, gsize site, const Register *left,
                           const Register *right) {
    emit(probes, "subq %s, %s", right->whole, left->whole);
    emit(probes, "imulq $%d, %s, %s", SECOND_MULTIPLIER, right->whole, right->whole);
    emit(probes, "addq %s, %s", left->whole, right->whole);
    /* Round numbers differ in their top bits only: bring those down. */
    emit(probes, "imulq $%d, %s, %s", GOLDEN_RATIO, right->whole, right->whole);
    emit(probes, "shrq $32, %s", right->whole);
    emit(probes, "bswapl %s", right->half);
    mark_value(probes, site, right, right);
}

/* Goes just before the comparing instruction, where the flags are dead. */
static void probe_comparison(TkProbes *probes, const TkComparison *comparison) {
    gsize site = tk_wire_comparisons_offset(probes->graph->edges->len) +
                 probes->comparisons_used++ * sizeof(TkWireComparison);
    g_autofree char *operands = g_strconcat(comparison->left, ",", comparison->right, NULL);
    const Register *left = free_register(operands, scratch_registers);
    const Register *right = free_register(operands, left + 1);

    emit(probes, "movq %s, " FIRST_SPARE, left->whole);
    emit(probes, "movq %s, " SECOND_SPARE, right->whole);
    load_operand(probes, comparison, comparison->left, left);
    if (comparison->right)
        load_operand(probes, comparison, comparison->right, right);
    if (!probes->holds_counter_set) {
        emit(probes, "movq %%r11, " R11_SPARE);
        load_counter_set(probes, "__testkin_resume");
    }

    if (comparison->is_floating)
        compare_floats(probes, site, left, right);
    else if (comparison->right)
        compare_integers(probes, site, left, right);
    else
        compare_with_constant(probes, site, comparison, left, right);
    mark_near(probes, site, left);

    if (!probes->holds_counter_set)
        emit(probes, "movq " R11_SPARE ", %%r11");
    emit(probes, "movq " FIRST_SPARE ", %s", left->whole);
    emit(probes, "movq " SECOND_SPARE ", %s", right->whole);
}

/* After an ordinary call, %r11 and the flags are free. __morestack returns past the `ret` that
 * must follow its call, so nothing may come between them. */
static gboolean reloads_after(const TkLine *line) {
    return tk_x86_transfer(line) == TK_TRANSFER_CALL && !tk_x86_is_preserving_call(line) &&
           !strstr(line->operands, "__morestack");
}

static gboolean holds_counter_set_after(const TkLine *line, gboolean held_before) {
    return reloads_after(line) || (held_before && tk_x86_r11_use(line) == TK_USE_NONE);
}

/* No edge is known to the block that __morestack resumes at, so no probe comes before it. */
static gboolean starts_with_counter_set(const TkProbes *probes, guint block) {
    return !probes->needs_r11[block] && tk_graph_block(probes->graph, block)->first_in != TK_NONE;
}

void tk_probes_start_block(TkProbes *probes, guint block) {
    probes->holds_counter_set = starts_with_counter_set(probes, block);
}

void tk_probes_before(TkProbes *probes, const TkLine *line) {
    g_auto(TkComparison) comparison = {0};
    if (!probes->is_light && tk_x86_comparison(line, &comparison))
        probe_comparison(probes, &comparison);
}

void tk_probes_after(TkProbes *probes, const TkLine *line) {
    if (reloads_after(line))
        load_counter_set(probes, "__testkin_resume");
    probes->holds_counter_set = holds_counter_set_after(line, probes->holds_counter_set);
}

TkProbes *tk_probes_new(GString *output, const TkGraph *graph, guint number, gboolean is_light) {
    TkProbes *probes = g_new(TkProbes, 1);
    *probes = (TkProbes){.output = output,
                         .graph = graph,
                         .function_number = number,
                         .is_light = is_light,
                         .needs_flags = tk_liveness(graph, tk_x86_flags_use),
                         .needs_r11 = tk_liveness(graph, tk_x86_r11_use),
                         .ends_with_counter_set = g_new(gboolean, graph->blocks->len)};
    for (guint index = 0; index < graph->blocks->len; index++) {
        const TkBlock *block = tk_graph_block(graph, index);
        gboolean holds = starts_with_counter_set(probes, index);
        for (guint line = block->first; line <= block->last; line++)
            holds = holds_counter_set_after(tk_assembly_line(graph->assembly, line), holds);
        probes->ends_with_counter_set[index] = holds;
    }
    return probes;
}

void tk_probes_free(TkProbes *probes) {
    g_free(probes->needs_flags);
    g_free(probes->needs_r11);
    g_free(probes->ends_with_counter_set);
    g_free(probes);
}
