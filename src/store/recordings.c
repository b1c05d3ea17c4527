/* Which recording saw which test: what resuming and retiring rest on. An exploration counts as one
 * without a root, and only holds the tests that no recording has. */
#include "store/save.h"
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

static void note_other_suite(TkStore *store, TkRecording *recording, const TkTest *test) {
    sqlite3_stmt *row =
        tk_database_query(store,
                          "SELECT suite FROM test JOIN recording ON recording.id = test.recording "
                          "WHERE name = ? AND suite != ? AND root != '' AND NOT retired",
                          "ss", test->name, recording->suite);
    if (!recording->other_suite && tk_database_next_row(store, row)) {
        recording->taken_test = g_strdup(test->name);
        recording->other_suite = g_strdup(tk_column_text(row, 0));
    }
    sqlite3_reset(row);
}

gboolean tk_store_add_job(TkStore *store, TkRecording *recording, const char *job,
                          const TkSites *sites, const TkMutants *mutants, const GPtrArray *tests,
                          GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    gint64 id = recording->id;
    if (!id)
        id = tk_database_run(
            store, "INSERT INTO recording (suite, root, listing) VALUES (?, ?, ?) RETURNING id",
            "sss", recording->suite, recording->root, recording->listing);
    tk_save_outside(store, sites, id);
    tk_save_new_mutants(store, sites, mutants);
    for (guint index = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        note_other_suite(store, recording, test);
        gint64 test_id =
            test->is_stored
                ? tk_database_run(store, "SELECT id FROM test WHERE name = ?", "s", test->name)
                : tk_save_test(store, sites, test);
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

gboolean tk_store_import_coverage(TkStore *store, const TkRecording *recording, TkSuite *suite,
                                  TkProfileGiver give, gpointer data, TkIntake *intake,
                                  GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    gint64 id = (intake->is_whole ? add_finished(store, recording)
                                  : tk_save_latest_recording(store, recording));
    for (guint number = 0; number < tk_suite_size(suite) && !store->failure; number++) {
        TkTest *test = suite->tests->pdata[number];
        give(data, number, &store->failure);
        tk_database_run(store, "UPDATE test SET recording = ? WHERE id = ?", "ii", id,
                        tk_save_test(store, suite->sites, test));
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
        tk_database_run(store,
                        "UPDATE test SET retired = 1 WHERE recording IN "
                        "(SELECT id FROM recording WHERE suite = ? AND id < ?)",
                        "si", recording->suite, id);
    return tk_database_end(store, error);
}

gboolean tk_store_add_explored(TkStore *store, TkRecording *recording, const TkSuite *suite,
                               gboolean is_whole, GError **error) {
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    tk_save_suite(store, suite);
    TkRecording rootless = {recording->suite};
    gint64 id =
        is_whole ? add_finished(store, &rootless) : tk_save_latest_recording(store, &rootless);
    for (guint index = 0; index < tk_suite_size(suite); index++)
        tk_database_run(store,
                        "UPDATE test SET recording = ? WHERE name = ? AND NOT EXISTS "
                        "(SELECT 1 FROM recording WHERE id = test.recording AND root != '')",
                        "is", id, tk_suite_test(suite, index)->name);
    recording->id = id;
    return tk_database_end(store, error);
}

static GHashTable *find_doubtful_jobs(TkStore *store, const TkRecording *recording) {
    GHashTable *jobs = tk_string_table_new();
    sqlite3_stmt *row = tk_database_query(
        store,
        "SELECT job, name = job, (SELECT outcome FROM run WHERE test = test.id ORDER BY id DESC) "
        "FROM test WHERE recording = ? AND job IS NOT NULL",
        "i", recording->id);
    while (tk_database_next_row(store, row)) {
        TkOutcome outcome = TK_OUTCOME_PASSED;
        gboolean is_whole_job = sqlite3_column_int(row, 1);
        if (tk_column_text(row, 2) && tk_outcome_from_name(tk_column_text(row, 2), &outcome) &&
            (is_whole_job ? outcome != TK_OUTCOME_PASSED : tk_outcome_is_failure(outcome)))
            g_hash_table_add(jobs, g_strdup(tk_column_text(row, 0)));
    }
    return jobs;
}

/* The ids of the tests to retire. One that stood for its whole job has given way to its parts. */
static GArray *find_gone(TkStore *store, const TkRecording *recording) {
    g_autoptr(GHashTable) doubtful = find_doubtful_jobs(store, recording);
    GArray *gone = g_array_new(FALSE, FALSE, sizeof(gint64));
    sqlite3_stmt *row =
        tk_database_query(store,
                          "SELECT id, nullif(job, name) FROM test WHERE NOT retired AND recording "
                          "IN (SELECT id FROM recording WHERE suite = ? AND id < ?)",
                          "si", recording->suite, recording->id);
    while (tk_database_next_row(store, row)) {
        const char *job = tk_column_text(row, 1);
        gint64 id = sqlite3_column_int64(row, 0);
        if (!job || !g_hash_table_contains(doubtful, job))
            g_array_append_val(gone, id);
    }
    return gone;
}

gboolean tk_store_finish(TkStore *store, const TkRecording *recording, guint *retired,
                         GError **error) {
    if (tk_database_begin(store, TK_TRANSACTION_WRITE)) {
        g_autoptr(GArray) gone = find_gone(store, recording);
        for (guint index = 0; index < gone->len; index++)
            tk_database_run(store, "UPDATE test SET retired = 1 WHERE id = ?", "i",
                            g_array_index(gone, gint64, index));
        *retired = gone->len;
        tk_database_run(store, "UPDATE recording SET finished = 1 WHERE id = ?", "i",
                        recording->id);
    }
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
