#include "record/snapshots.h"

#include "source/git.h"
#include "source/language.h"
#include "suite/recipe.h"
#include "util/hash.h"
#include "util/patterns.h"
#include "util/strings.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Programs, libraries, objects, class files, Python's caches, and testkin's stores and reports. */
#define BUILT_NAME "\\.(o|a|so|d|class|pyc|gc(da|no)|db-journal)$|/(CMakeFiles|\\.pytest_cache)/"
#define BUILT_START "^(\\x7fELF|SQLite format 3.{53}tkin|<!DOCTYPE html>.*content=\"testkin\")"

static gboolean is_own_output(const struct stat *file) {
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return TRUE;
    }
    return FALSE;
}

static gboolean matches(const char *pattern, const char *text, gsize size) {
    return g_regex_match_full(tk_pattern(pattern, G_REGEX_RAW | G_REGEX_DOTALL), text, (gssize)size,
                              0, 0, NULL, NULL);
}

static gboolean is_built(const char *path) {
    if (matches(BUILT_NAME, path, strlen(path)))
        return TRUE;
    char start[256];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    gsize size = file ? fread(start, 1, sizeof start, file) : 0;
    g_clear_pointer(&file, fclose);
    return matches(BUILT_START, start, size);
}

/* An empty file is mostly one that a pipe from this command is about to fill. */
gboolean tk_file_may_be_input(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !is_own_output(&status) &&
           (status.st_size > 0 || tk_language_of(path)) && !is_built(path);
}

/* The file may hold a secret, of which a mere checksum would give some bytes away. */
static char *digest_of(const char *top, const char *name) {
    g_autofree char *path = g_build_filename(top, name, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file)
        return g_strdup(TK_DIGEST_OF_NOTHING);
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1,
                                               (const guchar *)g_mapped_file_get_contents(file),
                                               g_mapped_file_get_length(file));
    digest[TK_DIGEST_LENGTH] = '\0';
    return digest;
}

static void add_file(GPtrArray *files, const char *top, const char *name, gboolean is_tracked,
                     gint64 start) {
    g_autofree char *path = g_build_filename(top, name, NULL);
    if (!is_tracked && is_built(path))
        return;
    struct stat status;
    gboolean is_written =
        stat(path, &status) == 0 &&
        (status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 > start ||
         is_own_output(&status));
    const char *mark = is_tracked || tk_language_of(name) ? TK_DIGEST_IN_FLUX : TK_DIGEST_OF_OUTPUT;
    g_autofree char *digest = is_written ? g_strdup(mark) : digest_of(top, name);
    tk_strings_add(files, "%s %s", digest, name);
}

TkSnapshot *tk_snapshot_take(const char *folder, gint64 start) {
    g_autofree char *top = tk_git_top(folder, NULL);
    g_autofree char *revision = top ? tk_git_head(top) : NULL;
    g_auto(GStrv) changed = revision ? tk_git_changed_files(top, revision, NULL) : NULL;
    g_auto(GStrv) untracked = changed ? tk_git_untracked_files(top, NULL) : NULL;
    if (!untracked)
        return NULL;
    g_autoptr(GPtrArray) files = tk_strings_new();
    for (GStrv name = changed; *name; name++)
        add_file(files, top, *name, TRUE, start);
    for (GStrv name = untracked; *name; name++)
        add_file(files, top, *name, FALSE, start);
    guint64 id = tk_hash_text(0, revision);
    for (guint index = 0; index < files->len; index++)
        id = tk_hash_text(id, files->pdata[index]);
    g_ptr_array_add(files, NULL);
    TkSnapshot snapshot = {id | 1, g_steal_pointer(&revision),
                           (GStrv)g_ptr_array_steal(files, NULL)};
    return g_memdup2(&snapshot, sizeof snapshot);
}

static gboolean is_as_it_was(const char *entry, const char *top) {
    g_autofree char *digest = g_str_has_prefix(entry, TK_DIGEST_OF_OUTPUT)
                                  ? g_strdup("")
                                  : digest_of(top, tk_program_path(entry));
    return g_str_has_prefix(entry, digest);
}

GPtrArray *tk_snapshot_find_changes(const TkSnapshot *snapshot, const char *top,
                                    const char *const *untracked, GError **error) {
    g_auto(GStrv) tracked = tk_git_changed_files(top, snapshot->revision, error);
    if (!tracked)
        return NULL;
    GPtrArray *changes = tk_strings_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (GStrv entry = snapshot->files; entry && *entry; entry++) {
        const char *name = tk_program_path(*entry);
        g_autofree char *path = g_build_filename(top, name, NULL);
        g_hash_table_add(known, (char *)name);
        /* Another copy of the project lacks the files that only lay about in the first. */
        gboolean counts =
            g_strv_contains((const char **)tracked, name) || tk_file_may_be_input(path);
        if (counts && !is_as_it_was(*entry, top))
            g_ptr_array_add(changes, g_strdup(name));
    }
    g_auto(GStrv) others = tk_strings_join(tracked, (GStrv)untracked);
    for (GStrv name = others; *name; name++) {
        if (!g_hash_table_contains(known, *name))
            g_ptr_array_add(changes, g_strdup(*name));
    }
    return changes;
}
