#include "agent/transform.h"

#include "agent/hooks.h"
#include "agent/log.h"
#include "agent/probes.h"

#include <stdatomic.h>

typedef struct {
    const char *name;
    TkClassRole role;
    bool holds_tests;
    TkCaller caller;
} Transformer;

/* Slot 0 stands for none. */
static _Atomic uint32_t slot_count = 1;

uint32_t tk_transform_slot_count(void) {
    return slot_count;
}

/* Returns whether it put anything in. */
static bool fill_patch(Transformer *transformer, TkPatch *patch, uint32_t *first_slot) {
    TkCursor method_name = patch->code->method->name;
    if (transformer->role == TK_CLASS_OTHER)
        return tk_hooks_insert(&transformer->caller, patch);
    if (tk_text_equals(method_name, "<clinit>")) {
        tk_probes_mute(&transformer->caller, patch);
        return true;
    }
    if (transformer->role == TK_CLASS_TEST) {
        bool builds_test = transformer->holds_tests && tk_text_equals(method_name, "<init>");
        if (builds_test)
            tk_hooks_insert_building(&transformer->caller, transformer->name, patch);
        return builds_test;
    }
    TkPlan plan;
    patch->prologue.has_failed = !tk_plan_make(patch->code, &plan);
    *first_slot = atomic_fetch_add(&slot_count, tk_plan_slot_count(&plan));
    if (!patch->prologue.has_failed)
        tk_probes_insert(&transformer->caller, &plan, *first_slot, patch);
    tk_plan_clear(&plan);
    return true;
}

/* Returns its first slot, or 0. */
static uint32_t transform_method(Transformer *transformer, const TkJavaMethod *method) {
    TkEditor *editor = transformer->caller.editor;
    TkBytecode code = {0};
    TkPatch patch = {0};
    uint32_t first_slot = 0;
    const char *gap = NULL;
    if (!tk_bytecode_read(editor->class, method, &code) || !tk_patch_start(&code, &patch))
        gap = "not recorded, as their code cannot be read";
    else if (fill_patch(transformer, &patch, &first_slot) && !tk_editor_apply(editor, &patch))
        gap = "not recorded, as they are too large for probes";
    if (gap && transformer->role == TK_CLASS_APPLICATION)
        tk_log_method_notice(gap, transformer->name, method->name);
    tk_patch_clear(&patch);
    tk_bytecode_clear(&code);
    return gap ? 0 : first_slot;
}

static bool transform_class(Transformer *transformer, const TkClass *class, const char *location,
                            TkBuffer *output) {
    TkEditor editor = tk_editor_start(class);
    transformer->caller.editor = &editor;
    TkBuffer record = {0};
    tk_log_append_name(&record, location, (TkCursor){0});
    tk_buffer_number(&record, class->method_count, 4);
    for (size_t index = 0; index < class->method_count; index++) {
        const TkJavaMethod *method = &class->methods[index];
        tk_buffer_number(&record,
                         method->attribute.next ? transform_method(transformer, method) : 0, 4);
    }
    tk_buffer_append_rest(&record, class->whole);
    tk_editor_finish(&editor, output);
    bool is_whole = !output->has_failed && !record.has_failed;
    bool has_changed = is_whole && editor.has_changes;
    if (!is_whole)
        tk_log_notice("not recorded, as they have too many constants", transformer->name);
    else if (has_changed && transformer->role == TK_CLASS_APPLICATION)
        tk_log_write(TK_JAVA_CLASS, record.bytes, record.size);
    tk_buffer_clear(&record);
    tk_editor_clear(&editor);
    transformer->caller.editor = NULL;
    return has_changed;
}

static TkClassRole final_role(TkLoadingClass loading, const TkClass *class) {
    if (loading.role != TK_CLASS_EITHER)
        return loading.role;
    if (!tk_roles_looks_like_test(loading.name, class))
        return TK_CLASS_APPLICATION;
    tk_log_notice("left out as test code, for their names or their use of a test framework",
                  loading.name);
    return TK_CLASS_TEST;
}

bool tk_transform(TkLoadingClass loading, TkBuffer *output) {
    TkClass class;
    bool has_changed = false;
    if (tk_class_read(loading.bytes.next, tk_cursor_left(&loading.bytes), &class)) {
        Transformer transformer = {loading.name, final_role(loading, &class)};
        transformer.holds_tests = transformer.role == TK_CLASS_TEST &&
                                  !(class.access & TK_CLASS_ABSTRACT) &&
                                  tk_roles_uses_framework(&class);
        has_changed = transform_class(&transformer, &class, loading.location, output);
    } else {
        tk_log_notice("not recorded, as their class files cannot be read", loading.name);
    }
    tk_class_clear(&class);
    return has_changed;
}
