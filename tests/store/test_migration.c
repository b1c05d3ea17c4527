/* A store of today's format, met by a testkin that has more migrations. */
#include "store/database.h"
#include "store/schema.h"
#include "support/check.h"
#include "util/error.h"
#include "util/folder.h"

#include <sys/stat.h>
#include <unistd.h>

#define ADD_NOTES "CREATE TABLE note (text TEXT); INSERT INTO note SELECT name FROM test"

typedef struct {
    TkFolder *folder;
    char *path;
    GBytes *before;
    GStrv migrations;
} Fixture;

static GBytes *read_bytes(const char *path) {
    char *text = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &text, &size, NULL));
    return g_bytes_new_take(text, size);
}

static gboolean add_test(TkStore *store, const char *name, GError **error) {
    g_autoptr(TkSuite) suite = tk_suite_new();
    tk_test_add_run(tk_suite_ensure(suite, name), TK_OUTCOME_PASSED, 1, NULL);
    return tk_store_import(store, suite, error);
}

static int make_old_store(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->folder = tk_folder_new(NULL);
    fixture->path = g_build_filename(fixture->folder->path, "testkin.db", NULL);
    g_autoptr(TkStore) store = tk_store_open(fixture->path, TK_STORE_WRITE, NULL);
    assert_true(add_test(store, "old", NULL));
    fixture->before = read_bytes(fixture->path);
    return 0;
}

static int remove_store(void **state) {
    Fixture *fixture = *state;
    chmod(fixture->folder->path, 0700);
    tk_folder_free(fixture->folder);
    g_free(fixture->path);
    g_bytes_unref(fixture->before);
    g_strfreev(fixture->migrations);
    g_free(fixture);
    return 0;
}

/* `second` may be NULL. */
static TkStore *open_later(Fixture *fixture, TkStoreMode mode, const char *second) {
    g_autoptr(GStrvBuilder) steps = g_strv_builder_new();
    g_strv_builder_addv(steps, (const char **)tk_store_migrations);
    g_strv_builder_add_many(steps, ADD_NOTES, second, NULL);
    fixture->migrations = g_strv_builder_end(steps);
    TkStore *store =
        tk_database_open(fixture->path, mode, (const char **)fixture->migrations, NULL);
    assert_non_null(store);
    return store;
}

static gint64 count(TkStore *store, const char *sql) {
    assert_true(tk_database_begin(store, TK_TRANSACTION_READ));
    gint64 result = tk_database_run(store, sql, "");
    assert_true(tk_database_end(store, NULL));
    return result;
}

static void assert_unchanged(const Fixture *fixture) {
    g_autoptr(GBytes) after = read_bytes(fixture->path);
    assert_true(g_bytes_equal(fixture->before, after));
}

static void old_store_that_is_read_only_opens_and_stays_as_it_is(void **state) {
    Fixture *fixture = *state;
    const uid_t nobody = 65534;
    assert_int_equal(chmod(fixture->path, 0444), 0);
    assert_int_equal(chmod(fixture->folder->path, 0555), 0);
    /* Root may write anything. */
    gboolean was_root = geteuid() == 0 && seteuid(nobody) == 0;
    g_autoptr(TkStore) store = open_later(fixture, TK_STORE_READ, NULL);
    gint64 notes = count(store, "SELECT count(*) FROM note");
    g_autoptr(TkSuite) suite = tk_store_load(store, TK_LOAD_ALL, NULL);
    assert_true(!was_root || seteuid(0) == 0);
    assert_int_equal(notes, 1);
    assert_string_equal(tk_suite_test(suite, 0)->name, "old");
    assert_unchanged(fixture);
}

static void write_after_a_read_migrates_the_file_itself(void **state) {
    Fixture *fixture = *state;
    g_autoptr(TkStore) store = open_later(fixture, TK_STORE_WRITE, NULL);
    assert_int_equal(count(store, "SELECT count(*) FROM test"), 1);
    assert_unchanged(fixture);
    assert_true(add_test(store, "new", NULL));

    g_autoptr(TkStore) again =
        tk_database_open(fixture->path, TK_STORE_READ, (const char **)fixture->migrations, NULL);
    assert_int_equal(count(again, "SELECT count(*) FROM test"), 2);
    assert_int_equal(count(again, "SELECT count(*) FROM note"), 1);
    g_autoptr(GError) error = NULL;
    assert_null(tk_store_open(fixture->path, TK_STORE_READ, &error));
    assert_true(tk_error_is(error, TK_ERROR_TOO_NEW));
}

static void failed_migration_undoes_the_steps_before_it(void **state) {
    Fixture *fixture = *state;
    g_autoptr(TkStore) store = open_later(fixture, TK_STORE_WRITE, "DROP TABLE missing");
    g_autoptr(GError) error = NULL;
    assert_false(add_test(store, "new", &error));
    assert_unchanged(fixture);
}

static void failed_write_undoes_its_migration(void **state) {
    Fixture *fixture = *state;
    g_autoptr(TkStore) store = open_later(fixture, TK_STORE_WRITE, NULL);
    assert_true(tk_database_begin(store, TK_TRANSACTION_WRITE));
    tk_database_run(store, "INSERT INTO test (name) VALUES ('old')", "");
    assert_false(tk_database_end(store, NULL));
    assert_unchanged(fixture);
}

#define WITH_OLD_STORE(test) cmocka_unit_test_setup_teardown(test, make_old_store, remove_store)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_OLD_STORE(old_store_that_is_read_only_opens_and_stays_as_it_is),
        WITH_OLD_STORE(write_after_a_read_migrates_the_file_itself),
        WITH_OLD_STORE(failed_migration_undoes_the_steps_before_it),
        WITH_OLD_STORE(failed_write_undoes_its_migration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
