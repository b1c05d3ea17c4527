#include "formats/coverage/coverage.h"

enum {
    MOST_ITEMS_IN_MEMORY = 1 << 19
};

static void clear_account(gpointer account) {
    g_free(((TkAccount *)account)->name);
}

TkCoverage *tk_coverage_new(TkCoveredFiles *files) {
    TkCoverage coverage = {files, tk_spool_new(MOST_ITEMS_IN_MEMORY),
                           g_array_new(FALSE, FALSE, sizeof(TkAccount)),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(coverage.accounts, clear_account);
    return g_memdup2(&coverage, sizeof coverage);
}

void tk_coverage_free(TkCoverage *coverage) {
    tk_spool_free(coverage->spool);
    g_hash_table_unref(coverage->known);
    g_array_unref(coverage->accounts);
    g_free(coverage);
}

void tk_coverage_next_input(TkCoverage *coverage) {
    g_hash_table_remove_all(coverage->known);
    coverage->input++;
}

void tk_coverage_enter_test(TkCoverage *coverage, const char *name) {
    gpointer number = NULL;
    if (!g_hash_table_lookup_extended(coverage->known, name ? name : "", NULL, &number)) {
        number = GUINT_TO_POINTER(coverage->accounts->len);
        TkAccount account = {name && *name ? g_strdup(name) : NULL, coverage->input};
        g_array_append_val(coverage->accounts, account);
        g_hash_table_insert(coverage->known, account.name ? account.name : "", number);
    }
    coverage->account = GPOINTER_TO_UINT(number);
    coverage->is_in_test = TRUE;
    coverage->is_shared = FALSE;
}

void tk_coverage_leave_tests(TkCoverage *coverage) {
    coverage->is_in_test = FALSE;
    coverage->is_shared = TRUE;
}

void tk_coverage_add_site(TkCoverage *coverage, guint32 site, guint64 count) {
    if (site == TK_NO_SITE || count == 0)
        return;
    TkFeature block = tk_feature(site, 0);
    if (coverage->is_shared)
        tk_sites_mark_outside(coverage->files->sites, &(TkFeatureSet){1, &block});
    if (coverage->is_in_test)
        tk_spool_add(coverage->spool, coverage->account, TK_KIND_BLOCK, block, count);
}

void tk_coverage_add_block(TkCoverage *coverage, TkCoveredFile *file, TkSpot spot, guint64 count) {
    tk_coverage_add_site(coverage, tk_covered_site(file, spot, count > 0), count);
}

void tk_coverage_add_arc(TkCoverage *coverage, TkCoveredFile *file, TkSpot from, TkSpot to,
                         guint64 count) {
    if (count == 0 || !coverage->is_in_test)
        return;
    guint32 source = tk_covered_site(file, from, TRUE);
    guint32 target = tk_covered_site(file, to, TRUE);
    if (source != TK_NO_SITE && target != TK_NO_SITE)
        tk_spool_add(coverage->spool, coverage->account, TK_KIND_ARC, tk_feature(source, target),
                     count);
}

gboolean tk_coverage_take(TkCoverage *coverage, guint account, TkProfile *profile, GError **error) {
    if (!tk_spool_take(coverage->spool, account, profile, error))
        return FALSE;
    for (TkKind kind = TK_KIND_BLOCK; coverage->lacks_counts && kind <= TK_KIND_ARC; kind++) {
        if (profile->sets[kind])
            g_clear_pointer(&profile->sets[kind]->counts, g_free);
    }
    return TRUE;
}
