/* The targets for class files, and for what the agent writes. */
#include "backends/jvm/agent/probes.h"
#include "backends/jvm/agent/serving.h"
#include "backends/jvm/agent/switches.h"
#include "backends/jvm/agent/tracing.h"
#include "backends/jvm/log.h"
#include "backends/jvm/method.h"
#include "backends/jvm/source.h"
#include "backends/jvm/wire/java_log.h"
#include "explore/path_tree.h"
#include "fuzz/targets.h"
#include "util/folder.h"

#include <unistd.h>

static void insert_probes(TkCaller *caller, const TkBytecode *code) {
    TkPlan plan = {0};
    TkPatch patch = {0};
    if (tk_plan_make(code, &plan) && tk_patch_start(code, &patch)) {
        tk_probes_insert(caller, &plan, 1, &patch);
        tk_tracing_insert(&(TkTracing){caller, 1, code->count % 2, true}, &patch);
        tk_editor_apply(caller->editor, &patch);
    }
    tk_patch_clear(&patch);
    tk_plan_clear(&plan);
}

static void insert_mutants(TkCaller *caller, const TkBytecode *code) {
    TkPatch patch = {0};
    if (tk_patch_start(code, &patch)) {
        tk_serving_insert(caller, &patch);
        tk_switches_insert(caller, &patch);
        tk_editor_apply(caller->editor, &patch);
    }
    tk_patch_clear(&patch);
}

static void rewrite_class(const TkClass *class,
                          void (*rewrite_method)(TkCaller *, const TkBytecode *)) {
    TkEditor editor = tk_editor_start(class);
    TkCaller caller = {&editor};
    for (guint index = 0; index < class->method_count; index++) {
        TkBytecode code = {0};
        if (tk_bytecode_read(class, &class->methods[index], &code)) {
            tk_java_code_hash(&code);
            G_GNUC_UNUSED g_auto(TkFlow) flow = tk_java_flow(&code);
            rewrite_method(&caller, &code);
        }
        tk_bytecode_clear(&code);
    }
    TkBuffer output = {0};
    tk_editor_finish(&editor, &output);
    TkClass rewritten = {0};
    g_assert_true(output.has_failed || tk_class_read(output.bytes, output.size, &rewritten));
    tk_class_clear(&rewritten);
    tk_buffer_clear(&output);
    tk_editor_clear(&editor);
}

void fuzz_class_file(const FuzzInput *input) {
    TkClass class;
    if (tk_class_read(input->bytes, input->size, &class)) {
        g_free(tk_java_source_path(&class, class.name, "/nowhere", TRUE));
        rewrite_class(&class, insert_probes);
        rewrite_class(&class, insert_mutants);
    }
    tk_class_clear(&class);
}

/* As `explore` does. */
static void replay_with_inputs(TkCursor log) {
    const TkReplayOptions options = {.has_inputs = TRUE, .has_fixture_inputs = TRUE, .depth = 50};
    g_autoptr(TkLoaded) loaded = tk_loaded_new();
    g_autoptr(GPtrArray) replays = g_ptr_array_new_with_free_func((GDestroyNotify)tk_replay_free);
    while (tk_cursor_left(&log) > 0) {
        TkJavaRecord kind = tk_cursor_number(&log, 1);
        TkCursor record = tk_cursor_take(&log, tk_cursor_number(&log, 4));
        if (kind == TK_JAVA_TRACED_CLASS)
            tk_loaded_add(loaded, record);
        else if (kind == TK_JAVA_TRACE)
            g_ptr_array_add(replays, tk_replay(loaded, record, &options));
    }
    if (replays->len > 0)
        tk_facts_free(tk_path_tree_facts(replays, NULL, NULL));
}

void fuzz_java_log(const FuzzInput *input) {
    g_autoptr(TkFolder) folder = tk_folder_new(NULL);
    g_autofree char *path = g_build_filename(folder->path, TK_JAVA_LOG_PREFIX "1-2", NULL);
    g_assert_true(symlink(input->path, path) == 0);
    TkScope scope = {"/nowhere"};
    g_autoptr(TkInventory) inventory = tk_inventory_new(&scope);
    g_autoptr(TkTest) whole = tk_test_new("whole");
    g_ptr_array_unref(tk_java_logs_read(folder->path, &(TkLaunch){.folder = "/nowhere"}, inventory,
                                        FALSE, whole));
    replay_with_inputs(tk_cursor(input->bytes, input->size));
}
