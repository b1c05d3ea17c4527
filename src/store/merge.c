/* Joins stores. Of the copies of a test, the one that was profiled last gives all but the history,
 * to which each adds. The stores are taken from the oldest to the newest, whatever their order. */
#include "store/load.h"
#include "store/namesakes.h"
#include "store/profiles.h"
#include "store/results.h"
#include "store/save.h"
#include "store/sources.h"
#include "util/strings.h"

#define LAST_PROFILED "SELECT coalesce(max(stored_at), 0) FROM run WHERE test = ? AND profiled"
#define RUN_COLUMNS "test, stored_at, outcome, seconds, message, profiled"

typedef struct {
    TkStore *target;
    TkStore *source;
    TkSuite *suite;   /* the source's sites and mutants, without its tests */
    GHashTable *live; /* the names that some source has not retired */
} Merger;

typedef struct {
    gint64 latest_run;
    char *path;
} Source;

static void clear_source(gpointer source) {
    g_free(((Source *)source)->path);
}

static int compare_sources(gconstpointer first, gconstpointer second) {
    const Source *left = first;
    const Source *right = second;
    int order = (left->latest_run > right->latest_run) - (left->latest_run < right->latest_run);
    return order != 0 ? order : strcmp(left->path, right->path);
}

static GBytes *column_bytes(sqlite3_stmt *row, int column) {
    const void *data = sqlite3_column_blob(row, column);
    return g_bytes_new(data, sqlite3_column_bytes(row, column));
}

static void copy_runs(const Merger *merger, gint64 from, gint64 to) {
    TkStore *target = merger->target;
    sqlite3_stmt *row = tk_database_query(
        merger->source, "SELECT " RUN_COLUMNS " FROM run WHERE test = ? ORDER BY id", "i", from);
    while (tk_database_next_row(merger->source, row))
        tk_database_run(target,
                        "INSERT INTO run (" RUN_COLUMNS ") SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT "
                        "EXISTS (SELECT 1 FROM run WHERE test = ?1 AND stored_at = ?2 AND outcome "
                        "= ?3 AND seconds IS ?4)",
                        "iisdsi", to, sqlite3_column_int64(row, 1), tk_column_text(row, 2),
                        tk_column_seconds(row, 3), tk_column_text(row, 4),
                        sqlite3_column_int64(row, 5));
    /* A history is in the order of its ids. */
    gint64 last = tk_database_run(target, "SELECT max(id) FROM run", "");
    tk_database_run(target,
                    "INSERT INTO run (" RUN_COLUMNS ") SELECT " RUN_COLUMNS
                    " FROM run WHERE test = ? ORDER BY stored_at, id",
                    "i", to);
    tk_database_run(target, "DELETE FROM run WHERE test = ? AND id <= ?", "ii", to, last);
}

static void copy_profile(const Merger *merger, const char *name, gint64 from, gint64 to) {
    g_autoptr(TkTest) test = tk_test_new(name);
    sqlite3_stmt *row = tk_database_query(
        merger->source, "SELECT test, kind, data FROM profile WHERE test = ?", "i", from);
    TkProfileReader *reader =
        tk_profile_reader_new(merger->source, merger->suite->sites, TK_LOAD_ALL, 1);
    while (tk_database_next_row(merger->source, row))
        tk_profile_reader_add(reader, row, test);
    tk_profile_reader_finish(reader);
    tk_save_profile(merger->target, to, merger->suite->sites, &test->profile);

    row = tk_database_query(merger->source,
                            "SELECT " TK_DEFINITION_COLUMNS " FROM definition WHERE test = ?", "i",
                            from);
    if (tk_database_next_row(merger->source, row))
        test->definition = tk_column_definition(row, 0);
    tk_save_definition(merger->target, to, test->definition);

    tk_database_run(merger->target, "DELETE FROM tag WHERE test = ?", "i", to);
    row = tk_database_query(merger->source, "SELECT name FROM tag WHERE test = ?", "i", from);
    while (tk_database_next_row(merger->source, row))
        tk_database_run(merger->target, "INSERT INTO tag VALUES (?, ?)", "is", to,
                        tk_column_text(row, 0));
}

static void copy_facts(const Merger *merger, gint64 from, gint64 to, gboolean replaces) {
    if (tk_database_run(merger->source, "SELECT 1 FROM facts WHERE test = ?", "i", from) < 0 ||
        (!replaces &&
         tk_database_run(merger->target, "SELECT 1 FROM facts WHERE test = ?", "i", to) > 0))
        return;
    tk_database_run(merger->target, "DELETE FROM facts WHERE test = ?", "i", to);
    sqlite3_stmt *row =
        tk_database_query(merger->source, "SELECT kind, data FROM facts WHERE test = ?", "i", from);
    while (tk_database_next_row(merger->source, row)) {
        g_autoptr(GBytes) data = column_bytes(row, 1);
        tk_database_run(merger->target, "INSERT INTO facts VALUES (?, ?, ?)", "isb", to,
                        tk_column_text(row, 0), data);
    }
}

/* The shards of a suite are all of its latest recording. A test that its own store has not
 * confirmed gets one that is older than any. */
static void copy_recording(const Merger *merger, const char *name, gint64 from, gint64 to) {
    TkStore *target = merger->target;
    sqlite3_stmt *row = tk_database_query(
        merger->source,
        "SELECT suite, root, listing, own.id < (SELECT max(id) FROM recording WHERE suite = "
        "own.suite) FROM test JOIN recording AS own ON own.id = recording WHERE test.id = ?",
        "i", from);
    tk_database_run(target, "UPDATE test SET recording = NULL WHERE id = ?", "i", to);
    while (tk_database_next_row(merger->source, row)) {
        TkRecording recording = {tk_column_text(row, 0), tk_column_text(row, 1),
                                 tk_column_text(row, 2)};
        tk_database_run(target, "UPDATE test SET recording = ? WHERE id = ?", "ii",
                        tk_save_latest_recording(target, &recording), to);
        if (sqlite3_column_int(row, 3))
            tk_save_unconfirmed(target, name);
    }
}

static void copy_snapshots(const Merger *merger) {
    sqlite3_stmt *row =
        tk_database_query(merger->source, "SELECT id, revision, files FROM snapshot", "");
    while (tk_database_next_row(merger->source, row)) {
        g_autoptr(GBytes) files = column_bytes(row, 2);
        tk_database_run(merger->target, "INSERT OR IGNORE INTO snapshot VALUES (?, ?, ?)", "isb",
                        sqlite3_column_int64(row, 0), tk_column_text(row, 1), files);
    }
}

static void copy_outside(const Merger *merger) {
    sqlite3_stmt *row = tk_database_query(
        merger->source,
        "SELECT suite, root, listing, site FROM outside JOIN recording ON recording.id = recording "
        "WHERE site BETWEEN 0 AND ? AND recording IN (SELECT recording FROM test WHERE NOT "
        "retired)",
        "i", (gint64)tk_sites_count(merger->suite->sites) - 1);
    while (tk_database_next_row(merger->source, row)) {
        TkRecording recording = {tk_column_text(row, 0), tk_column_text(row, 1),
                                 tk_column_text(row, 2)};
        tk_save_outside_site(merger->target, merger->suite->sites,
                             tk_save_latest_recording(merger->target, &recording),
                             sqlite3_column_int(row, 3));
    }
}

/* Results come along from any copy that has the fingerprint of the one that counts. */
static void copy_results(const Merger *merger, gint64 from, gint64 to, gboolean replaces) {
    g_autoptr(TkTest) test = tk_test_new("");
    tk_load_results(merger->source, from, merger->suite->mutants, test);
    if (replaces)
        tk_save_recipe(merger->target, to, test->recipe);
    /* Only one shard may have met a test's problem, and that holds for all. */
    if (test->results && !merger->source->failure &&
        (replaces ||
         tk_database_run(merger->target,
                         "SELECT problem IS NULL FROM result WHERE test = ? ORDER BY id", "i",
                         to) != 0))
        tk_save_results(merger->target, to, test->recipe->fingerprint, test->results,
                        merger->suite);
}

static void merge_test(const Merger *merger, sqlite3_stmt *row) {
    TkStore *target = merger->target;
    gint64 from = sqlite3_column_int64(row, 0);
    gint64 is_retired = sqlite3_column_int(row, 2) != 0;
    if (!tk_column_text(row, 1)) {
        tk_database_report_damage(merger->source, "a name is missing");
        return;
    }
    g_autofree char *name = tk_store_name_for_copy(target, merger->source, tk_column_text(row, 1));
    if (!is_retired)
        g_hash_table_add(merger->live, g_strdup(name));
    gint64 to = tk_database_run(target, "SELECT id FROM test WHERE name = ?", "s", name);
    gint64 known = to < 0 ? -1 : tk_database_run(target, LAST_PROFILED, "i", to);
    gint64 own = tk_database_run(merger->source, LAST_PROFILED, "i", from);
    if (to < 0)
        to = tk_database_run(target, "INSERT INTO test (name) VALUES (?) RETURNING id", "s", name);
    if (own > known) {
        TkLaunch launch = tk_column_launch(row, 9);
        tk_save_launch(target, to, &launch);
        tk_launch_clear(&launch);
        tk_database_run(target,
                        "UPDATE test SET retired = ?, partial_reason = ?, job = ?, scope = ?, "
                        "snapshot = nullif(?, 0), case_name = ?, start_seconds = ? WHERE id = ?",
                        "isssisdi", is_retired, tk_column_text(row, 3), tk_column_text(row, 4),
                        tk_column_text(row, 5), sqlite3_column_int64(row, 6),
                        tk_column_text(row, 7), sqlite3_column_double(row, 8), to);
        copy_profile(merger, name, from, to);
        copy_recording(merger, name, from, to);
    } else if (own == known) {
        /* One profile, of which one store has since learnt more. */
        tk_database_run(target,
                        "UPDATE test SET retired = max(retired, ?), partial_reason = "
                        "coalesce(partial_reason, ?) WHERE id = ?",
                        "isi", is_retired, tk_column_text(row, 3), to);
    }
    copy_facts(merger, from, to, own >= known);
    copy_results(merger, from, to, own > known);
    copy_runs(merger, from, to);
}

/* Its recording was cut short, or a command failed outside its tests. */
static gboolean is_unfinished(TkStore *store) {
    return tk_database_run(
               store,
               "SELECT 1 FROM recording WHERE NOT finished AND id IN (SELECT max(id) "
               "FROM recording GROUP BY suite) UNION SELECT 1 FROM test JOIN run ON run.id = "
               "(SELECT max(id) FROM run WHERE test = test.id) WHERE NOT retired AND "
               "(outcome IN ('crashed', 'timeout') AND name != job OR outcome = 'error' AND name = "
               "job)",
               "") > 0;
}

static void merge_store(TkStore *target, TkStore *source, GHashTable *live, TkIntake *intake) {
    g_autoptr(TkSuite) suite = tk_suite_new();
    Merger merger = {target, source, suite, live};
    tk_database_forget_writer(target);
    if (tk_database_begin(source, TK_TRANSACTION_READ)) {
        tk_load_sites(source, suite->sites, TK_LOAD_PLACES | TK_LOAD_SOURCES);
        tk_load_mutants(source, suite);
        sqlite3_stmt *row = tk_database_query(
            source,
            "SELECT id, name, retired, partial_reason, job, scope, snapshot, case_name, "
            "start_seconds, " TK_LAUNCH_COLUMNS " FROM test ORDER BY name",
            "");
        g_autoptr(TkStage) stage = tk_stage_begin(
            "merging a store", tk_database_run(source, "SELECT count(*) FROM test", ""));
        for (; !target->failure && tk_database_next_row(source, row); tk_stage_advance(stage, 1))
            merge_test(&merger, row);
        copy_outside(&merger);
        copy_snapshots(&merger);
        tk_save_test_code(target, suite->sites);
        intake->lacks_a_part |= is_unfinished(source);
        if (!source->failure)
            tk_save_new_mutants(target, suite->sites, suite->mutants);
    }
    tk_database_end(source, target->failure ? NULL : &target->failure);
    tk_database_forget_writer(target);
}

static GArray *sort_sources(const char *const *paths, GError **error) {
    g_autoptr(GArray) sources = g_array_new(FALSE, TRUE, sizeof(Source));
    g_array_set_clear_func(sources, clear_source);
    for (; *paths && !*error; paths++) {
        g_autoptr(TkStore) store = tk_store_open(*paths, TK_STORE_READ, error);
        if (!store)
            return NULL;
        Source source = {.path = g_canonicalize_filename(*paths, NULL)};
        if (tk_database_begin(store, TK_TRANSACTION_READ))
            source.latest_run = tk_database_run(store, "SELECT max(stored_at) FROM run", "");
        tk_database_end(store, error);
        g_array_append_val(sources, source);
    }
    g_array_sort(sources, compare_sources);
    return *error ? NULL : g_steal_pointer(&sources);
}

static void settle_others(TkStore *store, GHashTable *live, TkIntake *intake) {
    g_autoptr(GPtrArray) others = tk_strings_new();
    sqlite3_stmt *row = tk_database_query(store, "SELECT name FROM test WHERE NOT retired", "");
    while (tk_database_next_row(store, row)) {
        if (g_hash_table_contains(live, tk_column_text(row, 0)))
            intake->taken++;
        else
            g_ptr_array_add(others, g_strdup(tk_column_text(row, 0)));
    }
    intake->others = others->len;
    for (guint index = 0; intake->is_whole && index < others->len; index++) {
        if (intake->lacks_a_part)
            tk_save_unconfirmed(store, others->pdata[index]);
        else
            tk_database_run(store, "UPDATE test SET retired = 1 WHERE name = ?", "s",
                            others->pdata[index]);
    }
}

gboolean tk_store_merge(TkStore *store, const char *const *paths, TkIntake *intake,
                        GError **error) {
    g_autoptr(GArray) sources = sort_sources(paths, error);
    if (!sources)
        return FALSE;
    g_autoptr(GHashTable) live = tk_string_table_new();
    tk_database_begin(store, TK_TRANSACTION_WRITE);
    for (guint index = 0; index < sources->len && !store->failure; index++) {
        g_autoptr(TkStore) source = tk_store_open(g_array_index(sources, Source, index).path,
                                                  TK_STORE_READ, &store->failure);
        if (source)
            merge_store(store, source, live, intake);
    }
    settle_others(store, live, intake);
    return tk_database_end(store, error);
}
