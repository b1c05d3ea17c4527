#include "advise/revisions.h"

#include "advise/impact.h"
#include "util/paths.h"
#include "util/patterns.h"

#define OPAQUE_CAUSE "the file is new, gone, moved or binary"

static void clear_revision(gpointer revision) {
    g_free(((TkRevision *)revision)->text);
}

/* The diff may have been made in another folder than the recording's root. */
static const TkSource *find_source(const TkSuite *suite, const char *path) {
    path += g_str_has_prefix(path, "./") ? 2 : 0;
    const TkSource *found = g_hash_table_lookup(tk_sites_sources(suite->sites), path);
    g_autoptr(GList) sources =
        found ? NULL : g_hash_table_get_values(tk_sites_sources(suite->sites));
    for (const GList *link = sources; link; link = link->next) {
        const TkSource *source = link->data;
        if (!tk_path_ends_with(path, source->file) && !tk_path_ends_with(source->file, path))
            continue;
        if (found)
            return NULL;
        found = source;
    }
    return found;
}

/* Whether the text shows that a file with a like name is the one meant. */
static gboolean is_borne_out(const TkFileDiff *diff, const TkSource *source) {
    g_autofree char *text = tk_file_diff_apply(diff, source->text->str, &(gboolean){FALSE});
    const GPtrArray *lines =
        diff->hunks->len > 0 ? g_array_index(diff->hunks, TkHunk, 0).lines : NULL;
    for (guint index = 0; text && lines && index < lines->len; index++) {
        if (*(const char *)lines->pdata[index] != '+')
            return TRUE;
    }
    return FALSE;
}

static TkRevision *find_revision(GArray *revisions, const TkSource *source) {
    for (guint index = 0; index < revisions->len; index++) {
        TkRevision *revision = &g_array_index(revisions, TkRevision, index);
        if (revision->source == source && !revision->is_drift)
            return revision;
    }
    return NULL;
}

/* A runner finds such a file by itself, and its tests run as any new ones do. */
static gboolean may_hold_new_tests(const TkSuite *suite, const char *path) {
    const TkLanguage *language = tk_language_of(path);
    if (!language || !language->tests ||
        !tk_matches(language->tests->test_files, path, G_REGEX_RAW))
        return FALSE;
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const char *file = tk_suite_test(suite, test)->definition.file;
        if (file && tk_language_of(file) == language)
            return TRUE;
    }
    return FALSE;
}

static TkRevision revise_stranger(const TkSuite *suite, const TkFileDiff *diff) {
    TkRevision revision = {diff->path, .cause = diff->cause};
    if (!revision.cause)
        revision.cause = diff->is_opaque ? OPAQUE_CAUSE : "no profile holds code of this file";
    if (diff->is_opaque && may_hold_new_tests(suite, diff->path))
        revision.text = diff->hunks->len > 0 ? tk_file_diff_apply(diff, "", &(gboolean){FALSE})
                                             : g_strdup(diff->text);
    return revision;
}

static void revise(GArray *revisions, const TkSource *source, const TkFileDiff *diff) {
    if (!find_revision(revisions, source))
        g_array_append_vals(revisions,
                            &(TkRevision){source->file, source, g_strdup(source->text->str)}, 1);
    TkRevision *revision = find_revision(revisions, source);
    g_autofree char *before = revision->text;
    revision->text = before ? tk_file_diff_apply(diff, before, &revision->hides_changes) : NULL;
    revision->cause =
        diff->is_opaque ? OPAQUE_CAUSE : "the diff does not fit the text that was recorded";
    if (diff->is_opaque && revision->text && (*revision->text || !tk_source_is_test_code(source)))
        g_clear_pointer(&revision->text, g_free);
}

/* A diff does not tell how the last line ends. */
static void add_drift(GArray *revisions, const TkSource *source, const char *text) {
    TkRevision *known = find_revision(revisions, source);
    if (known)
        known->hides_changes = FALSE;
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    if (!known ||
        (known->text && !g_str_equal(known->text, text) && !g_str_equal(known->text, ended)))
        g_array_append_vals(
            revisions, &(TkRevision){source->file, source, g_strdup(text), .is_drift = TRUE}, 1);
}

GArray *tk_revisions_find(const TkSuite *suite, const GPtrArray *diffs) {
    GArray *revisions = g_array_new(FALSE, FALSE, sizeof(TkRevision));
    g_array_set_clear_func(revisions, clear_revision);
    for (guint index = 0; index < diffs->len; index++) {
        const TkFileDiff *diff = diffs->pdata[index];
        const TkSource *source = diff->cause ? NULL : find_source(suite, diff->path);
        if (source && !g_str_equal(source->file, diff->path) && !is_borne_out(diff, source))
            source = NULL;
        if (!source)
            g_array_append_vals(revisions, (TkRevision[]){revise_stranger(suite, diff)}, 1);
        else if (diff->text && !diff->is_opaque)
            add_drift(revisions, source, diff->text);
        else
            revise(revisions, source, diff);
    }
    return revisions;
}
