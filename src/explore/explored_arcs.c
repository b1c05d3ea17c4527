#include "explore/explored_arcs.h"

#include "backends/jvm/classfile/trace_plan.h"

static void add_method(GArray *arcs, const TkExploration *exploration, const TkBytecode *code,
                       guint32 first_site) {
    for (guint32 index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        if (operation->ending != TK_ENDING_BRANCH && operation->ending != TK_ENDING_SWITCH)
            continue;
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        guint32 count = tk_bytecode_target_count(operation);
        for (guint32 side = 0; side < count + (operation->ending == TK_ENDING_BRANCH); side++) {
            guint32 target =
                side < count ? tk_bytecode_target(code, operation, side).operation : index + 1;
            gconstpointer key = tk_arc_key((TkArcTaken){first_site + index, target});
            TkExploredArc arc = {code->class, code->method, operation->line,
                                 code->operations[target].line,
                                 GPOINTER_TO_UINT(g_hash_table_lookup(exploration->arcs, key))};
            if (g_hash_table_add(seen, GUINT_TO_POINTER(target)))
                g_array_append_val(arcs, arc);
        }
    }
}

GArray *tk_explored_arcs(const TkExploration *exploration, const GArray *plans) {
    GArray *arcs = g_array_new(FALSE, FALSE, sizeof(TkExploredArc));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < plans->len; number++) {
        const GPtrArray *files = g_array_index(plans, TkModulePlan, number).classes->own;
        for (guint index = 0; index < files->len; index++) {
            const TkClassFile *file = files->pdata[index];
            guint64 id = tk_class_id(&file->class);
            if (file->is_test_code || !g_hash_table_add(seen, GSIZE_TO_POINTER(id)))
                continue;
            for (guint method = 0; method < file->class.method_count; method++) {
                TkBytecode code;
                if (tk_bytecode_read(&file->class, &file->class.methods[method], &code))
                    add_method(arcs, exploration, &code, tk_first_site(tk_method_id(id, method)));
                tk_bytecode_clear(&code);
            }
        }
    }
    return arcs;
}
