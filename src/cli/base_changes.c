#include "cli/base_changes.h"

#include "advise/versions.h"
#include "formats/input.h"
#include "source/edits.h"

struct TkBaseChanges {
    const TkSuite *base;
    TkVersions *versions;
    GHashTable *reaches; /* for the name of each changed file, the TkReach of its widest edit */
    gboolean reaches_all;
    GHashTable *texts_gone; /* the hashes of the tests that are */
    GHashTable *functions;  /* by hash_function() */
};

/* For each file with application code, the set of the lines that have some. */
static GHashTable *find_code_lines(const TkSuite *base) {
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint32 number = 0; number < tk_sites_count(base->sites); number++) {
        const TkSite *site = tk_sites_get(base->sites, number);
        const TkFunction *function = site->function;
        if (!function || tk_site_is_whole(site) || !g_hash_table_add(seen, (gpointer)function))
            continue;
        GHashTable *lines = g_hash_table_lookup(files, function->file);
        if (!lines)
            g_hash_table_insert(files, (char *)function->file,
                                lines = g_hash_table_new(NULL, NULL));
        for (guint index = 0; index < function->code_lines->len; index++)
            g_hash_table_add(lines,
                             GUINT_TO_POINTER(g_array_index(function->code_lines, guint, index)));
    }
    return files;
}

/* New code hides no old fault. */
static TkReach find_reach(const TkSource *source, const GString *text, GHashTable *code_lines) {
    g_autoptr(GArray) edits =
        text && code_lines
            ? tk_edits_find(tk_language_of(source->file), source->text->str, text->str, code_lines)
            : NULL;
    TkReach reach = edits || !code_lines ? TK_REACH_LINES : TK_REACH_FILE;
    for (guint index = 0; edits && index < edits->len; index++) {
        const TkEdit *edit = &g_array_index(edits, TkEdit, index);
        reach = edit->is_code ? reach : MAX(reach, edit->reach);
    }
    return reach;
}

/* It is the same for as long as its file and the number of its cases are. */
static gpointer hash_function(const TkDefinition *definition) {
    guint64 hash = tk_hash_text(definition->source_hash, definition->file);
    return TK_AS_KEY(
        tk_hash_join(tk_hash_join(hash, definition->first_line), definition->case_count));
}

static void note_tests(const TkBaseChanges *changes) {
    for (guint number = 0; number < tk_suite_size(changes->base); number++) {
        const TkTest *test = tk_suite_test(changes->base, number);
        if (test->is_gone && test->definition.text_hash)
            g_hash_table_add(changes->texts_gone, TK_AS_KEY(test->definition.text_hash));
        if (test->definition.file && test->definition.case_count > 0)
            g_hash_table_add(changes->functions, hash_function(&test->definition));
    }
}

gboolean tk_base_changes_rename(const TkBaseChanges *changes, const TkTest *test) {
    return g_hash_table_contains(changes->texts_gone, TK_AS_KEY(test->definition.text_hash)) ||
           (test->definition.file &&
            g_hash_table_contains(changes->functions, hash_function(&test->definition)));
}

TkBaseChanges *tk_base_changes_new(const TkSuite *base, const char *root) {
    TkBaseChanges changes = {
        base, tk_versions_new(base, NULL), g_hash_table_new(g_str_hash, g_str_equal),
        .texts_gone = g_hash_table_new(NULL, NULL), .functions = g_hash_table_new(NULL, NULL)};
    note_tests(&changes);
    g_autoptr(GHashTable) code_lines = find_code_lines(base);
    GHashTableIter iterator;
    const TkSource *source = NULL;
    g_hash_table_iter_init(&iterator, tk_sites_sources(base->sites));
    while (root && g_hash_table_iter_next(&iterator, NULL, (gpointer *)&source)) {
        g_autofree char *path = g_canonicalize_filename(source->file, root);
        g_autoptr(GString) text = tk_input_read_source(path);
        if (text && g_string_equal(text, source->text))
            continue;
        TkReach reach = find_reach(source, text, g_hash_table_lookup(code_lines, source->file));
        g_hash_table_insert(changes.reaches, (char *)source->file, GUINT_TO_POINTER(reach));
        changes.reaches_all |= reach == TK_REACH_ALL;
    }
    return g_memdup2(&changes, sizeof changes);
}

void tk_base_changes_free(TkBaseChanges *changes) {
    tk_versions_free(changes->versions);
    g_hash_table_unref(changes->functions);
    g_hash_table_unref(changes->texts_gone);
    g_hash_table_unref(changes->reaches);
    g_free(changes);
}

gboolean tk_base_changes_outdate(const TkBaseChanges *changes, const TkTest *test) {
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function =
            tk_sites_function_of(changes->base->sites, blocks->features[index]);
        if (function && g_hash_table_contains(changes->reaches, function->file))
            return TRUE;
    }
    return changes->reaches_all || (test->definition.file &&
                                    g_hash_table_contains(changes->reaches, test->definition.file));
}

gboolean tk_base_changes_reach(const TkBaseChanges *changes, const TkSuite *suite,
                               const TkTest *test) {
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function = tk_sites_function_of(suite->sites, blocks->features[index]);
        if (!function)
            continue;
        TkVersionMatch match = tk_versions_match(changes->versions, function);
        if ((match.has_other && !match.has_same) ||
            GPOINTER_TO_UINT(g_hash_table_lookup(changes->reaches, function->file)) >=
                TK_REACH_FILE)
            return TRUE;
    }
    return changes->reaches_all;
}
