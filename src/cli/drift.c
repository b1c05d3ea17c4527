#include "cli/drift.h"

#include "advise/impact.h"
#include "cli/checkout.h"
#include "formats/input.h"
#include "record/snapshots.h"
#include "source/git.h"
#include "util/error.h"
#include "util/strings.h"

#include <sys/stat.h>

/* `time` is in microseconds. A file's own may lag the clock by a tick. */
static gboolean is_newer(const char *top, const char *name, gint64 time) {
    const gint64 tick = 10 * G_TIME_SPAN_MILLISECOND;
    g_autofree char *path = g_build_filename(top, name, NULL);
    struct stat own;
    return stat(path, &own) == 0 &&
           own.st_ctim.tv_sec * G_USEC_PER_SEC + own.st_ctim.tv_nsec / 1000 + tick >= time;
}

static char *read_text(const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    GString *text = tk_input_read_source(path);
    return text ? g_string_free(text, FALSE) : NULL;
}

static gint64 read_latest_profiling(const char *store_path, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(store_path, TK_STORE_READ, error);
    return store ? tk_store_latest_profiling(store, error) : 0;
}

gboolean tk_drift_add_new_sources(GPtrArray *diffs, const char *store_path, GError **error) {
    gint64 recorded = read_latest_profiling(store_path, error);
    g_autofree char *top = *error ? NULL : tk_git_top(NULL, error);
    g_auto(GStrv) names = top ? tk_git_untracked_files(top, error) : NULL;
    for (GStrv name = names; name && *name; name++) {
        if (tk_language_of(*name) && is_newer(top, *name, recorded))
            tk_file_diffs_add(diffs, *name, TRUE);
    }
    return names != NULL;
}

typedef struct {
    const TkSuite *suite;
    const char *top;
    GPtrArray *diffs;
    GHashTable *known;   /* the paths of those */
    GHashTable *changed; /* the TkSource that git has named */
    GHashTable *homes;   /* the files that tests are written in */
} Drift;

static void add_changed_file(const Drift *drift, const char *name) {
    if (!g_hash_table_add(drift->known, g_strdup(name)))
        return;
    g_autofree char *text = tk_language_of(name) ? read_text(drift->top, name) : NULL;
    const TkSource *source = g_hash_table_lookup(tk_sites_sources(drift->suite->sites), name);
    /* A helper's text is replaced by any recording that loads it, so the others' is lost. */
    gboolean is_lost = source && text && source->is_test_code &&
                       !g_hash_table_contains(drift->homes, name) &&
                       g_str_equal(text, source->text->str);
    if (source && text && !is_lost) {
        g_hash_table_add(drift->changed, (gpointer)source);
        return;
    }
    TkFileDiff *diff = tk_file_diffs_add(drift->diffs, name, TRUE);
    diff->cause = "it is new or has changed since the recording";
    diff->text = source ? NULL : g_steal_pointer(&text);
}

static GPtrArray *find_untracked_inputs(const char *top, GError **error) {
    g_auto(GStrv) names = tk_git_untracked_files(top, error);
    GPtrArray *inputs = names ? tk_strings_new() : NULL;
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(top, *name, NULL);
        if (tk_file_may_be_input(path))
            g_ptr_array_add(inputs, g_strdup(*name));
    }
    if (inputs)
        g_ptr_array_add(inputs, NULL);
    return inputs;
}

static gboolean lacks_snapshot(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!tk_suite_test(suite, test)->snapshot)
            return TRUE;
    }
    return FALSE;
}

static void add_changes_since(const Drift *drift, const TkSnapshot *snapshot, GStrv untracked) {
    g_autoptr(GPtrArray) names =
        tk_snapshot_find_changes(snapshot, drift->top, (const char **)untracked, NULL);
    if (!names)
        tk_file_diffs_add(drift->diffs, snapshot->revision, TRUE)->cause =
            "this commit was recorded, and must be fetched to tell what has changed since";
    for (guint index = 0; names && index < names->len; index++)
        add_changed_file(drift, names->pdata[index]);
}

static gboolean ask_git(const Drift *drift, const char *store_path, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(store_path, TK_STORE_READ, error);
    g_autoptr(GPtrArray) snapshots = store ? tk_store_load_snapshots(store, error) : NULL;
    gint64 recorded = snapshots ? tk_store_latest_profiling(store, error) : 0;
    g_autoptr(GPtrArray) untracked = *error ? NULL : find_untracked_inputs(drift->top, error);
    if (!snapshots || !untracked)
        return FALSE;
    for (guint index = 0; index < snapshots->len; index++)
        add_changes_since(drift, snapshots->pdata[index], (GStrv)untracked->pdata);
    for (GStrv name = lacks_snapshot(drift->suite) ? (GStrv)untracked->pdata : NULL; name && *name;
         name++) {
        if (is_newer(drift->top, *name, recorded))
            add_changed_file(drift, *name);
    }
    return TRUE;
}

/* The store keeps helpers that no test loads any more, and whose text is never brought up to date.
 * Only git can tell those from the others. */
static void add_texts(const Drift *drift, gboolean trusts_git) {
    g_autofree char *root = tk_checkout_locate(drift->suite);
    GHashTable *sources = tk_sites_sources(drift->suite->sites);
    g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(sources), (GCompareFunc)g_strcmp0);
    for (const GList *file = root ? files : NULL; file; file = file->next) {
        const TkSource *source = g_hash_table_lookup(sources, file->data);
        if (trusts_git && source->is_test_code &&
            !g_hash_table_contains(drift->homes, source->file) &&
            !g_hash_table_contains(drift->changed, source))
            continue;
        g_autofree char *text = read_text(root, source->file);
        if (text && !g_str_equal(text, source->text->str))
            tk_file_diffs_add(drift->diffs, source->file, FALSE)->text = g_steal_pointer(&text);
    }
}

gboolean tk_drift_add(GPtrArray *diffs, const TkSuite *suite, const char *store_path,
                      gboolean asks_git, GError **error) {
    g_autofree char *top = asks_git ? tk_git_top(NULL, error) : NULL;
    g_autoptr(GHashTable) known = tk_string_table_new();
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < diffs->len; index++)
        g_hash_table_add(known, g_strdup(((const TkFileDiff *)diffs->pdata[index])->path));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_is_followed_by_source(tk_suite_test(suite, test)->definition.file))
            g_hash_table_add(homes, tk_suite_test(suite, test)->definition.file);
    }
    Drift drift = {suite, top, diffs, known, changed, homes};
    if (asks_git && !(top && ask_git(&drift, store_path, error)))
        return FALSE;
    add_texts(&drift, asks_git && !lacks_snapshot(suite));
    return TRUE;
}
