#include "store/save.h"

#include "store/blob.h"
#include "store/facts.h"
#include "store/results.h"
#include "store/schema.h"
#include "store/sources.h"

/* The same code may have moved within its file, so the latest lines replace earlier ones. */
static void save_places(TkStore *store, const TkSites *sites, gint64 id, const TkSite *site) {
    tk_database_run(store, "UPDATE site SET function = ? WHERE id = ?", "ii",
                    tk_save_function(store, sites, site->function), id);
    tk_database_run(store, "DELETE FROM place WHERE site = ?", "i", id);
    for (guint index = 0; index < site->place_count; index++)
        tk_database_run(store, "INSERT INTO place VALUES (?, ?, ?, ?)", "iisi", id, (gint64)index,
                        site->places[index].file, (gint64)site->places[index].line);
}

typedef struct {
    TkStore *store;
    const TkSites *sites;
} SiteSaver;

static guint32 site_id(guint32 number, gpointer saver) {
    TkStore *store = ((SiteSaver *)saver)->store;
    const TkSites *sites = ((SiteSaver *)saver)->sites;
    if (number >= store->site_ids->len)
        g_array_set_size(store->site_ids, tk_sites_count(sites));
    guint32 *known = &g_array_index(store->site_ids, guint32, number);
    if (*known)
        return *known - 1;

    const TkSite *site = tk_sites_get(sites, number);
    gint64 id = tk_database_run(store, "SELECT id FROM site WHERE name = ?", "s", site->name);
    if (id < 0) {
        id = tk_database_run(store, "SELECT coalesce(max(id) + 1, 0) FROM site", "");
        tk_database_run(store, "INSERT INTO site (id, name) VALUES (?, ?)", "is", id, site->name);
    }
    if (site->function)
        save_places(store, sites, id, site);
    *known = (guint32)id + 1;
    return (guint32)id;
}

void tk_save_outside_site(TkStore *store, const TkSites *sites, gint64 recording, guint32 site) {
    tk_database_run(store, "INSERT OR IGNORE INTO outside VALUES (?, ?)", "ii", recording,
                    (gint64)site_id(site, &(SiteSaver){store, sites}));
}

void tk_save_outside(TkStore *store, const TkSites *sites, gint64 recording) {
    const GArray *outside = tk_sites_outside(sites);
    for (; store->outside_saved < outside->len; store->outside_saved++)
        tk_save_outside_site(store, sites, recording,
                             g_array_index(outside, guint32, store->outside_saved));
}

void tk_save_new_mutants(TkStore *store, const TkSites *sites, const TkMutants *mutants) {
    for (; store->mutants_saved < mutants->all->len; store->mutants_saved++) {
        const TkMutant *mutant = mutants->all->pdata[store->mutants_saved];
        site_id(mutant->site, &(SiteSaver){store, sites});
        tk_save_mutant(store, sites, mutant);
    }
}

static void save_blob(TkStore *store, gint64 test_id, const char *kind_name,
                      TkFeatureSet *const *sets, guint set_count) {
    g_autoptr(GBytes) blob = tk_blob_encode(sets, set_count);
    tk_database_run(store, "INSERT INTO profile VALUES (?, ?, ?)", "isb", test_id, kind_name, blob);
}

void tk_save_profile(TkStore *store, gint64 test_id, const TkSites *sites,
                     const TkProfile *profile) {
    SiteSaver saver = {store, sites};
    tk_database_run(store, "DELETE FROM profile WHERE test = ?", "i", test_id);
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
        if (!profile->sets[kind])
            continue;
        g_autoptr(TkFeatureSet) set =
            tk_feature_set_renumber(profile->sets[kind], kind, site_id, &saver);
        save_blob(store, test_id, tk_kind_name(kind), &set, 1);
    }
    if (!profile->slices)
        return;
    TkProfile stored = {0};
    for (guint index = 0; index < profile->slices->len; index++)
        tk_profile_add_slice(&stored, tk_feature_set_renumber(profile->slices->pdata[index],
                                                              TK_KIND_BLOCK, site_id, &saver));
    if (stored.slices)
        save_blob(store, test_id, TK_STORE_SLICES, (TkFeatureSet **)stored.slices->pdata,
                  stored.slices->len);
    tk_profile_clear(&stored);
}

void tk_save_launch(TkStore *store, gint64 test_id, const TkLaunch *launch) {
    g_autoptr(GBytes) command = tk_blob_from_strings(launch->command);
    g_autoptr(GBytes) environment = tk_blob_from_strings(launch->environment);
    g_autoptr(GBytes) listed_by = tk_blob_from_strings(launch->listed_by);
    tk_database_run(store,
                    "UPDATE test SET runner = ?, selector = ?, command = ?, folder = ?, "
                    "environment = ?, listed_by = ? WHERE id = ?",
                    "ssbsbbi", launch->runner, launch->selector, command, launch->folder,
                    environment, listed_by, test_id);
}

static void save_how_it_runs(TkStore *store, gint64 test_id, const TkTest *test) {
    tk_save_launch(store, test_id, &test->launch);
    tk_database_run(store, "UPDATE test SET case_name = ?, start_seconds = ? WHERE id = ?", "sdi",
                    test->case_name, test->start_seconds, test_id);
}

void tk_save_definition(TkStore *store, gint64 test_id, TkDefinition definition) {
    if (definition.file)
        tk_database_run(store,
                        "INSERT OR REPLACE INTO definition VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        "isiiisisii", test_id, definition.file, (gint64)definition.first_line,
                        (gint64)definition.last_line, (gint64)definition.text_hash,
                        definition.function, (gint64)definition.source_hash, definition.fixtures,
                        (gint64)definition.case_count, (gint64)definition.case_number);
    else
        tk_database_run(store, "DELETE FROM definition WHERE test = ?", "i", test_id);
}

static void save_run(TkStore *store, gint64 test_id, const TkRun *run, gboolean is_profiled) {
    tk_database_run(store,
                    "INSERT INTO run (test, stored_at, outcome, seconds, message, profiled) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    "iisdsi", test_id, g_get_real_time(), tk_outcome_name(run->outcome),
                    run->seconds, run->message, (gint64)is_profiled);
}

/* A test that could not start, or was skipped, has shown nothing of what it does. Its outcome keeps
 * it from being judged by the profile that stays. */
static gint64 save_empty_runs(TkStore *store, const char *name, const TkTest *test) {
    if (!test->launch.runner || !tk_profile_is_empty(&test->profile) ||
        tk_test_latest_run(test)->outcome == TK_OUTCOME_PASSED)
        return -1;
    gint64 id = tk_database_run(store,
                                "UPDATE test SET retired = 0 WHERE name = ? AND EXISTS "
                                "(SELECT 1 FROM profile WHERE profile.test = test.id) RETURNING id",
                                "s", name);
    for (guint index = 0; id >= 0 && index < test->runs->len; index++)
        save_run(store, id, &g_array_index(test->runs, TkRun, index), FALSE);
    if (id >= 0)
        save_how_it_runs(store, id, test);
    return id;
}

gint64 tk_save_test(TkStore *store, const TkSites *sites, const char *name, const TkTest *test) {
    gint64 id = save_empty_runs(store, name, test);
    if (id >= 0)
        return id;
    id = tk_database_run(store,
                         "INSERT INTO test (name, partial_reason, scope) VALUES (?1, ?2, ?3) "
                         "ON CONFLICT DO UPDATE SET partial_reason = ?2, scope = ?3, "
                         "snapshot = NULL, retired = 0 RETURNING id",
                         "sss", name, test->partial_reason, test->scope);
    if (test->launch.runner)
        save_how_it_runs(store, id, test);
    tk_database_run(store, "DELETE FROM tag WHERE test = ?", "i", id);
    for (guint index = 0; index < test->tags->len; index++)
        tk_database_run(store, "INSERT INTO tag VALUES (?, ?)", "is", id, test->tags->pdata[index]);
    for (guint index = 0; index + 1 < test->runs->len; index++)
        save_run(store, id, &g_array_index(test->runs, TkRun, index), TRUE);
    save_run(store, id, tk_test_latest_run(test), TRUE);
    tk_save_profile(store, id, sites, &test->profile);
    /* Its results on mutants may well hold for the test that replaces it. */
    if (test->is_draft)
        return id;
    tk_save_definition(store, id, test->definition);
    tk_save_recipe(store, id, test->recipe);
    if (test->facts)
        tk_save_facts(store, id, test->facts);
    return id;
}

static gint64 import_facts(TkStore *store, const TkTest *test) {
    tk_database_run(store,
                    "INSERT INTO test (name) VALUES (?) ON CONFLICT DO UPDATE SET retired = 0", "s",
                    test->name);
    gint64 id = tk_database_run(store, "SELECT id FROM test WHERE name = ?", "s", test->name);
    tk_save_facts(store, id, test->facts);
    return id;
}

void tk_save_suite(TkStore *store, const TkSuite *suite) {
    tk_database_forget_writer(store);
    g_autoptr(TkStage) stage = tk_stage_begin("writing the store", tk_suite_size(suite));
    for (guint index = 0; index < tk_suite_size(suite) && !store->failure; index++) {
        const TkTest *test = tk_suite_test(suite, index);
        tk_stage_advance(stage, 1);
        gint64 id = test->facts ? import_facts(store, test)
                                : tk_save_test(store, suite->sites, test->name, test);
        /* A test that a recording retired, and an import brings back, has left that suite. */
        tk_database_run(store,
                        "UPDATE test SET recording = NULL WHERE id = ? AND recording < "
                        "(SELECT max(id) FROM recording WHERE suite = "
                        "(SELECT suite FROM recording WHERE id = test.recording))",
                        "i", id);
    }
    tk_database_forget_writer(store);
}

gboolean tk_store_import(TkStore *store, const TkSuite *suite, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    tk_save_suite(store, suite);
    return tk_database_end(store, error);
}

/* Whether the test's latest run is the one that its import made up; if so, it is removed. */
static gboolean take_presumed_run(TkStore *store, gint64 test_id) {
    return tk_database_run(store,
                           "DELETE FROM run WHERE id = (SELECT max(id) FROM run WHERE test = ?) "
                           "AND profiled AND seconds IS NULL AND outcome = ? RETURNING 1",
                           "is", test_id, tk_outcome_name(TK_OUTCOME_PASSED)) > 0;
}

gboolean tk_store_add_runs(TkStore *store, const GPtrArray *tests, gboolean are_reported,
                           GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    for (guint index = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        gint64 id = tk_database_run(store, "SELECT id FROM test WHERE name = ?", "s", test->name);
        if (id < 0)
            continue;
        gboolean is_profiled = are_reported && take_presumed_run(store, id);
        for (guint run = 0; run < test->runs->len; run++)
            save_run(store, id, &g_array_index(test->runs, TkRun, run), is_profiled);
        if (tk_test_latest_run(test)->outcome == TK_OUTCOME_PASSED)
            tk_database_run(store,
                            "UPDATE test SET partial_reason = 'its profile is from a run that did "
                            "not pass' WHERE id = ?1 AND partial_reason IS NULL AND ?2 != (SELECT "
                            "outcome FROM run WHERE test = ?1 AND profiled ORDER BY id DESC)",
                            "is", id, tk_outcome_name(TK_OUTCOME_PASSED));
    }
    return tk_database_end(store, error);
}
