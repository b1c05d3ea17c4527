/* Which recording saw which test: what resuming and retiring rest on. An exploration counts as one
 * without a root, and only holds the tests that no recording has. */
#include "store/blob.h"
#include "store/namesakes.h"
#include "store/save.h"
#include "store/sources.h"
#include "util/strings.h"

char *tk_store_latest_root(TkStore *store, GError **error) {
    g_autofree char *root = NULL;
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        sqlite3_stmt *row = tk_database_query(
            store, "SELECT root FROM recording WHERE root != '' ORDER BY id DESC LIMIT 1", "");
        if (tk_database_next_row(store, row))
            root = g_strdup(tk_column_text(row, 0));
    }
    return tk_database_end(store, error) ? g_steal_pointer(&root) : NULL;
}

gint64 tk_store_latest_profiling(TkStore *store, GError **error) {
    gint64 time = 0;
    if (tk_database_begin(store, TK_TRANSACTION_READ))
        time = tk_database_run(store, "SELECT max(stored_at) FROM run WHERE profiled", "");
    return tk_database_end(store, error) ? time : 0;
}

static void free_launch(gpointer launch) {
    tk_launch_clear(launch);
    g_free(launch);
}

GHashTable *tk_store_resume(TkStore *store, TkRecording *recording, GError **error) {
    g_autoptr(GHashTable) jobs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_launch);
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        gint64 id = tk_database_run(store,
                                    "SELECT id FROM recording WHERE NOT finished AND id = "
                                    "(SELECT max(id) FROM recording WHERE suite = ?)",
                                    "s", recording->suite);
        recording->id = MAX(id, 0);
        sqlite3_stmt *row =
            tk_database_query(store,
                              "SELECT job, " TK_LAUNCH_COLUMNS " FROM test "
                              "WHERE recording = ? AND job IS NOT NULL AND NOT retired",
                              "i", id);
        while (tk_database_next_row(store, row)) {
            TkLaunch launch = tk_column_launch(row, 1);
            g_hash_table_insert(jobs, g_strdup(tk_column_text(row, 0)),
                                g_memdup2(&launch, sizeof launch));
        }
    }
    return tk_database_end(store, error) ? g_steal_pointer(&jobs) : NULL;
}

static void note_namesake(TkStore *store, const TkRecording *recording, const TkTest *test,
                          const char *name) {
    g_autofree char *holder = recording->other_suites ? tk_store_suite_of(store, name) : NULL;
    if (holder && !g_str_equal(holder, recording->suite))
        g_hash_table_add(recording->other_suites, g_steal_pointer(&holder));
    if (recording->longer_names && !g_str_equal(name, test->name))
        g_hash_table_add(recording->longer_names, g_strdup(name));
}

/* Most come back at once. But a test's name may depend on those that ran after it. */
static void withdraw_drafts(TkStore *store, const TkRecording *recording, GHashTable *drafts) {
    g_autoptr(GList) names = g_hash_table_get_keys(drafts);
    for (const GList *name = names; name; name = name->next) {
        gint64 id = tk_database_run(
            store,
            "UPDATE test SET retired = 1 WHERE name IN (?1, ?2 || '" TK_SUITE_SEPARATOR
            "' || ?1) AND recording = ?3 AND job IS NULL RETURNING id",
            "ssi", name->data, recording->suite, recording->id);
        tk_database_run(
            store, "DELETE FROM run WHERE id = (SELECT max(id) FROM run WHERE test = ?)", "i", id);
    }
}

/* A test keeps its history when a command that ran it before gives it another name. */
static void rename_test(TkStore *store, gint64 recording, const char *job, const TkTest *test,
                        const char *name) {
    for (GStrv former = test->former_names; job && former && *former; former++)
        tk_database_run(
            store,
            "UPDATE OR IGNORE test SET name = ? WHERE name = ? AND job = ? AND NOT retired "
            "AND recording != ?",
            "sssi", name, *former, job, recording);
}

gboolean tk_store_add_job(TkStore *store, TkRecording *recording, const char *job,
                          const TkSites *sites, const TkMutants *mutants, const GPtrArray *tests,
                          GHashTable *drafts, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    gint64 id = recording->id;
    if (!id)
        id = tk_database_run(
            store, "INSERT INTO recording (suite, root, listing) VALUES (?, ?, ?) RETURNING id",
            "sss", recording->suite, recording->root, recording->listing);
    tk_save_outside(store, sites, id);
    tk_save_new_mutants(store, sites, mutants);
    tk_save_test_code(store, sites);
    if (drafts)
        withdraw_drafts(store, recording, drafts);
    for (guint index = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        g_autofree char *name = tk_store_name_for(store, recording, sites, test);
        rename_test(store, id, job, test, name);
        note_namesake(store, recording, test, name);
        gint64 test_id =
            test->is_stored
                ? tk_database_run(store, "SELECT id FROM test WHERE name = ?", "s", name)
                : tk_save_test(store, sites, name, test);
        /* Of two recordings of one suite that run at once, the later one owns what both saw. */
        tk_database_run(store,
                        "UPDATE test SET recording = ?1, job = ?2 WHERE id = ?3 AND NOT EXISTS "
                        "(SELECT 1 FROM recording WHERE id = test.recording AND id > ?1 "
                        "AND suite = ?4)",
                        "isis", id, job, test_id, recording->suite);
    }
    if (!tk_database_end(store, error))
        return FALSE;
    recording->id = id;
    return TRUE;
}

static gint64 add_finished(TkStore *store, const TkRecording *recording) {
    return tk_database_run(
        store,
        "INSERT INTO recording (suite, root, listing, finished) VALUES (?, ?, ?, 1) RETURNING id",
        "sss", recording->suite, recording->root ? recording->root : "", recording->listing);
}

gint64 tk_save_latest_recording(TkStore *store, const TkRecording *recording) {
    gint64 id = tk_database_run(store, "SELECT coalesce(max(id), 0) FROM recording WHERE suite = ?",
                                "s", recording->suite);
    return id > 0 ? id : add_finished(store, recording);
}

/* Returns how many. */
static guint retire_earlier(TkStore *store, const char *suite, gint64 id) {
    tk_database_run(store,
                    "UPDATE test SET retired = 1 WHERE NOT retired AND recording IN "
                    "(SELECT id FROM recording WHERE suite = ? AND id < ?)",
                    "si", suite, id);
    return store->failure ? 0 : sqlite3_changes(store->database);
}

gboolean tk_store_import_coverage(TkStore *store, const TkRecording *recording, TkSuite *suite,
                                  TkProfileGiver give, gpointer data, TkIntake *intake,
                                  GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    gint64 id = (intake->is_whole ? add_finished(store, recording)
                                  : tk_save_latest_recording(store, recording));
    for (guint number = 0; number < tk_suite_size(suite) && !store->failure; number++) {
        TkTest *test = suite->tests->pdata[number];
        give(data, number, &store->failure);
        g_autofree char *name = tk_store_name_for(store, recording, suite->sites, test);
        tk_database_run(store, "UPDATE test SET recording = ? WHERE id = ?", "ii", id,
                        tk_save_test(store, suite->sites, name, test));
        tk_profile_clear(&test->profile);
    }
    tk_save_outside(store, suite->sites, id);
    intake->taken = tk_suite_size(suite);
    intake->others = tk_database_run(store,
                                     "SELECT count(*) FROM test JOIN recording ON recording.id = "
                                     "recording WHERE suite = ? AND NOT retired",
                                     "s", recording->suite) -
                     intake->taken;
    if (intake->is_whole)
        retire_earlier(store, recording->suite, id);
    return tk_database_end(store, error);
}

gboolean tk_store_add_explored(TkStore *store, const char *suite_name, const TkSuite *suite,
                               gboolean is_whole, guint *retired, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    tk_save_suite(store, suite);
    TkRecording rootless = {suite_name};
    gint64 id =
        is_whole ? add_finished(store, &rootless) : tk_save_latest_recording(store, &rootless);
    for (guint index = 0; index < tk_suite_size(suite); index++)
        tk_database_run(store,
                        "UPDATE test SET recording = ? WHERE name = ? AND NOT EXISTS "
                        "(SELECT 1 FROM recording WHERE id = test.recording AND root != '')",
                        "is", id, tk_suite_test(suite, index)->name);
    *retired = retire_earlier(store, suite_name, id);
    return tk_database_end(store, error);
}

void tk_save_unconfirmed(TkStore *store, const char *name) {
    tk_database_run(store,
                    "INSERT OR IGNORE INTO recording SELECT -abs(id), suite, root, listing, 1 FROM "
                    "recording WHERE id = (SELECT recording FROM test WHERE name = ?)",
                    "s", name);
    tk_database_run(store, "UPDATE test SET recording = -abs(recording) WHERE name = ?", "s", name);
}

static void save_snapshot(TkStore *store, gint64 recording, const TkSnapshot *snapshot) {
    g_autoptr(GBytes) files = tk_blob_from_strings(snapshot->files);
    tk_database_run(store, "INSERT OR IGNORE INTO snapshot VALUES (?, ?, ?)", "isb",
                    (gint64)snapshot->id, snapshot->revision, files);
    tk_database_run(store, "UPDATE test SET snapshot = ? WHERE recording = ? AND snapshot IS NULL",
                    "ii", (gint64)snapshot->id, recording);
    tk_database_run(store,
                    "DELETE FROM snapshot WHERE id NOT IN "
                    "(SELECT snapshot FROM test WHERE snapshot IS NOT NULL)",
                    "");
}

GPtrArray *tk_store_load_snapshots(TkStore *store, GError **error) {
    g_autoptr(GPtrArray) snapshots =
        g_ptr_array_new_with_free_func((GDestroyNotify)tk_snapshot_free);
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        sqlite3_stmt *row =
            tk_database_query(store,
                              "SELECT id, revision, files FROM snapshot WHERE id IN "
                              "(SELECT snapshot FROM test WHERE NOT retired)",
                              "");
        while (tk_database_next_row(store, row)) {
            TkSnapshot own = {sqlite3_column_int64(row, 0), g_strdup(tk_column_text(row, 1)),
                              tk_column_strings(row, 2)};
            g_ptr_array_add(snapshots, g_memdup2(&own, sizeof own));
            gboolean is_sound = own.revision != NULL;
            for (GStrv file = own.files; file && *file; file++)
                is_sound &= strlen(*file) > TK_DIGEST_LENGTH;
            if (!is_sound)
                tk_database_report_damage(store, "a snapshot is unreadable");
        }
    }
    return tk_database_end(store, error) ? g_steal_pointer(&snapshots) : NULL;
}

gboolean tk_store_finish(TkStore *store, const TkRecording *recording,
                         const TkConclusion *conclusion, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    /* Another recording may have seen the test meanwhile. */
    for (guint index = 0; index < conclusion->gone->len; index++)
        tk_database_run(store, "UPDATE test SET retired = 1 WHERE name = ? AND recording < ?", "si",
                        conclusion->gone->pdata[index], recording->id);
    for (guint index = 0; index < conclusion->doubted->len; index++)
        tk_save_unconfirmed(store, conclusion->doubted->pdata[index]);
    if (conclusion->snapshot)
        save_snapshot(store, recording->id, conclusion->snapshot);
    tk_database_run(store, "UPDATE recording SET finished = 1 WHERE id = ?", "i", recording->id);
    return tk_database_end(store, error);
}

GPtrArray *tk_store_names(TkStore *store, const char *suite, GError **error) {
    g_autoptr(GPtrArray) names = tk_strings_new();
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        sqlite3_stmt *row = tk_database_query(
            store,
            "SELECT name FROM test LEFT JOIN recording ON recording.id = test.recording "
            "WHERE name IS NOT NULL AND (?1 IS NULL OR suite = ?1)",
            "s", suite);
        while (tk_database_next_row(store, row))
            g_ptr_array_add(names, g_strdup(tk_column_text(row, 0)));
    }
    return tk_database_end(store, error) ? g_steal_pointer(&names) : NULL;
}

gboolean tk_store_forget(TkStore *store, const char *const *names, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    for (; *names; names++) {
        gint64 id = tk_database_run(
            store, "UPDATE test SET retired = 1 WHERE name = ? RETURNING id", "s", *names);
        tk_database_run(store, "UPDATE run SET message = NULL WHERE test = ?", "i", id);
        tk_database_run(store, "DELETE FROM result WHERE test = ? AND problem IS NOT NULL", "i",
                        id);
    }
    return tk_database_end(store, error) && tk_database_compact(store, error);
}
