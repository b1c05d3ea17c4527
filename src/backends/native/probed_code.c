#include "backends/native/probed_code.h"

#include "backends/native/binary/variables.h"
#include "util/error.h"

#include <string.h>

struct TkProbedCode {
    GHashTable *images; /* by path */
};

TkProbedCode *tk_probed_code_new(void) {
    TkProbedCode *reader = g_new(TkProbedCode, 1);
    reader->images =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tk_image_close);
    return reader;
}

void tk_probed_code_free(TkProbedCode *reader) {
    g_hash_table_unref(reader->images);
    g_free(reader);
}

static const TkImage *open_image(TkProbedCode *reader, const char *path, GError **error) {
    TkImage *image = g_hash_table_lookup(reader->images, path);
    if (!image && (image = tk_image_open(path, error)))
        g_hash_table_insert(reader->images, image->path, image);
    return image;
}

static gboolean holds_description(const TkImage *image, const TkWireDescription *description) {
    const guint8 *bytes = tk_image_bytes(image, description->address, description->size);
    return bytes && memcmp(bytes, description, offsetof(TkWireDescription, module)) == 0 &&
           memcmp(bytes + sizeof *description, description + 1,
                  description->size - sizeof *description) == 0;
}

static gboolean fail_as_changed(const TkImage *image, GError **error) {
    return tk_fail(error, "%s changed while the test ran", image->path);
}

static gboolean add_run(TkCode *code, const TkProbedFunction *function, guint64 run_address,
                        GError **error) {
    TkWireRun run;
    const guint8 *bytes = tk_image_bytes(code->image, run_address, sizeof run);
    if (!bytes)
        return fail_as_changed(code->image, error);
    memcpy(&run, bytes, sizeof run);
    guint32 first = code->instructions->len;
    if (run.block == code->blocks->len)
        g_array_append_vals(code->blocks, &(TkCodeBlock){first}, 1);
    if (code->blocks->len == 0 || run.block != code->blocks->len - 1 ||
        run.file >= function->file_count)
        return fail_as_changed(code->image, error);

    guint64 start = run_address + run.start;
    if (tk_image_decode(code->image, start, start + run.size, code->instructions) !=
        start + run.size)
        return tk_fail(error, "an instruction cannot be decoded");
    for (guint32 index = first; index < code->instructions->len; index++)
        g_array_index(code->instructions, TkInstruction, index).place =
            (TkFlowPlace){run.file, run.line};
    g_array_index(code->blocks, TkCodeBlock, run.block).end = code->instructions->len;
    return TRUE;
}

gboolean tk_probed_code_flow(TkProbedCode *reader, const TkProbedFunction *function, TkFlow *flow,
                             GError **error) {
    const TkWireDescription *description = function->description;
    const TkImage *image = open_image(reader, function->path, error);
    if (!image)
        return FALSE;
    if (!holds_description(image, description))
        return fail_as_changed(image, error);

    g_auto(TkCode) code = tk_code_start(image);
    guint64 runs = description->address + tk_wire_runs_offset(description);
    for (guint32 index = 0; index < description->runs; index++) {
        if (!add_run(&code, function, runs + index * sizeof(TkWireRun), error))
            return FALSE;
    }
    if (code.blocks->len != function->block_count)
        return fail_as_changed(image, error);
    g_array_append_vals(code.arcs, function->arcs->data, function->arcs->len);
    *flow = tk_variables_flow(&code, code.instructions->len > 0
                                         ? tk_instruction_at(code.instructions, 0)->place
                                         : (TkFlowPlace){0});
    return TRUE;
}
