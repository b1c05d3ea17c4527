#include "formats/input.h"

#include "util/error.h"
#include "util/strings.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 16,
    LARGEST_SOURCE_MIB = 32,
};

struct TkInput {
    char *name;
    int file;
    struct archive *archive;
    gboolean is_empty;
};

static void fail_to_read(const TkInput *input, GError **error) {
    const char *cause = archive_error_string(input->archive);
    tk_fail(error, "%s: cannot read: %s", input->name, cause ? cause : "damaged data");
}

TkInput *tk_input_open(const char *path, GError **error) {
    gboolean is_standard_input = g_str_equal(path, "-");
    g_autoptr(TkInput) input = g_new0(TkInput, 1);
    input->name = g_strdup(is_standard_input ? "(standard input)" : path);
    input->archive = archive_read_new();
    input->file = is_standard_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (input->file < 0 || (!is_standard_input && g_file_test(path, G_FILE_TEST_IS_DIR))) {
        tk_fail(error, "%s: cannot read: %s", path, g_strerror(input->file < 0 ? errno : EISDIR));
        return NULL;
    }
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);

    struct archive_entry *entry = NULL;
    int status = archive_read_open_fd(input->archive, input->file, BLOCK_SIZE);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(input->archive, &entry);
    input->is_empty = status == ARCHIVE_EOF;
    if (status < ARCHIVE_OK) {
        fail_to_read(input, error);
        return NULL;
    }
    return g_steal_pointer(&input);
}

void tk_input_close(TkInput *input) {
    archive_read_free(input->archive);
    if (input->file >= 0)
        close(input->file);
    g_free(input->name);
    g_free(input);
}

const char *tk_input_name(const TkInput *input) {
    return input->name;
}

gssize tk_input_read(TkInput *input, char *buffer, gsize size, GError **error) {
    la_ssize_t count = input->is_empty ? 0 : archive_read_data(input->archive, buffer, size);
    if (count < 0)
        fail_to_read(input, error);
    return MAX(count, -1);
}

GString *tk_input_read_bytes(const char *path, guint limit_mib, GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    g_autoptr(GString) text = g_string_new(NULL);
    char chunk[BLOCK_SIZE];
    for (gssize size = 0;
         !*error && (size = tk_input_read(input, chunk, sizeof chunk, error)) > 0;) {
        if (text->len + size > (gsize)limit_mib << 20)
            tk_fail(error, "%s: larger than the limit of %u MiB", path, limit_mib);
        else
            g_string_append_len(text, chunk, size);
    }
    if (g_str_has_prefix(text->str, TK_BYTE_ORDER_MARK))
        g_string_erase(text, 0, strlen(TK_BYTE_ORDER_MARK));
    return *error ? NULL : g_steal_pointer(&text);
}

GString *tk_input_read_text(const char *path, guint limit_mib, GError **error) {
    g_autoptr(GString) text = tk_input_read_bytes(path, limit_mib, error);
    if (text && !g_utf8_validate_len(text->str, text->len, NULL))
        tk_fail(error, "%s: " TK_NOT_UTF8, path);
    return *error ? NULL : g_steal_pointer(&text);
}

GString *tk_input_read_source(const char *path) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GString) text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                  ? tk_input_read_bytes(path, LARGEST_SOURCE_MIB, &cause)
                                  : NULL;
    return text && strlen(text->str) == text->len ? g_steal_pointer(&text) : NULL;
}

static gboolean copy_to(TkInput *input, const char *signature, FILE *copy, GError **error) {
    char chunk[BLOCK_SIZE];
    gsize left_to_match = strlen(signature);
    for (gssize size = 0; (size = tk_input_read(input, chunk, sizeof chunk, error)) > 0;) {
        if (fwrite(chunk, 1, size, copy) != (gsize)size || fflush(copy) != 0)
            return tk_fail(error, "%s: cannot unpack into %s: %s", input->name, g_get_tmp_dir(),
                           g_strerror(errno));
        gsize count = MIN(left_to_match, (gsize)size);
        if (memcmp(chunk, signature, count) != 0)
            break;
        signature += count;
        left_to_match -= count;
    }
    return *error == NULL;
}

char *tk_input_copy(const char *path, const char *signature, const TkFolder *folder,
                    GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    g_autofree char *copy_path = g_build_filename(folder->path, "copy", NULL);
    FILE *copy = input ? fopen(copy_path, "we") : NULL;
    if (input && !copy)
        tk_fail(error, "%s: %s", copy_path, g_strerror(errno));
    gboolean is_copied = copy && copy_to(input, signature, copy, error);
    g_clear_pointer(&copy, fclose);
    return is_copied ? g_steal_pointer(&copy_path) : NULL;
}
