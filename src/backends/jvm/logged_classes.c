#include "backends/jvm/logged_classes.h"

#include "backends/jvm/classfile/plan.h"
#include "backends/jvm/kinds.h"
#include "backends/jvm/method.h"
#include "backends/jvm/mutants.h"
#include "backends/jvm/names.h"
#include "backends/jvm/source.h"
#include "backends/jvm/text.h"
#include "backends/native/wire/recording.h"
#include "util/hash.h"

#include <string.h>

typedef struct {
    const TkLoadedClass *home;
    const TkJavaMethod *source;
    guint32 first_slot;
    /* The rest is empty until it has run. */
    TkPlan plan;
    guint64 hash; /* of its code and its handlers */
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
    GPtrArray *classes;      /* owns those of both tables */
    GHashTable *application; /* by name */
    GHashTable *tests;
    GTree *methods;       /* by first slot */
    GHashTable *of_sites; /* a Method by TkFunction, once it has run */
    TkJavaKinds *kinds;
    gboolean is_built_first;
};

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

TkJavaClasses *tk_java_classes_new(TkInventory *inventory, gboolean is_built_first) {
    TkJavaClasses *classes = g_new(TkJavaClasses, 1);
    GHashTable *tests = g_hash_table_new(g_str_hash, g_str_equal);
    *classes = (TkJavaClasses){inventory,
                               g_ptr_array_new_with_free_func((GDestroyNotify)tk_loaded_class_free),
                               g_hash_table_new(g_str_hash, g_str_equal),
                               tests,
                               g_tree_new_full(compare_slots, NULL, NULL, free_method),
                               g_hash_table_new(NULL, NULL),
                               tk_java_kinds_new(inventory->sites, tests),
                               is_built_first};
    return classes;
}

void tk_java_classes_free(TkJavaClasses *classes) {
    tk_java_kinds_free(classes->kinds);
    g_hash_table_unref(classes->of_sites);
    g_tree_unref(classes->methods);
    g_hash_table_unref(classes->tests);
    g_hash_table_unref(classes->application);
    g_ptr_array_unref(classes->classes);
    g_free(classes);
}

static const TkLoadedClass *add_class(TkJavaClasses *classes, GHashTable *table, TkCursor record) {
    TkLoadedClass *class = tk_loaded_class_read(record);
    if (class) {
        g_ptr_array_add(classes->classes, class);
        g_hash_table_insert(table, class->name, class);
    }
    return class;
}

void tk_java_classes_add(TkJavaClasses *classes, TkCursor record) {
    const TkLoadedClass *home = add_class(classes, classes->application, record);
    TkCursor slots = home ? home->slots : (TkCursor){0};
    for (gsize index = 0; home && index < home->class.method_count; index++) {
        Method method = {home, &home->class.methods[index], tk_cursor_number(&slots, 4)};
        if (method.first_slot > 0)
            g_tree_insert(classes->methods, GUINT_TO_POINTER(method.first_slot),
                          g_memdup2(&method, sizeof method));
    }
}

void tk_java_classes_add_of_tests(TkJavaClasses *classes, TkCursor record) {
    const TkLoadedClass *home = add_class(classes, classes->tests, record);
    const char *root = classes->inventory->scope->root;
    g_autofree char *path =
        home ? tk_java_source_path(&home->class, home->location, root, TRUE) : NULL;
    if (path)
        tk_inventory_keep_test_code(classes->inventory, path);
}

void tk_java_classes_name_type(TkJavaClasses *classes, TkCursor record) {
    tk_java_kinds_name_type(classes->kinds, record);
}

GHashTable *tk_java_classes_of_tests(const TkJavaClasses *classes) {
    return classes->tests;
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

static TkSiteMaker start_sites(const TkJavaClasses *classes, const TkLoadedClass *home,
                               TkFunction function, GPtrArray *files) {
    TkInventory *inventory = classes->inventory;
    g_autofree char *path =
        tk_java_source_path(&home->class, home->location, inventory->scope->root, FALSE);
    g_ptr_array_add(files, tk_inventory_file(inventory, path, TK_SOURCE_RECORDED));
    if (!classes->is_built_first)
        function.source_hash = tk_source_hash_by_age(path, home->file);
    return tk_site_maker_start(inventory, function, files->pdata[0], files, FALSE);
}

static void describe_method(const TkJavaClasses *classes, const TkBytecode *code, Method *method) {
    TkInventory *inventory = classes->inventory;
    const char *slash = strrchr(method->home->name, '/');
    g_autofree char *own_name = tk_java_text(method->source->name);
    g_autofree char *descriptor = tk_java_text(method->source->descriptor);
    g_autofree char *symbol =
        g_strconcat(slash ? slash + 1 : method->home->name, ".", own_name, descriptor, NULL);
    g_autofree char *name = tk_java_method_name(method->home->class.name, method->source->name);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    TkSiteMaker maker = start_sites(
        classes, method->home, (TkFunction){NULL, symbol, name, tk_java_code_hash(code)}, files);

    method->hash = tk_hash_join(maker.function.code_hash, tk_java_handlers_hash(code));
    method->block_count = code->block_count;
    method->block_sites = g_new(guint32, code->block_count);
    method->throws = g_new(gboolean, code->block_count);
    method->slot_sites = g_new0(guint32, tk_plan_slot_count(&method->plan));
    add_sites(&maker, code, method);
    g_auto(TkFlow) flow = tk_java_flow(code);
    g_autoptr(GPtrArray) names = tk_source_file_names(files);
    tk_site_maker_add_flow(&maker, &flow, method->block_sites, names);
    tk_java_mutants_list(inventory, code, method->block_sites);
}

/* NULL if no method has that slot. */
static Method *find_method(TkJavaClasses *classes, guint32 slot) {
    GTreeNode *after = g_tree_upper_bound(classes->methods, GUINT_TO_POINTER(slot));
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(classes->methods);
    Method *method = node ? g_tree_node_value(node) : NULL;
    if (method && !method->block_sites) {
        TkBytecode code;
        if (tk_bytecode_read(&method->home->class, method->source, &code) &&
            tk_plan_make(&code, &method->plan)) {
            describe_method(classes, &code, method);
            const TkSite *entry = tk_sites_get(classes->inventory->sites, method->block_sites[0]);
            g_hash_table_insert(classes->of_sites, (gpointer)entry->function, method);
        }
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
        else if (slot->kind == TK_SLOT_KINDS)
            tk_java_kinds_add(classes->kinds,
                              &(TkKindsRow){&method->home->class, method->source,
                                            method->block_sites[0], slot, content, slices},
                              draft);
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

void tk_java_classes_add_constant(TkJavaClasses *classes, TkMember field, TkDraft *draft) {
    const TkLoadedClass *home = tk_loaded_classes_find(classes->application, field.owner);
    if (!home)
        return;
    TkSites *sites = classes->inventory->sites;
    g_autofree char *class_name = tk_java_simple_name(home->name);
    g_autofree char *name = tk_java_text(field.name);
    g_autofree char *label = g_strdup_printf("the constant `%s`", name);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    TkSiteMaker maker =
        start_sites(classes, home, (TkFunction){NULL, class_name, class_name}, files);
    guint32 site = tk_sites_add_subpart(sites, tk_sites_intern_function(sites, &maker.function),
                                        TK_PART_VALUE, 0, label);
    tk_items_add(draft->items[TK_KIND_VALUE_KIND], tk_feature(site, tk_detail_of(0)), 1);
}

/* NULL unless the site is the first block of a method of this JVM. */
static const Method *method_entered_at(const TkJavaClasses *classes, guint32 site) {
    const Method *method = g_hash_table_lookup(
        classes->of_sites, tk_sites_get(classes->inventory->sites, site)->function);
    return method && method->block_sites[0] == site ? method : NULL;
}

guint64 tk_java_classes_hash_run(const TkJavaClasses *classes, const TkProfile *profile,
                                 GPtrArray *files) {
    const TkFeatureSet *blocks = profile->sets[TK_KIND_BLOCK];
    guint64 sum = 0;
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const Method *method = method_entered_at(classes, tk_feature_site(blocks->features[index]));
        sum += method ? method->hash : 0;
        if (method && !g_ptr_array_find(files, method->home->file, NULL))
            g_ptr_array_add(files, method->home->file);
    }
    return sum;
}

static guint64 hash_initialiser(const TkClass *class) {
    guint64 hash = 0;
    for (guint index = 0; index < class->method_count; index++) {
        TkBytecode code = {0};
        if (tk_text_equals(class->methods[index].name, "<clinit>") &&
            tk_bytecode_read(class, &class->methods[index], &code))
            hash = tk_java_code_hash(&code);
        tk_bytecode_clear(&code);
    }
    return hash;
}

guint64 tk_java_classes_outside_hash(const TkJavaClasses *classes) {
    guint64 sum = 0;
    g_autoptr(GList) all = g_hash_table_get_values(classes->application);
    for (const GList *link = all; link; link = link->next)
        sum += hash_initialiser(&((const TkLoadedClass *)link->data)->class);
    const GArray *outside = tk_sites_outside(classes->inventory->sites);
    for (guint index = 0; index < outside->len; index++) {
        const Method *method = method_entered_at(classes, g_array_index(outside, guint32, index));
        sum += method ? method->hash : 0;
    }
    return sum;
}
