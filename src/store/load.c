/* Reads a suite out of the store. Nothing in the file is trusted. */
#include "store/load.h"

#include "store/facts.h"
#include "store/profiles.h"
#include "store/results.h"
#include "store/schema.h"
#include "store/sources.h"
#include "util/strings.h"

#include <math.h>

typedef struct {
    TkStore *store;
    TkSuite *suite;
    GHashTable *tests; /* by id */
} Loader;

static const char *required_text(TkStore *store, sqlite3_stmt *row, int column) {
    const char *text = tk_column_text(row, column);
    if (!text)
        tk_database_report_damage(store, "a name is missing");
    return text ? text : "";
}

static gpointer id_key(sqlite3_stmt *row) {
    return GUINT_TO_POINTER((guint)sqlite3_column_int64(row, 0));
}

static void load_sites(TkStore *store, TkSites *sites) {
    sqlite3_stmt *row = tk_database_query(
        store,
        "SELECT site.id, site.name, file, symbol, function.name, code_hash, source_hash, optimised "
        "FROM site LEFT JOIN function ON function.id = site.function ORDER BY site.id",
        "");
    while (tk_database_next_row(store, row)) {
        guint32 number = tk_sites_intern(sites, required_text(store, row, 1));
        if (number != sqlite3_column_int64(row, 0))
            tk_database_report_damage(store, "a site is missing");
        if (sqlite3_column_type(row, 2) == SQLITE_NULL)
            continue;
        TkFunction function = {required_text(store, row, 2), required_text(store, row, 3),
                               required_text(store, row, 4), sqlite3_column_int64(row, 5),
                               sqlite3_column_int64(row, 6), sqlite3_column_int(row, 7) != 0};
        tk_sites_get(sites, number)->function = tk_sites_intern_function(sites, &function);
    }
}

static void load_places(TkStore *store, TkSites *sites) {
    sqlite3_stmt *row = tk_database_query(
        store,
        "SELECT site, file, line FROM place WHERE site BETWEEN 0 AND ? ORDER BY site, position",
        "i", (gint64)tk_sites_count(sites) - 1);
    while (tk_database_next_row(store, row))
        tk_sites_add_place(sites, sqlite3_column_int(row, 0), required_text(store, row, 1),
                           sqlite3_column_int(row, 2));
}

void tk_load_sites(TkStore *store, TkSites *sites, TkLoadFlags flags) {
    load_sites(store, sites);
    if (flags & TK_LOAD_PLACES)
        load_places(store, sites);
    if (flags & TK_LOAD_SOURCES)
        tk_load_sources(store, sites);
}

static void load_tests(Loader *loader) {
    sqlite3_stmt *row = tk_database_query(
        loader->store,
        "SELECT test.id, name, partial_reason, own.suite, "
        "own.id < (SELECT max(id) FROM recording WHERE suite = own.suite), "
        "own.listing, job, own.root, scope, recording, snapshot, last_suite != "
        "own.suite, case_name, start_seconds, " TK_LAUNCH_COLUMNS
        " FROM test LEFT JOIN recording AS own ON own.id = test.recording "
        "LEFT JOIN (SELECT listing, suite AS last_suite, max(id) FROM recording GROUP BY listing) "
        "USING (listing) "
        "WHERE NOT retired ORDER BY name",
        "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = tk_suite_ensure(loader->suite, required_text(loader->store, row, 1));
        g_hash_table_insert(loader->tests, id_key(row), test);
        if (tk_suite_size(loader->suite) != g_hash_table_size(loader->tests)) {
            tk_database_report_damage(loader->store, "two tests have one name");
            return;
        }
        if (tk_column_text(row, 2))
            tk_test_mark_partial(test, tk_column_text(row, 2));
        test->suite = g_strdup(tk_column_text(row, 3));
        test->is_unconfirmed = sqlite3_column_int(row, 4);
        test->recording_order = sqlite3_column_int64(row, 0);
        test->listing = g_strdup(tk_column_text(row, 5));
        test->job = g_strdup(tk_column_text(row, 6));
        test->root = tk_intern_text(tk_column_text(row, 7));
        test->scope = tk_intern_text(tk_column_text(row, 8));
        test->recording = sqlite3_column_int64(row, 9);
        test->snapshot = sqlite3_column_int64(row, 10);
        test->is_listing_taken = sqlite3_column_int(row, 11);
        test->case_name = g_strdup(tk_column_text(row, 12));
        test->start_seconds = fmax(sqlite3_column_double(row, 13), 0);
        test->launch = tk_column_launch(row, 14);
    }
}

static void load_tags(Loader *loader) {
    sqlite3_stmt *row = tk_database_query(loader->store, "SELECT test, name FROM tag", "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        if (test)
            tk_test_add_tag(test, required_text(loader->store, row, 1));
    }
}

TkDefinition tk_column_definition(sqlite3_stmt *row, int first) {
    return (TkDefinition){
        g_strdup(tk_column_text(row, first)),     sqlite3_column_int(row, first + 1),
        sqlite3_column_int(row, first + 2),       sqlite3_column_int64(row, first + 3),
        g_strdup(tk_column_text(row, first + 4)), sqlite3_column_int64(row, first + 5),
        g_strdup(tk_column_text(row, first + 6)), sqlite3_column_int(row, first + 7),
        sqlite3_column_int(row, first + 8)};
}

static void load_definitions(Loader *loader) {
    sqlite3_stmt *row = tk_database_query(
        loader->store, "SELECT test, " TK_DEFINITION_COLUMNS " FROM definition", "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        if (test && !test->definition.file)
            test->definition = tk_column_definition(row, 1);
    }
}

static void load_runs(Loader *loader) {
    sqlite3_stmt *row = tk_database_query(
        loader->store,
        "SELECT test, outcome, seconds, message, profiled, stored_at FROM run ORDER BY id", "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        TkOutcome outcome = TK_OUTCOME_UNKNOWN;
        if (!tk_outcome_from_name(required_text(loader->store, row, 1), &outcome))
            tk_database_report_damage(loader->store, "a run has no known outcome");
        else if (test)
            tk_test_add_run(test, outcome, tk_column_seconds(row, 2), tk_column_text(row, 3));
        if (test && sqlite3_column_int(row, 4))
            test->recording_order = sqlite3_column_int64(row, 5);
    }
}

static void load_profiles(Loader *loader, TkLoadFlags flags) {
    sqlite3_stmt *row = tk_database_query(
        loader->store, "SELECT test, kind, data FROM profile WHERE ? OR kind != ?", "is",
        (gint64)(flags & TK_LOAD_SLICES), TK_STORE_SLICES);
    TkProfileReader *reader = tk_profile_reader_new(loader->store, loader->suite->sites, flags,
                                                    tk_suite_size(loader->suite));
    g_autoptr(TkStage) stage = tk_stage_begin("reading profiles", tk_suite_size(loader->suite));
    for (const TkTest *latest = NULL; tk_database_next_row(loader->store, row);) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        if (!test)
            continue;
        tk_profile_reader_add(reader, row, test);
        tk_stage_advance(stage, test != latest);
        latest = test;
    }
    tk_profile_reader_finish(reader);
}

static void load_facts(Loader *loader) {
    sqlite3_stmt *row = tk_database_query(loader->store, "SELECT test, kind, data FROM facts", "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        if (!test)
            continue;
        if (!test->facts)
            test->facts = tk_facts_new();
        const void *data = sqlite3_column_blob(row, 2);
        if (tk_load_facts(test->facts, required_text(loader->store, row, 1), data,
                          sqlite3_column_bytes(row, 2)))
            continue;
        g_autofree char *what = g_strdup_printf("the facts of %s are unreadable", test->name);
        tk_database_report_damage(loader->store, what);
    }
}

static void load_results(Loader *loader) {
    tk_load_mutants(loader->store, loader->suite);
    sqlite3_stmt *row = tk_database_query(loader->store, "SELECT test FROM recipe", "");
    while (tk_database_next_row(loader->store, row)) {
        TkTest *test = g_hash_table_lookup(loader->tests, id_key(row));
        if (test && !test->recipe)
            tk_load_results(loader->store, sqlite3_column_int64(row, 0), loader->suite->mutants,
                            test);
    }
}

TkSuite *tk_store_load(TkStore *store, TkLoadFlags flags, GError **error) {
    TK_STAGE("reading the store");
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    Loader loader = {store, suite, tests};
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        if ((flags & TK_LOAD_FOR_VERIFYING) == TK_LOAD_FOR_VERIFYING &&
            tk_database_run(store, "SELECT 1 FROM recipe LIMIT 1", "") > 0)
            flags |= TK_LOAD_PLACES | TK_LOAD_SOURCES;
        tk_load_sites(store, suite->sites, flags);
        load_tests(&loader);
        load_tags(&loader);
        load_definitions(&loader);
        load_runs(&loader);
        load_profiles(&loader, flags);
        if (flags & TK_LOAD_FACTS)
            load_facts(&loader);
        if (flags & TK_LOAD_MUTANTS)
            load_results(&loader);
    }
    return tk_database_end(store, error) ? g_steal_pointer(&suite) : NULL;
}

TkSuite *tk_store_load_roll(TkStore *store, GError **error) {
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    Loader loader = {store, suite, tests};
    if (tk_database_begin(store, TK_TRANSACTION_READ)) {
        load_tests(&loader);
        load_definitions(&loader);
        load_runs(&loader);
        GHashTableIter iterator;
        gpointer id = NULL;
        TkTest *test = NULL;
        g_hash_table_iter_init(&iterator, tests);
        while (g_hash_table_iter_next(&iterator, &id, (gpointer *)&test))
            test->recipe = tk_load_recipe(store, GPOINTER_TO_UINT(id));
    }
    return tk_database_end(store, error) ? g_steal_pointer(&suite) : NULL;
}
