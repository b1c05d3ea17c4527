#include "backends/go/recording.h"

#include "util/error.h"
#include "util/hash.h"
#include "util/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define START_OF_TEXTS (sizeof(TkGoHeader) + TK_GO_MOST_ROWS * sizeof(TkGoRow))

int tk_go_memory_new(GError **error) {
    int memory = memfd_create("testkin-go", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (memory >= 0 && ftruncate(memory, START_OF_TEXTS + TK_GO_MOST_TEXT) == 0 &&
        fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        return memory;
    tk_fail(error, "no memory can be shared with the tests: %s", g_strerror(errno));
    close(memory);
    return -1;
}

void tk_go_memory_reset(int memory, TkGoHeader order) {
    G_GNUC_UNUSED gssize size = pwrite(memory, &order, sizeof order, 0);
}

/* What cannot be read stays zero. */
static void read_part(int memory, gpointer part, gsize size, gsize offset) {
    G_GNUC_UNUSED gssize done = pread(memory, part, size, (off_t)offset);
}

static const char *text_of(const TkGoRecording *recording, const TkGoRow *row) {
    return row->text > 0 && row->text <= recording->text_size ? recording->texts + row->text - 1
                                                              : NULL;
}

static void take_event(TkGoRecording *recording, const TkGoRow *row) {
    recording->has_met[row->key] = TRUE;
    if (row->key == TK_GO_PARENT && text_of(recording, row))
        g_hash_table_add(recording->parents, g_strdup(text_of(recording, row)));
}

TkGoRecording tk_go_recording_read(int memory) {
    TkGoHeader header = {0};
    read_part(memory, &header, sizeof header, 0);
    guint count = MIN(header.row_count, TK_GO_MOST_ROWS);
    TkGoRecording recording = {
        .rows = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(TkGoRow)), count),
        .text_size = MIN(header.text_size, TK_GO_MOST_TEXT),
        .parents = tk_string_table_new(),
        .is_full = count == TK_GO_MOST_ROWS || header.text_size > TK_GO_MOST_TEXT};
    recording.texts = g_malloc0(recording.text_size + 1);
    read_part(memory, recording.rows->data, count * sizeof(TkGoRow), sizeof header);
    read_part(memory, recording.texts, recording.text_size, START_OF_TEXTS);
    for (guint index = count; index-- > 0;) {
        const TkGoRow *row = &g_array_index(recording.rows, TkGoRow, index);
        if (row->key >= TK_GO_EVENT_COUNT)
            continue;
        take_event(&recording, row);
        g_array_remove_index_fast(recording.rows, index);
    }
    return recording;
}

void tk_go_recording_clear(TkGoRecording *recording) {
    g_clear_pointer(&recording->rows, g_array_unref);
    g_clear_pointer(&recording->texts, g_free);
    g_clear_pointer(&recording->parents, g_hash_table_unref);
}

static void add_row(TkWork *work, guint64 key, guint64 detail, guint64 count) {
    g_array_append_vals(work->rows, &(TkWorkRow){key, detail, MAX(count, 1)}, 1);
}

gboolean tk_go_recording_draft(const TkGoRecording *recording, TkPluginCode *code, TkDraft *draft) {
    const guint64 shape = (1U << TK_PLUGIN_SHAPE_BITS) - 1;
    g_autoptr(TkWork) work = tk_work_new();
    for (guint index = 0; index < recording->rows->len; index++) {
        const TkGoRow *row = &g_array_index(recording->rows, TkGoRow, index);
        const char *type = text_of(recording, row);
        guint64 operands = row->detail >> TK_GO_OPERAND_SHIFT;
        if (type) {
            guint64 id = tk_hash_text(0, type) >> (64 - TK_PLUGIN_ID_BITS) | 1;
            tk_plugin_code_name_type(code, id, type);
            add_row(work, row->key, id << TK_PLUGIN_SHAPE_BITS | (row->detail & shape), 1);
        } else if (tk_plugin_code_is_comparison(code, row->key)) {
            add_row(work, row->key, row->detail - (operands << TK_GO_OPERAND_SHIFT), 1);
            add_row(work, row->key, TK_PLUGIN_IS_LEFT | (operands & shape), 1);
            add_row(work, row->key, TK_PLUGIN_IS_RIGHT | (operands >> TK_PLUGIN_SHAPE_BITS & shape),
                    1);
        } else {
            add_row(work, row->key, row->detail, row->count);
        }
    }
    return tk_plugin_code_draft(code, work, draft);
}
