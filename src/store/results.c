#include "store/results.h"

#include "store/blob.h"

#include <string.h>

static gboolean has_fingerprint(TkStore *store, gint64 test_id, guint64 fingerprint) {
    return tk_database_run(store, "SELECT 1 FROM recipe WHERE test = ? AND fingerprint = ?", "ii",
                           test_id, (gint64)fingerprint) > 0;
}

void tk_save_recipe(TkStore *store, gint64 test_id, const TkRecipe *recipe) {
    if (!recipe || !has_fingerprint(store, test_id, recipe->fingerprint))
        tk_database_run(store, "DELETE FROM result WHERE test = ?", "i", test_id);
    if (!recipe) {
        tk_database_run(store, "DELETE FROM recipe WHERE test = ?", "i", test_id);
        return;
    }
    g_autoptr(GBytes) programs = tk_blob_from_strings(recipe->programs);
    g_autoptr(GBytes) words = tk_blob_from_strings(recipe->words);
    tk_database_run(store, "INSERT OR REPLACE INTO recipe VALUES (?, ?, ?, ?, ?, ?, ?)", "isiisbb",
                    test_id, recipe->backend, (gint64)recipe->fingerprint, (gint64)recipe->origin,
                    recipe->regression, programs, words);
}

/* The same code may have moved within its file, so the latest place replaces an earlier one. */
guint32 tk_save_mutant(TkStore *store, const TkSites *sites, const TkMutant *mutant) {
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(store->mutant_ids, mutant));
    if (known)
        return known - 1;
    gint64 id = tk_database_run(
        store,
        "INSERT INTO mutant SELECT (SELECT coalesce(max(id) + 1, 0) FROM mutant), ?1, id, ?3, ?4, "
        "?5 FROM site WHERE name = ?2 ON CONFLICT DO UPDATE SET file = ?3, line = ?4, change = ?5 "
        "RETURNING id",
        "sssis", mutant->name, tk_sites_get(sites, mutant->site)->name, mutant->place.file,
        (gint64)mutant->place.line, mutant->change);
    g_hash_table_insert(store->mutant_ids, (gpointer)mutant, GUINT_TO_POINTER(id + 1));
    return (guint32)id;
}

/* As a set of features, with the mutant for a site and the status for a detail. */
static GBytes *encode(TkStore *store, const TkResults *results, const TkSuite *suite) {
    g_autoptr(GArray) items = tk_items_new();
    GHashTableIter iterator;
    gpointer number = NULL;
    gpointer status = NULL;
    g_hash_table_iter_init(&iterator, results->statuses);
    while (g_hash_table_iter_next(&iterator, &number, &status)) {
        const TkMutant *mutant = suite->mutants->all->pdata[GPOINTER_TO_UINT(number)];
        guint32 id = tk_save_mutant(store, suite->sites, mutant);
        if (id != G_MAXUINT32)
            tk_items_add(items, tk_feature(id, GPOINTER_TO_UINT(status)), 1);
    }
    g_autoptr(TkFeatureSet) set = tk_feature_set_new(items);
    return tk_blob_encode(&set, 1);
}

void tk_save_results(TkStore *store, gint64 test_id, guint64 fingerprint, const TkResults *results,
                     const TkSuite *suite) {
    if (!has_fingerprint(store, test_id, fingerprint))
        return;
    g_autoptr(GBytes) data = encode(store, results, suite);
    tk_database_run(store, "DELETE FROM result WHERE test = ? AND (? OR data = ? AND whole = ?)",
                    "iibi", test_id, (gint64)(results->problem || results->replaces_earlier), data,
                    (gint64)results->is_whole);
    g_autoptr(TkSecrets) secrets = tk_secrets_new(NULL);
    g_autofree char *problem = g_strdup(results->problem);
    tk_secrets_mask_output(secrets, &problem);
    tk_database_run(store, "INSERT INTO result (test, data, problem, whole) VALUES (?, ?, ?, ?)",
                    "ibsi", test_id, data, problem, (gint64)results->is_whole);
}

gboolean tk_store_add_results(TkStore *store, const TkSuite *suite, GHashTable *fresh,
                              GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    GHashTableIter iterator;
    const TkTest *test = NULL;
    const TkResults *results = NULL;
    g_hash_table_iter_init(&iterator, fresh);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&test, (gpointer *)&results))
        tk_save_results(
            store, tk_database_run(store, "SELECT id FROM test WHERE name = ?", "s", test->name),
            test->recipe->fingerprint, results, suite);
    return tk_database_end(store, error);
}

void tk_load_mutants(TkStore *store, TkSuite *suite) {
    suite->mutants = tk_mutants_new();
    sqlite3_stmt *row = tk_database_query(
        store, "SELECT id, name, site, file, line, change FROM mutant ORDER BY id", "");
    while (tk_database_next_row(store, row)) {
        TkMutant mutant = {.name = (char *)tk_column_text(row, 1),
                           .site = (guint32)sqlite3_column_int64(row, 2),
                           .place = {tk_column_text(row, 3), sqlite3_column_int(row, 4)},
                           .change = (char *)tk_column_text(row, 5)};
        if (!mutant.name || !mutant.place.file || !mutant.change ||
            mutant.site >= tk_sites_count(suite->sites) ||
            tk_mutants_put(suite->mutants, &mutant)->number != sqlite3_column_int64(row, 0))
            tk_database_report_damage(store, "a mutant is missing");
    }
}

TkRecipe *tk_load_recipe(TkStore *store, gint64 test_id) {
    sqlite3_stmt *row = tk_database_query(store,
                                          "SELECT backend, fingerprint, origin, regression, "
                                          "programs, words FROM recipe WHERE test = ?",
                                          "i", test_id);
    if (!tk_database_next_row(store, row))
        return NULL;
    TkRecipe *recipe = g_new(TkRecipe, 1);
    *recipe = (TkRecipe){g_strdup(tk_column_text(row, 0)), sqlite3_column_int64(row, 1),
                         sqlite3_column_int64(row, 2),     g_strdup(tk_column_text(row, 3)),
                         tk_column_strings(row, 4),        tk_column_strings(row, 5)};
    gboolean is_sound = recipe->backend && recipe->programs && recipe->words;
    for (GStrv program = recipe->programs; is_sound && *program; program++)
        is_sound = strlen(*program) > TK_DIGEST_LENGTH;
    if (!is_sound)
        tk_database_report_damage(store, "a recipe is unreadable");
    return recipe;
}

static gboolean decode(sqlite3_stmt *row, const TkMutants *mutants, TkResults *results) {
    const void *data = sqlite3_column_blob(row, 0);
    g_autoptr(GPtrArray) sets =
        tk_blob_decode(data, sqlite3_column_bytes(row, 0), TK_KIND_VALUE, mutants->all->len);
    const TkFeatureSet *set = sets && sets->len == 1 ? sets->pdata[0] : NULL;
    for (gsize index = 0; index < tk_feature_set_size(set); index++) {
        if (tk_feature_detail(set->features[index]) >= TK_MUTANT_STATUS_COUNT)
            return FALSE;
        tk_results_put(results, tk_feature_site(set->features[index]),
                       tk_feature_detail(set->features[index]));
    }
    return set != NULL;
}

void tk_load_results(TkStore *store, gint64 test_id, const TkMutants *mutants, TkTest *test) {
    test->recipe = tk_load_recipe(store, test_id);
    sqlite3_stmt *row = tk_database_query(
        store, "SELECT data, problem, whole FROM result WHERE test = ? ORDER BY id", "i", test_id);
    while (test->recipe && tk_database_next_row(store, row)) {
        if (!test->results)
            test->results = tk_results_new();
        if (!decode(row, mutants, test->results))
            tk_database_report_damage(store, "results on mutants are unreadable");
        test->results->is_whole |= sqlite3_column_int(row, 2) != 0;
        tk_results_set_problem(test->results, tk_column_text(row, 1));
    }
}
