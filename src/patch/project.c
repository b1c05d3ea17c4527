#include "patch/project.h"

#include "formats/input.h"
#include "source/git.h"
#include "util/folder.h"
#include "util/paths.h"
#include "util/strings.h"

#include <stdlib.h>
#include <unistd.h>

struct TkProject {
    char *root;
    char *top;           /* that the names in the patch start from */
    GPtrArray *paths;    /* absolute, and in order */
    GHashTable *known;   /* the same as a set */
    GHashTable *files;   /* by path */
    GHashTable *holders; /* by word; NULL until it is needed */
    GPtrArray *none;
    GData *memo;
};

/* Hidden folders, and those of installed packages, hold no code of the project's. */
static void add_folder(GPtrArray *paths, const char *folder) {
    g_autoptr(GPtrArray) entries = tk_folder_list(folder, "");
    for (guint index = 0; index < entries->len; index++) {
        const char *path = entries->pdata[index];
        const char *name = strrchr(path, '/') + 1;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_strdup(path));
        else if (*name != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                 !tk_is_one_of(name, strlen(name), "node_modules site-packages"))
            add_folder(paths, path);
    }
}

static gboolean list_files(TkProject *project, GError **error) {
    project->top = tk_git_top(project->root, NULL);
    if (!project->top) {
        project->top = g_strdup(project->root);
        add_folder(project->paths, project->root);
        return TRUE;
    }
    g_auto(GStrv) names = tk_git_files(project->top, error);
    for (GStrv name = names; name && *name; name++)
        g_ptr_array_add(project->paths, g_build_filename(project->top, *name, NULL));
    return names != NULL;
}

TkProject *tk_project_new(const char *root, GError **error) {
    g_autoptr(TkProject) project = g_new(TkProject, 1);
    *project = (TkProject){g_strdup(root), .paths = tk_strings_new(),
                           .known = g_hash_table_new(g_str_hash, g_str_equal),
                           .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)tk_patch_file_free),
                           .none = g_ptr_array_new()};
    if (!list_files(project, error))
        return NULL;
    g_ptr_array_sort(project->paths, tk_compare_strings);
    for (guint index = 0; index < project->paths->len; index++)
        g_hash_table_add(project->known, project->paths->pdata[index]);
    return g_steal_pointer(&project);
}

void tk_project_free(TkProject *project) {
    g_datalist_clear(&project->memo);
    g_ptr_array_unref(project->none);
    g_clear_pointer(&project->holders, g_hash_table_unref);
    g_hash_table_unref(project->files);
    g_hash_table_unref(project->known);
    g_ptr_array_unref(project->paths);
    g_free(project->top);
    g_free(project->root);
    g_free(project);
}

TkPatchFile *tk_project_file(TkProject *project, const char *path, const TkLanguage *language) {
    g_autofree char *whole = g_canonicalize_filename(path, project->root);
    g_autofree char *real = realpath(whole, NULL);
    if (!real || !g_hash_table_contains(project->known, real))
        return NULL;
    TkPatchFile *file = g_hash_table_lookup(project->files, real);
    g_autoptr(GString) text = file ? NULL : tk_input_read_source(real);
    g_autofree char *bytes = NULL;
    if (!text || !g_file_get_contents(real, &bytes, NULL, NULL) ||
        !g_str_has_suffix(bytes, text->str))
        return file;
    file = tk_patch_file_new(real + strlen(project->top) + 1, g_steal_pointer(&bytes), language);
    file->is_executable = access(real, X_OK) == 0;
    g_hash_table_insert(project->files, g_steal_pointer(&real), file);
    return file;
}

GPtrArray *tk_project_opened(const TkProject *project) {
    GPtrArray *files = g_ptr_array_new();
    for (guint index = 0; index < project->paths->len; index++) {
        TkPatchFile *file = g_hash_table_lookup(project->files, project->paths->pdata[index]);
        if (file)
            g_ptr_array_add(files, file);
    }
    return files;
}

static void index_file(GHashTable *holders, char *path) {
    g_autoptr(GString) text =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : tk_input_read_source(path);
    g_autoptr(GString) word = g_string_new(NULL);
    const char *next = text ? text->str : NULL;
    for (gsize length = 0; text && (length = tk_next_word(&next, text->str + text->len)) > 0;
         next += length) {
        if (g_ascii_isdigit(*next))
            continue;
        g_string_append_len(g_string_truncate(word, 0), next, (gssize)length);
        GPtrArray *paths = g_hash_table_lookup(holders, word->str);
        if (!paths)
            g_hash_table_insert(holders, g_strdup(word->str), paths = g_ptr_array_new());
        if (paths->len == 0 || paths->pdata[paths->len - 1] != path)
            g_ptr_array_add(paths, path);
    }
}

const GPtrArray *tk_project_holders(TkProject *project, const char *word) {
    if (!project->holders) {
        project->holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                 (GDestroyNotify)g_ptr_array_unref);
        for (guint index = 0; index < project->paths->len; index++)
            index_file(project->holders, project->paths->pdata[index]);
    }
    const GPtrArray *paths = g_hash_table_lookup(project->holders, word);
    return paths ? paths : project->none;
}

GPtrArray *tk_project_namesakes(const TkProject *project, const char *name) {
    GPtrArray *paths = g_ptr_array_new();
    for (guint index = 0; index < project->paths->len; index++) {
        if (tk_path_ends_with(project->paths->pdata[index], name))
            g_ptr_array_add(paths, project->paths->pdata[index]);
    }
    return paths;
}

GData **tk_project_memo(TkProject *project) {
    return &project->memo;
}
