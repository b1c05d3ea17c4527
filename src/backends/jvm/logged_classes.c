#include "backends/jvm/logged_classes.h"

#include "backends/jvm/classfile/plan.h"
#include "backends/jvm/method.h"
#include "backends/jvm/source.h"
#include "backends/jvm/text.h"
#include "backends/native/wire/recording.h"

#include <string.h>

typedef struct {
    const TkClass *class;
    TkCursor location;
    const TkJavaMethod *source;
    guint32 first_slot;
    /* The rest is empty until it has run. */
    TkPlan plan;
    guint32 block_count;
    guint32 *block_sites;
    /* A test that expects an exception runs the same blocks as one that expects none, so each way
     * out of a block is an arc. */
    guint32 result_sites[TK_RESULT_COUNT];
    guint32 exception_site;
    gboolean *throws;    /* for each block: whether it ends in a throw of its own */
    guint32 *slot_sites; /* of comparisons */
    guint64 *unfinished; /* for each block, while rows are read: times entered less times left */
} Method;

static const TkSitePart result_parts[] = {[TK_RESULT_OTHER] = TK_PART_RETURN,
                                          [TK_RESULT_TRUE] = TK_PART_TRUE,
                                          [TK_RESULT_FALSE] = TK_PART_FALSE,
                                          [TK_RESULT_NULL] = TK_PART_NULL};

struct TkJavaClasses {
    TkInventory *inventory;
    GPtrArray *classes;
    GTree *methods; /* by first slot */
};

static void free_class(gpointer class) {
    tk_class_clear(class);
    g_free(class);
}

static void free_method(gpointer data) {
    Method *method = data;
    tk_plan_clear(&method->plan);
    g_free(method->block_sites);
    g_free(method->throws);
    g_free(method->slot_sites);
    g_free(method->unfinished);
    g_free(method);
}

static int compare_slots(gconstpointer first, gconstpointer second, G_GNUC_UNUSED gpointer data) {
    return (GPOINTER_TO_UINT(first) > GPOINTER_TO_UINT(second)) -
           (GPOINTER_TO_UINT(first) < GPOINTER_TO_UINT(second));
}

TkJavaClasses *tk_java_classes_new(TkInventory *inventory) {
    TkJavaClasses *classes = g_new(TkJavaClasses, 1);
    *classes = (TkJavaClasses){inventory, g_ptr_array_new_with_free_func(free_class),
                               g_tree_new_full(compare_slots, NULL, NULL, free_method)};
    return classes;
}

void tk_java_classes_free(TkJavaClasses *classes) {
    g_tree_unref(classes->methods);
    g_ptr_array_unref(classes->classes);
    g_free(classes);
}

gboolean tk_java_classes_add(TkJavaClasses *classes, TkCursor record) {
    TkCursor location = tk_cursor_take(&record, tk_cursor_number(&record, 4));
    gsize count = tk_cursor_number(&record, 4);
    TkCursor slots = tk_cursor_take(&record, 4 * count);
    TkClass *class = g_new(TkClass, 1);
    g_ptr_array_add(classes->classes, class);
    if (!tk_class_read(record.next, tk_cursor_left(&record), class) || class->method_count != count)
        return FALSE;
    for (gsize index = 0; index < count; index++) {
        Method method = {class, location, &class->methods[index], tk_cursor_number(&slots, 4)};
        if (method.first_slot > 0)
            g_tree_insert(classes->methods, GUINT_TO_POINTER(method.first_slot),
                          g_memdup2(&method, sizeof method));
    }
    return TRUE;
}

static guint32 add_site(TkSiteMaker *maker, TkSitePart part, guint ordinal,
                        const TkOperation *first, const TkOperation *end) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    for (const TkOperation *each = first; each < end; each++) {
        if (each->line && (each == first || each->line != each[-1].line))
            g_array_append_vals(places, &(TkFlowPlace){0, each->line}, 1);
    }
    return tk_site_maker_add(maker, part, ordinal, places);
}

static void add_sites(TkSiteMaker *maker, const TkBytecode *code, Method *method) {
    const TkOperation *end = code->operations + code->count;
    for (const TkOperation *first = code->operations, *next = first; first < end; first = next) {
        while (next < end && next->block == first->block)
            next++;
        method->block_sites[first->block] =
            add_site(maker, TK_PART_BLOCK, first->block, first, next);
        method->throws[first->block] = next[-1].ending == TK_ENDING_THROW;
    }
    for (TkResult result = 0; result < TK_RESULT_COUNT; result++)
        method->result_sites[result] = add_site(maker, result_parts[result], 0, end, end);
    method->exception_site = add_site(maker, TK_PART_EXCEPTION, 0, end, end);
    guint ordinal = 0;
    for (guint32 index = 0; index < tk_plan_slot_count(&method->plan); index++) {
        const TkSlot *slot = tk_plan_slot(&method->plan, index);
        const TkOperation *operation = &code->operations[slot->operation];
        if (slot->kind == TK_SLOT_VALUES) /* and its near comes next */
            method->slot_sites[index] = method->slot_sites[index + 1] =
                add_site(maker, TK_PART_COMPARISON, ordinal++, operation, operation + 1);
    }
}

static void describe_method(TkInventory *inventory, const TkBytecode *code, Method *method) {
    g_autofree char *class_name = tk_java_text(method->class->name);
    g_autofree char *own_name = tk_java_text(method->source->name);
    g_autofree char *descriptor = tk_java_text(method->source->descriptor);
    const char *simple = strrchr(class_name, '/') ? strrchr(class_name, '/') + 1 : class_name;
    g_autofree char *name = g_strconcat(simple, ".", own_name, NULL);
    g_autofree char *symbol = g_strconcat(name, descriptor, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autofree char *path =
        tk_java_source_path(method->class, method->location, inventory->scope->root);
    g_ptr_array_add(files, tk_inventory_file(inventory, path, TK_SOURCE_RECORDED));
    TkFunction function = {NULL, symbol, name, tk_java_code_hash(code)};
    TkSiteMaker maker = tk_site_maker_start(inventory, function, files->pdata[0], files, FALSE);

    method->block_count = code->block_count;
    method->block_sites = g_new(guint32, code->block_count);
    method->throws = g_new(gboolean, code->block_count);
    method->slot_sites = g_new0(guint32, tk_plan_slot_count(&method->plan));
    add_sites(&maker, code, method);
    g_auto(TkFlow) flow = tk_java_flow(code);
    g_autoptr(GPtrArray) names = tk_source_file_names(files);
    tk_site_maker_add_flow(&maker, &flow, method->block_sites, names);
}

/* NULL if no method has that slot. */
static Method *find_method(TkJavaClasses *classes, guint32 slot) {
    GTreeNode *after = g_tree_upper_bound(classes->methods, GUINT_TO_POINTER(slot));
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(classes->methods);
    Method *method = node ? g_tree_node_value(node) : NULL;
    if (method && !method->block_sites) {
        TkBytecode code;
        if (tk_bytecode_read(method->class, method->source, &code) &&
            tk_plan_make(&code, &method->plan))
            describe_method(classes->inventory, &code, method);
        tk_bytecode_clear(&code);
    }
    return method && method->block_sites &&
                   slot - method->first_slot < tk_plan_slot_count(&method->plan)
               ? method
               : NULL;
}

static void add_edge(Method *method, const TkSlot *slot, guint64 count, guint32 slices,
                     TkDraft *draft) {
    guint32 target = slot->to == TK_NO_BLOCK ? method->result_sites[slot->result]
                                             : method->block_sites[slot->to];
    if (slot->from != TK_NO_BLOCK) {
        method->unfinished[slot->from] -= count;
        tk_items_add(draft->items[TK_KIND_ARC], tk_feature(method->block_sites[slot->from], target),
                     count);
    }
    if (slot->to != TK_NO_BLOCK) {
        method->unfinished[slot->to] += count;
        tk_draft_add_block(draft, target, count, slices);
    }
}

static void add_bits(GArray *items, guint32 site, guint64 bits, int lowest) {
    for (; bits; bits &= bits - 1)
        tk_items_add(items, tk_feature(site, tk_detail_of(lowest + __builtin_ctzll(bits))), 1);
}

static void add_exceptions(Method *method, TkDraft *draft) {
    g_autofree guint64 *unfinished = g_steal_pointer(&method->unfinished);
    for (guint32 block = 0; block < method->block_count; block++) {
        if ((gint64)unfinished[block] > 0 && !method->throws[block])
            tk_items_add(draft->items[TK_KIND_ARC],
                         tk_feature(method->block_sites[block], method->exception_site),
                         unfinished[block]);
    }
}

gboolean tk_java_classes_read_rows(TkJavaClasses *classes, TkCursor rows, TkDraft *draft) {
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    while (tk_cursor_left(&rows) > 0) {
        guint32 number = tk_cursor_number(&rows, 4);
        guint64 content = tk_cursor_number(&rows, 8);
        guint32 slices = tk_cursor_number(&rows, 4);
        Method *method = find_method(classes, number);
        rows.has_failed |= !method || content == 0;
        if (!method || rows.has_failed)
            break;
        if (!method->unfinished) {
            method->unfinished = g_new0(guint64, method->block_count);
            g_ptr_array_add(ran, method);
        }
        guint32 index = number - method->first_slot;
        const TkSlot *slot = tk_plan_slot(&method->plan, index);
        if (slot->kind == TK_SLOT_EDGE)
            add_edge(method, slot, content, slices, draft);
        else if (slot->kind == TK_SLOT_VALUES)
            add_bits(draft->items[TK_KIND_VALUE], method->slot_sites[index], content, 0);
        else
            add_bits(draft->items[TK_KIND_NEAR], method->slot_sites[index], content,
                     -TK_WIRE_NEAR_LIMIT);
    }
    for (guint index = 0; index < ran->len; index++)
        add_exceptions(ran->pdata[index], draft);
    return !rows.has_failed;
}
