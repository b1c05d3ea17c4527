#include "backends/native/instrument/references.h"

#include "backends/native/instrument/x86.h"

#include <string.h>

static gboolean is_numbered(const char *label, const char *prefix) {
    if (!g_str_has_prefix(label, prefix))
        return FALSE;
    const char *number = label + strlen(prefix);
    return *number && strspn(number, "0123456789_") == strlen(number);
}

gboolean tk_references_is_switch_table(const char *label) {
    return is_numbered(label, ".L") || is_numbered(label, ".LJTI");
}

static gboolean can_start_block(const char *label) {
    return is_numbered(label, ".L") || is_numbered(label, ".LBB") || is_numbered(label, ".Ltmp");
}

static void add_arrivals(TkAssembly *assembly, const char *text) {
    for (char *symbol = NULL; (symbol = tk_assembly_next_symbol(&text));) {
        if (can_start_block(symbol))
            g_hash_table_add(assembly->arrivals, symbol);
        else
            g_free(symbol);
    }
}

/* An exception table lists `begin-function`, `end-begin`, `pad-function` for each range of calls.
 * Only the pad, which follows the length, is a place where control arrives. */
static gboolean is_landing_pad_entry(const TkAssembly *assembly, guint index) {
    if (index < 2)
        return FALSE;
    const char *begin = tk_assembly_line(assembly, index - 2)->operands;
    const char *length = strchr(tk_assembly_line(assembly, index - 1)->operands, '-');
    gsize size = strcspn(begin, "-");
    return length && strlen(length + 1) == size && strncmp(length + 1, begin, size) == 0;
}

static gboolean is_exception_table(const char *label) {
    return g_str_has_prefix(label, ".LLSDA") || g_str_has_prefix(label, ".Lcst_");
}

static void read_instruction(TkAssembly *assembly, const TkLine *line) {
    if (!tk_x86_is_direct_jump(line)) {
        add_arrivals(assembly, line->operands);
        return;
    }
    char *target = tk_assembly_first_symbol(line->operands);
    if (target)
        g_hash_table_add(assembly->tail_called, target);
}

void tk_references_collect(TkAssembly *assembly) {
    const char *table = "";
    for (guint index = 0; index < assembly->lines->len; index++) {
        const TkLine *line = tk_assembly_line(assembly, index);
        if (line->kind == TK_LINE_DATA_LABEL) {
            table = line->word;
        } else if (line->kind == TK_LINE_INSTRUCTION) {
            read_instruction(assembly, line);
        } else if (line->kind == TK_LINE_INLINE) {
            add_arrivals(assembly, line->text);
        } else if (line->kind == TK_LINE_DATA && !tk_references_is_switch_table(table) &&
                   (!is_exception_table(table) || is_landing_pad_entry(assembly, index))) {
            add_arrivals(assembly, line->operands);
        }
    }
}
