/* Finding a jump table takes the values in registers, which take the graph, which takes the tables.
 * So the graph is built again until no new table appears. */
#include "backends/native/binary/recovery.h"

#include "backends/native/binary/values.h"

#include <string.h>

#define NO_BLOCK G_MAXUINT32

typedef struct {
    TkCode *code;
    const TkSurvey *survey;
    gboolean *is_target; /* these three are for each instruction */
    gboolean *is_resolved;
    guint32 *block_of;
    GArray *cases; /* of TkFlowArc, between instructions */
} Recovery;

static int compare_addresses(gconstpointer first, gconstpointer second) {
    guint64 left = ((const TkInstruction *)first)->address;
    guint64 right = ((const TkInstruction *)second)->address;
    return (left > right) - (left < right);
}

static gboolean find_instruction(const TkCode *code, guint64 address, guint *index) {
    return g_array_binary_search(code->instructions, &(TkInstruction){address}, compare_addresses,
                                 index);
}

static void find_blocks(Recovery *recovery) {
    TkCode *code = recovery->code;
    g_array_set_size(code->blocks, 0);
    const TkInstruction *previous = NULL;
    for (guint32 index = 0; index < code->instructions->len; index++) {
        const TkInstruction *instruction = tk_instruction_at(code->instructions, index);
        recovery->block_of[index] = NO_BLOCK;
        gboolean is_target = !previous || recovery->is_target[index];
        if (!is_target && instruction->is_filler && !tk_instruction_falls_through(previous))
            continue;
        TkCodeBlock block = {index};
        if (is_target || previous->control != TK_CONTROL_NEXT)
            g_array_append_val(code->blocks, block);
        g_array_index(code->blocks, TkCodeBlock, code->blocks->len - 1).end = index + 1;
        recovery->block_of[index] = code->blocks->len - 1;
        previous = instruction;
    }
}

static void add_arc(Recovery *recovery, guint from, guint to) {
    TkFlowArc arc = {recovery->block_of[from], recovery->block_of[to]};
    g_array_append_val(recovery->code->arcs, arc);
}

static void find_arcs(Recovery *recovery) {
    TkCode *code = recovery->code;
    g_array_set_size(code->arcs, 0);
    for (guint32 block = 0; block < code->blocks->len; block++) {
        const TkInstruction *last = tk_code_last(code, block);
        guint next = tk_code_block(code, block).end;
        gboolean falls = tk_instruction_falls_through(last) && next < code->instructions->len;
        guint target = 0;
        if (falls)
            add_arc(recovery, next - 1, next);
        if ((last->control == TK_CONTROL_BRANCH || last->control == TK_CONTROL_JUMP) &&
            find_instruction(code, last->target, &target) && !(falls && target == next))
            add_arc(recovery, next - 1, target);
    }
    for (guint index = 0; index < recovery->cases->len; index++) {
        TkFlowArc arc = g_array_index(recovery->cases, TkFlowArc, index);
        add_arc(recovery, arc.from, arc.to);
    }
}

/* FALSE past the table's end: at something else that code refers to, or that leads to no code. */
static gboolean read_entry(const Recovery *recovery, TkValue table, guint64 address,
                           guint64 *target) {
    const TkImage *image = recovery->code->image;
    const guint8 *bytes = tk_image_bytes(image, address, table.entry_size);
    if (!bytes || (address > table.anchor && tk_survey_has(recovery->survey->data, address)))
        return FALSE;
    gint32 narrow = 0;
    gint64 wide = 0;
    if (table.entry_size == sizeof narrow)
        memcpy(&narrow, bytes, sizeof narrow);
    else if (table.entry_size == sizeof wide)
        memcpy(&wide, bytes, sizeof wide);
    *target = table.offset + narrow + wide;
    /* A case that cannot happen may lead to the very end of the code. */
    return tk_image_memory(image, *target) == TK_MEMORY_CODE ||
           tk_image_memory(image, *target - 1) == TK_MEMORY_CODE;
}

static void add_cases(Recovery *recovery, guint jump, TkValue table) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint64 target = 0;
    for (guint64 address = table.anchor; read_entry(recovery, table, address, &target);
         address += table.entry_size) {
        TkFlowArc arc = {jump};
        if (!find_instruction(recovery->code, target, &arc.to) ||
            !g_hash_table_add(seen, GUINT_TO_POINTER(arc.to)))
            continue;
        g_array_append_val(recovery->cases, arc);
        recovery->is_target[arc.to] = TRUE;
        recovery->is_resolved[jump] = TRUE;
    }
}

static gboolean is_unresolved(const Recovery *recovery, guint32 block) {
    return tk_code_last(recovery->code, block)->control == TK_CONTROL_INDIRECT_JUMP &&
           !recovery->is_resolved[tk_code_block(recovery->code, block).end - 1];
}

static guint count_unresolved(const Recovery *recovery) {
    guint count = 0;
    for (guint32 block = 0; block < recovery->code->blocks->len; block++)
        count += is_unresolved(recovery, block);
    return count;
}

/* Returns whether it found any. */
static gboolean find_tables(Recovery *recovery) {
    const TkCode *code = recovery->code;
    guint cases_before = recovery->cases->len;
    g_autofree TkValues *starts = tk_values_solve(code);
    for (guint32 block = 0; block < code->blocks->len; block++) {
        if (!is_unresolved(recovery, block))
            continue;
        guint32 jump = tk_code_block(code, block).end - 1;
        for (guint32 index = tk_code_block(code, block).first; index < jump; index++)
            tk_values_step(&starts[block], code->image,
                           tk_instruction_at(code->instructions, index));
        TkValue table =
            tk_values_evaluate(&starts[block], code->image, &tk_code_last(code, block)->value);
        if (table.kind == TK_VALUE_TABLE_ENTRY)
            add_cases(recovery, jump, table);
    }
    return recovery->cases->len > cases_before;
}

guint tk_recover_graph(TkCode *code, const TkSurvey *survey) {
    guint count = code->instructions->len;
    g_autofree gboolean *is_target = g_new(gboolean, count);
    g_autofree gboolean *is_resolved = g_new0(gboolean, count);
    g_autofree guint32 *block_of = g_new(guint32, count);
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
    for (guint index = 0; index < count; index++) {
        TkInstruction *instruction = &g_array_index(code->instructions, TkInstruction, index);
        is_target[index] = tk_survey_has(survey->targets, instruction->address);
        if (instruction->control == TK_CONTROL_CALL && tk_survey_never_returns(survey, instruction))
            instruction->control = TK_CONTROL_STOP;
    }
    Recovery recovery = {code, survey, is_target, is_resolved, block_of, cases};
    do {
        find_blocks(&recovery);
        find_arcs(&recovery);
    } while (count_unresolved(&recovery) > 0 && find_tables(&recovery));
    return count_unresolved(&recovery);
}
