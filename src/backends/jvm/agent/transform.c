#include "backends/jvm/agent/transform.h"

#include "backends/jvm/agent/hooks.h"
#include "backends/jvm/agent/log.h"
#include "backends/jvm/agent/probes.h"
#include "backends/jvm/agent/serving.h"
#include "backends/jvm/agent/switches.h"
#include "backends/jvm/agent/tracing.h"
#include "backends/jvm/classfile/trace_plan.h"

#include <stdatomic.h>

#define UNTRACED "their calls are not traced, as there is no room or place for the probes"

typedef struct {
    const char *name;
    TkClassRole role;
    bool holds_tests;
    TkCaller caller;
    bool has_profiles;
    bool has_traces;
    uint64_t class_id; /* if it has traces */
} Transformer;

/* Slot 0 stands for none. */
static _Atomic uint32_t slot_count = 1;

uint32_t tk_transform_slot_count(void) {
    return slot_count;
}

/* Returns whether it put anything in. */
static bool insert_profiling(Transformer *transformer, TkPatch *patch, uint32_t *first_slot) {
    TkCursor method_name = patch->code->method->name;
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

static bool insert_tracing(Transformer *transformer, TkPatch *patch) {
    const TkBytecode *code = patch->code;
    if (tk_text_equals(code->method->name, "<clinit>")) {
        tk_tracing_mute(&transformer->caller, patch);
        return true;
    }
    TkTracing tracing = {&transformer->caller,
                         tk_method_id(transformer->class_id, code->method - code->class->methods),
                         transformer->role == TK_CLASS_TEST, tk_roles_mode() == TK_MODE_WORKER};
    return tk_tracing_insert(&tracing, patch);
}

static bool insert_serving(Transformer *transformer, TkPatch *patch) {
    tk_serving_insert(&transformer->caller, patch);
    if (transformer->role == TK_CLASS_APPLICATION)
        tk_switches_insert(&transformer->caller, patch);
    return true;
}

/* False, and the method stays as it was, if the probes do not fit in. */
static bool try_patch(Transformer *transformer, const TkBytecode *code, bool with_traces,
                      uint32_t *first_slot) {
    TkPatch patch = {0};
    bool fits = tk_patch_start(code, &patch);
    bool has_probes = with_traces;
    if (fits && transformer->role == TK_CLASS_OTHER)
        has_probes = tk_hooks_insert(&transformer->caller, &patch);
    else if (fits && transformer->has_profiles)
        has_probes |= insert_profiling(transformer, &patch, first_slot);
    else if (fits && tk_roles_mode() == TK_MODE_SERVER)
        has_probes = insert_serving(transformer, &patch);
    fits = fits && (!with_traces || insert_tracing(transformer, &patch)) &&
           (!has_probes || tk_editor_apply(transformer->caller.editor, &patch));
    tk_patch_clear(&patch);
    return fits;
}

/* Returns its first slot, or 0. */
static uint32_t transform_method(Transformer *transformer, const TkJavaMethod *method) {
    TkBytecode code = {0};
    uint32_t first_slot = 0;
    bool is_read = tk_bytecode_read(transformer->caller.editor->class, method, &code);
    bool is_traced =
        is_read && transformer->has_traces && try_patch(transformer, &code, true, &first_slot);
    bool is_done = is_traced || (is_read && try_patch(transformer, &code, false, &first_slot));
    if (transformer->has_traces && !is_traced)
        tk_log_method_notice(UNTRACED, transformer->name, method->name);
    if (!is_done && transformer->has_profiles && transformer->role == TK_CLASS_APPLICATION)
        tk_log_method_notice(is_read ? "not recorded, as they are too large for probes"
                                     : "not recorded, as their code cannot be read",
                             transformer->name, method->name);
    tk_bytecode_clear(&code);
    return is_done ? first_slot : 0;
}

static void log_traced_class(const Transformer *transformer, const TkClass *class) {
    TkBuffer record = {0};
    tk_buffer_number(&record, transformer->role == TK_CLASS_TEST, 1);
    tk_buffer_append_rest(&record, class->whole);
    tk_log_write(TK_JAVA_TRACED_CLASS, record.bytes, record.size);
    tk_buffer_clear(&record);
}

/* If it fails, so does `output`. */
static bool transform_class(Transformer transformer, const TkClass *class, const char *location,
                            TkBuffer *output) {
    TkEditor editor = tk_editor_start(class);
    transformer.caller.editor = &editor;
    TkBuffer record = {0};
    tk_log_append_name(&record, location, (TkCursor){0});
    tk_buffer_number(&record, class->method_count, 4);
    for (size_t index = 0; index < class->method_count; index++) {
        const TkJavaMethod *method = &class->methods[index];
        tk_buffer_number(&record,
                         method->attribute.next ? transform_method(&transformer, method) : 0, 4);
    }
    tk_buffer_append_rest(&record, class->whole);
    tk_editor_finish(&editor, output);
    output->has_failed |= record.has_failed;
    bool has_changed = !output->has_failed && editor.has_changes;
    if (has_changed && transformer.has_profiles && transformer.role == TK_CLASS_APPLICATION)
        tk_log_write(TK_JAVA_CLASS, record.bytes, record.size);
    if (transformer.has_profiles && transformer.role == TK_CLASS_TEST)
        tk_log_write(TK_JAVA_TEST_CLASS, record.bytes, record.size);
    if (has_changed && transformer.has_traces)
        log_traced_class(&transformer, class);
    tk_buffer_clear(&record);
    tk_editor_clear(&editor);
    return has_changed;
}

/* A class that has no room for the constants of a trace may still have room for the others. */
static bool transform_somehow(Transformer transformer, const TkClass *class, const char *location,
                              TkBuffer *output) {
    bool has_changed = transform_class(transformer, class, location, output);
    if (output->has_failed && transformer.has_traces) {
        tk_log_notice(UNTRACED, transformer.name);
        tk_buffer_clear(output);
        transformer.has_traces = false;
        has_changed = transform_class(transformer, class, location, output);
    }
    if (output->has_failed)
        tk_log_notice("not recorded, as they have too many constants", transformer.name);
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
        transformer.has_profiles = tk_roles_mode() <= TK_MODE_CALLS;
        transformer.has_traces =
            tk_mode_has_traces(tk_roles_mode()) && transformer.role != TK_CLASS_OTHER;
        transformer.class_id = transformer.has_traces ? tk_class_id(&class) : 0;
        has_changed = transform_somehow(transformer, &class, loading.location, output);
    } else {
        tk_log_notice("not recorded, as their class files cannot be read", loading.name);
    }
    tk_class_clear(&class);
    return has_changed;
}
