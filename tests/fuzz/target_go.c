#include "fuzz/targets.h"

#include "backends/go/recording.h"
#include "util/folder.h"

#include <string.h>
#include <unistd.h>

/* The first line describes the code, and the rest is the start of the shared memory. */
void fuzz_go_recording(const FuzzInput *input) {
    gsize length = strcspn(input->text, "\n");
    if (length >= input->size)
        return;
    g_autoptr(TkFolder) folder = tk_folder_new(NULL);
    g_autofree char *path = g_build_filename(folder->path, TK_PLUGIN_CODE_PREFIX "1", NULL);
    g_assert_true(g_file_set_contents_full(path, input->text, (gssize)length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    int memory = tk_go_memory_new(NULL);
    const char *rest = input->text + length + 1;
    gsize size = input->size - length - 1;
    gsize start_of_texts = sizeof(TkGoHeader) + TK_GO_MOST_ROWS * sizeof(TkGoRow);
    g_assert_cmpint(pwrite(memory, rest, size, 0), ==, size);
    g_assert_cmpint(pwrite(memory, rest, size, (off_t)start_of_texts), ==, size);
    /* Past the input there are only zeros, which take long to read and teach nothing. */
    TkGoHeader header;
    g_assert_cmpint(pread(memory, &header, sizeof header, 0), ==, sizeof header);
    header.row_count = MIN(header.row_count, size);
    header.text_size = MIN(header.text_size, size);
    tk_go_memory_reset(memory, header);
    g_auto(TkGoRecording) recording = tk_go_recording_read(memory);
    close(memory);
    TkScope scope = {"/nowhere"};
    g_autoptr(TkInventory) inventory = tk_inventory_new(&scope);
    TkPluginCode *code = tk_plugin_code_new(folder->path, inventory);
    g_auto(TkDraft) draft = tk_draft_start();
    tk_go_recording_draft(&recording, code, &draft);
    const GArray *blocks = draft.items[TK_KIND_BLOCK];
    g_assert_cmpuint(blocks->len, <=, recording.rows->len);
    tk_plugin_code_free(code);
}
