/* The agent cannot be built with sanitizers, so its reading and writing meet damaged input here. */
#include "backends/jvm/classfile/editor.h"
#include "backends/jvm/classfile/plan.h"
#include "support/check.h"

enum {
    NOP = 0,
    DAMAGED_COPIES = 3000,
};

static GBytes *read_sample(void) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(SAMPLE_CLASS, FALSE, NULL);
    assert_non_null(file);
    return g_mapped_file_get_bytes(file);
}

static void pad_method(TkEditor *editor, const TkJavaMethod *method) {
    TkBytecode code = {0};
    TkPlan plan = {0};
    TkPatch patch = {0};
    if (tk_bytecode_read(editor->class, method, &code) && tk_plan_make(&code, &plan) &&
        tk_patch_start(&code, &patch)) {
        for (guint32 index = 0; index < code.count; index++)
            tk_buffer_number(&patch.insertions[index].before, NOP, 1);
        tk_editor_apply(editor, &patch);
    }
    tk_patch_clear(&patch);
    tk_plan_clear(&plan);
    tk_bytecode_clear(&code);
}

/* Puts a nop before each instruction. */
static TkBuffer pad(const TkClass *class) {
    TkEditor editor = tk_editor_start(class);
    for (guint index = 0; index < class->method_count; index++)
        pad_method(&editor, &class->methods[index]);
    TkBuffer output = {0};
    tk_editor_finish(&editor, &output);
    tk_editor_clear(&editor);
    return output;
}

static void assert_same_graph(const TkBytecode *old, const TkBytecode *new) {
    assert_int_equal(new->count, 2 * old->count);
    for (guint32 index = 0; index < old->count; index++) {
        const TkOperation *before = &old->operations[index];
        const TkOperation *after = &new->operations[2 * index + 1];
        assert_int_equal(after->opcode, before->opcode);
        assert_int_equal(after->block, before->block);
        assert_int_equal(after->line, before->line);
        for (guint32 number = 0; number < tk_bytecode_target_count(before); number++)
            assert_int_equal(tk_bytecode_target(new, after, number).operation,
                             2 * tk_bytecode_target(old, before, number).operation);
    }
}

static void padding_keeps_blocks_lines_and_targets(G_GNUC_UNUSED void **state) {
    g_autoptr(GBytes) sample = read_sample();
    TkClass old;
    TkClass new;
    assert_true(tk_class_read(g_bytes_get_data(sample, NULL), g_bytes_get_size(sample), &old));
    TkBuffer padded = pad(&old);
    assert_true(tk_class_read(padded.bytes, padded.size, &new));
    assert_true(old.method_count > 0);
    for (guint index = 0; index < old.method_count; index++) {
        TkBytecode before;
        TkBytecode after;
        assert_true(tk_bytecode_read(&old, &old.methods[index], &before));
        assert_true(tk_bytecode_read(&new, &new.methods[index], &after));
        assert_same_graph(&before, &after);
        tk_bytecode_clear(&before);
        tk_bytecode_clear(&after);
    }
    tk_class_clear(&old);
    tk_class_clear(&new);
    tk_buffer_clear(&padded);
}

static void damaged_class_is_refused_or_stays_readable(G_GNUC_UNUSED void **state) {
    g_autoptr(GBytes) sample = read_sample();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int size = (int)g_bytes_get_size(sample);
    guint refused = 0;
    for (guint copy = 0; copy < DAMAGED_COPIES; copy++) {
        g_autofree guint8 *bytes = g_memdup2(g_bytes_get_data(sample, NULL), size);
        for (guint change = 0; change <= copy % 3; change++)
            bytes[g_rand_int_range(random, 0, size)] = g_rand_int(random);
        TkClass class;
        if (tk_class_read(bytes, size, &class)) {
            TkBuffer padded = pad(&class);
            tk_class_clear(&class);
            assert_true(tk_class_read(padded.bytes, padded.size, &class));
            tk_buffer_clear(&padded);
        } else {
            refused++;
        }
        tk_class_clear(&class);
    }
    assert_in_range(refused, 1, DAMAGED_COPIES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_keeps_blocks_lines_and_targets),
        cmocka_unit_test(damaged_class_is_refused_or_stays_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
