#include "record/flow/flow.h"

static int compare_accesses(gconstpointer first, gconstpointer second) {
    guint32 left = ((const TkAccess *)first)->variable;
    guint32 right = ((const TkAccess *)second)->variable;
    return (left > right) - (left < right);
}

static gboolean is_use(const TkAccess *access) {
    return access->kind == TK_ACCESS_USE || access->kind == TK_ACCESS_POSSIBLE_USE;
}

/* What one block does to one variable: the accesses [first, end). */
static void summarise_block(TkFlow *flow, const TkAccess *first, const TkAccess *end) {
    const TkAccess *use = NULL;
    TkAccess definition = {0};
    gboolean is_defined = FALSE;
    for (const TkAccess *access = first; access < end; access++) {
        if (!is_use(access)) {
            definition = *access;
            is_defined = TRUE;
        } else if (!is_defined) {
            use = use && use->kind == TK_ACCESS_USE ? use : access;
        } else if (definition.kind == TK_ACCESS_DEFINITION && access->kind == TK_ACCESS_USE) {
            definition.kind = TK_ACCESS_SPENT_DEFINITION;
        }
    }
    if (use)
        g_array_append_val(flow->uses, *use);
    if (is_defined)
        g_array_append_val(flow->definitions, definition);
}

/* Returns where the next variable's accesses begin. */
static const TkAccess *summarise_variable(TkFlow *flow, const TkAccess *first, const TkAccess *end,
                                          TkFlowPlace entry) {
    guint definitions_before = flow->definitions->len;
    guint uses_before = flow->uses->len;
    TkAccess on_entry = {TK_ACCESS_SPENT_DEFINITION, TK_FLOW_ENTRY, first->variable, entry};
    while (first < end && first->variable == on_entry.variable) {
        const TkAccess *next = first;
        while (next < end && next->variable == first->variable && next->block == first->block)
            next++;
        summarise_block(flow, first, next);
        first = next;
    }
    if (flow->uses->len > uses_before)
        g_array_append_val(flow->definitions, on_entry);
    else
        g_array_set_size(flow->definitions, definitions_before);
    return first;
}

TkFlow tk_flow_summarise(guint32 block_count, const GArray *accesses, TkFlowPlace entry) {
    TkFlow flow = {block_count, g_array_new(FALSE, FALSE, sizeof(TkAccess)),
                   g_array_new(FALSE, FALSE, sizeof(TkAccess))};
    if (accesses->len == 0)
        return flow;
    g_autoptr(GArray) sorted = g_array_copy((GArray *)accesses);
    g_array_sort(sorted, compare_accesses); /* which is stable */
    const TkAccess *end = tk_access_at(sorted, 0) + sorted->len;
    for (const TkAccess *first = tk_access_at(sorted, 0); first < end;)
        first = summarise_variable(&flow, first, end, entry);
    return flow;
}

TkFlow tk_flow_share(const TkFlow *flow) {
    return (TkFlow){flow->block_count, g_array_ref(flow->definitions), g_array_ref(flow->uses)};
}

void tk_flow_clear(TkFlow *flow) {
    g_clear_pointer(&flow->definitions, g_array_unref);
    g_clear_pointer(&flow->uses, g_array_unref);
}

static int compare_arcs(gconstpointer first, gconstpointer second) {
    guint32 left = ((const TkFlowArc *)first)->from;
    guint32 right = ((const TkFlowArc *)second)->from;
    return (left > right) - (left < right);
}

guint32 *tk_flow_index_arcs(GArray *arcs, guint32 block_count) {
    g_array_sort(arcs, compare_arcs);
    guint32 *first_arc = g_new0(guint32, (gsize)block_count + 1);
    for (guint index = 0; index < arcs->len; index++)
        first_arc[g_array_index(arcs, TkFlowArc, index).from + 1]++;
    for (guint32 block = 0; block < block_count; block++)
        first_arc[block + 1] += first_arc[block];
    return first_arc;
}
