#include "backends/jvm/class_files.h"

#include "backends/jvm/text.h"
#include "util/error.h"
#include "util/strings.h"

#include <archive.h>
#include <archive_entry.h>
#include <fts.h>
#include <string.h>

#define ENDING ".class"

enum {
    BLOCK_SIZE = 65536,
    LARGEST_CLASS = 64 << 20,
};

typedef struct {
    TkClassFiles *files;
    const char *place;
    gboolean only_lists;
    const char *wanted; /* or NULL for all */
    gboolean is_test_code;
} Scan;

static void free_file(gpointer data) {
    TkClassFile *file = data;
    if (!file)
        return;
    tk_class_clear(&file->class);
    g_bytes_unref(file->bytes);
    g_free(file->name);
    g_free(file);
}

/* The name of the class at that path within the place, if its bytes are wanted; else NULL. */
static char *consider(const Scan *scan, const char *path) {
    if (!path || !g_str_has_suffix(path, ENDING) || g_str_has_prefix(path, "META-INF/") ||
        strchr(path, '\n'))
        return NULL;
    g_autofree char *name = g_strndup(path, strlen(path) - strlen(ENDING));
    if (scan->only_lists && !g_hash_table_contains(scan->files->libraries, name))
        g_hash_table_insert(scan->files->libraries, g_strdup(name), (char *)scan->place);
    gboolean is_wanted = !scan->only_lists && (!scan->wanted || g_str_equal(name, scan->wanted)) &&
                         !g_hash_table_contains(scan->files->by_name, name);
    return is_wanted ? g_steal_pointer(&name) : NULL;
}

/* It takes `bytes`. */
static gboolean add_file(const Scan *scan, const char *name, char *bytes, gsize size,
                         GError **error) {
    TkClassFile *file = g_new(TkClassFile, 1);
    *file = (TkClassFile){g_strdup(name), g_bytes_new_take(bytes, size),
                          .is_test_code = scan->is_test_code};
    gboolean is_read = tk_class_read((const guint8 *)bytes, size, &file->class);
    g_autofree char *own = tk_java_text(file->class.name);
    /* A file system may spell a name beyond ASCII in another way. */
    gboolean is_misplaced = is_read && g_str_is_ascii(name) && !g_str_equal(own, name);
    if (!is_read)
        g_ptr_array_add(scan->files->unreadable, g_strconcat(scan->place, "/", name, ENDING, NULL));
    if (!is_read || is_misplaced) {
        free_file(file);
        return !is_misplaced || !g_str_has_suffix(name, own) ||
               tk_fail(error,
                       "%s: its classes lie in a folder within it, as %s does: name that one",
                       scan->place, name);
    }
    g_hash_table_insert(scan->files->by_name, g_strdup(name), file);
    if (!scan->wanted)
        g_ptr_array_add(scan->files->own, file);
    return TRUE;
}

static gboolean scan_folder(const Scan *scan, GError **error) {
    FTS *tree = fts_open((char *[]){(char *)scan->place, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    gboolean is_well = TRUE;
    for (const FTSENT *entry = NULL; is_well && tree && (entry = fts_read(tree));) {
        g_autofree char *name = entry->fts_info == FTS_F
                                    ? consider(scan, entry->fts_path + strlen(scan->place) + 1)
                                    : NULL;
        char *bytes = NULL;
        gsize size = 0;
        is_well = !name || (g_file_get_contents(entry->fts_path, &bytes, &size, error) &&
                            add_file(scan, name, bytes, size, error));
    }
    if (tree)
        fts_close(tree);
    return is_well;
}

static gboolean scan_jar(const Scan *scan, GError **error) {
    struct archive *jar = archive_read_new();
    archive_read_support_format_zip_seekable(jar);
    int status = archive_read_open_filename(jar, scan->place, BLOCK_SIZE);
    gboolean is_well = TRUE;
    struct archive_entry *entry = NULL;
    while (is_well && status >= ARCHIVE_WARN &&
           (status = archive_read_next_header(jar, &entry)) != ARCHIVE_EOF) {
        g_autofree char *name =
            status < ARCHIVE_WARN ? NULL : consider(scan, archive_entry_pathname(entry));
        if (!name)
            continue;
        gsize size = CLAMP(archive_entry_size(entry), 0, LARGEST_CLASS);
        char *bytes = g_malloc(size + 1);
        la_ssize_t count = archive_read_data(jar, bytes, size);
        is_well = add_file(scan, name, bytes, MAX(count, 0), error);
    }
    if (is_well && status != ARCHIVE_EOF)
        is_well =
            tk_fail(error, "%s: not a folder or a jar: %s", scan->place, archive_error_string(jar));
    archive_read_free(jar);
    return is_well;
}

static gboolean scan_place(const Scan *scan, GError **error) {
    return (g_file_test(scan->place, G_FILE_TEST_IS_DIR) ? scan_folder : scan_jar)(scan, error);
}

static gboolean scan_all(Scan scan, const GPtrArray *places, GError **error) {
    gboolean is_well = TRUE;
    for (guint index = 0; (is_well || !error) && index < places->len; index++) {
        scan.place = places->pdata[index];
        is_well = scan_place(&scan, error);
    }
    return is_well;
}

static int compare_files(gconstpointer first, gconstpointer second) {
    return strcmp((*(const TkClassFile *const *)first)->name,
                  (*(const TkClassFile *const *)second)->name);
}

TkClassFiles *tk_class_files_read(const TkJavaModule *module, GError **error) {
    g_autoptr(TkClassFiles) files = g_new(TkClassFiles, 1);
    *files = (TkClassFiles){module, g_ptr_array_new(),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file), NULL,
                            tk_strings_new()};
    if (!scan_all((Scan){files, .is_test_code = TRUE}, module->tests, error) ||
        !scan_all((Scan){files}, module->application, error))
        return NULL;
    g_ptr_array_sort(files->own, compare_files);
    return g_steal_pointer(&files);
}

void tk_class_files_free(TkClassFiles *files) {
    g_ptr_array_unref(files->own);
    g_hash_table_unref(files->by_name);
    g_clear_pointer(&files->libraries, g_hash_table_unref);
    g_ptr_array_unref(files->unreadable);
    g_free(files);
}

TkClassFile *tk_class_files_find(TkClassFiles *files, TkCursor name) {
    g_autofree char *text = tk_java_text(name);
    if (!*text || g_str_has_prefix(text, "java/") || g_hash_table_contains(files->by_name, text))
        return g_hash_table_lookup(files->by_name, text);
    if (!files->libraries) {
        files->libraries = tk_string_table_new();
        scan_all((Scan){files, .only_lists = TRUE}, files->module->libraries, NULL);
    }
    const char *place = g_hash_table_lookup(files->libraries, text);
    if (place)
        scan_place(&(Scan){files, place, .wanted = text}, NULL);
    if (!g_hash_table_contains(files->by_name, text))
        g_hash_table_insert(files->by_name, g_strdup(text), NULL);
    return g_hash_table_lookup(files->by_name, text);
}

void tk_class_files_adopt(TkClassFiles *files, TkClassFile *file) {
    if (!file->is_test_code && !g_ptr_array_find(files->own, file, NULL))
        g_ptr_array_add(files->own, file);
    file->is_test_code = TRUE;
}
