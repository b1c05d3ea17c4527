#include "formats/input_files.h"

#include "formats/escape.h"
#include "util/error.h"
#include "util/strings.h"

#include <fnmatch.h>
#include <fts.h>

static const char *const compressed[] = {".gz", ".xz", ".zst", NULL};

typedef struct {
    const char *const *endings;
    GArray *files;
    GHashTable *seen;
} Lister;

static void clear_file(gpointer file) {
    g_free(((TkInputFile *)file)->path);
    g_free(((TkInputFile *)file)->name);
}

static gboolean cut_ending(char *name, const char *const *endings) {
    char *slash = strrchr(name, '/');
    for (char *dot = slash ? slash : name; (dot = strchr(dot, '.')); dot++) {
        for (const char *const *ending = endings; *ending; ending++) {
            if (fnmatch(*ending, dot, 0) == 0) {
                *dot = '\0';
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void add_file(const Lister *lister, const char *path, const char *own_part,
                     gboolean needs_ending) {
    g_autofree char *name = g_strdup(own_part);
    cut_ending(name, compressed);
    if ((!cut_ending(name, lister->endings) && needs_ending) ||
        !g_hash_table_add(lister->seen, g_canonicalize_filename(path, NULL)))
        return;
    TkInputFile file = {g_strdup(path), g_strdup(*name ? name : own_part)};
    g_array_append_val(lister->files, file);
}

static int compare_entries(const FTSENT **first, const FTSENT **second) {
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

static gboolean add_folder(const Lister *lister, const char *folder, GError **error) {
    guint count = g_hash_table_size(lister->seen);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_entries);
    for (FTSENT *entry = NULL; walk && !*error && (entry = fts_read(walk));) {
        const char *rest = entry->fts_path + strlen(folder);
        if (entry->fts_info == FTS_F)
            add_file(lister, entry->fts_path, rest + strspn(rest, "/"), TRUE);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            tk_fail(error, "%s: cannot read: %s", entry->fts_path, g_strerror(entry->fts_errno));
    }
    g_clear_pointer(&walk, fts_close);
    g_autofree char *endings = g_strjoinv(", ", (char **)lister->endings);
    if (!*error && count == g_hash_table_size(lister->seen))
        tk_fail(error, "%s: the folder holds no file that ends in %s", folder, endings);
    return *error == NULL;
}

static gboolean share_one_name(const GArray *files) {
    g_autofree char *first = g_path_get_basename(g_array_index(files, TkInputFile, 0).name);
    for (guint index = 1; index < files->len; index++) {
        g_autofree char *own = g_path_get_basename(g_array_index(files, TkInputFile, index).name);
        if (!g_str_equal(first, own))
            return FALSE;
    }
    return files->len > 1;
}

static void name_by_folder(TkInputFile *file) {
    g_autofree char *name = file->name;
    g_autofree char *folder = g_path_get_dirname(file->path);
    file->name = strchr(name, '/') ? g_path_get_dirname(name) : g_path_get_basename(folder);
}

GArray *tk_input_files(const char *const *paths, const char *const *endings, GError **error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(TkInputFile));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GHashTable) seen = tk_string_table_new();
    Lister lister = {endings, files, seen};
    for (; *paths; paths++) {
        g_autofree char *name = g_path_get_basename(*paths);
        if (!g_file_test(*paths, G_FILE_TEST_IS_DIR))
            add_file(&lister, *paths, name, FALSE);
        else if (!add_folder(&lister, *paths, error))
            return NULL;
    }
    gboolean goes_by_folder = share_one_name(files);
    for (guint index = 0; index < files->len; index++) {
        if (goes_by_folder)
            name_by_folder(&g_array_index(files, TkInputFile, index));
        tk_unescape(g_array_index(files, TkInputFile, index).name);
    }
    return g_steal_pointer(&files);
}
