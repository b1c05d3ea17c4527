#include "store/database.h"

#include "store/blob.h"
#include "store/schema.h"
#include "util/error.h"
#include "util/interrupt.h"

#include <errno.h>
#include <unistd.h>

enum {
    LONGEST_WAIT = 10 * 60 * G_USEC_PER_SEC,
    LONGEST_NAP = 50, /* milliseconds */
};

static int wait_for_lock(void *data, int tries) {
    TkStore *store = data;
    if (!store->wait)
        store->wait = tk_stage_begin("waiting for another command that has locked the store", 0);
    sqlite3_sleep(MIN(tries + 1, LONGEST_NAP));
    return g_get_monotonic_time() - store->wait->start < LONGEST_WAIT;
}

static void check(TkStore *store, int status) {
    g_clear_pointer(&store->wait, tk_stage_end);
    if (store->failure || status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return;
    const char *cause = sqlite3_errmsg(store->database);
    int system_error = sqlite3_system_errno(store->database);
    if (status == SQLITE_NOTADB)
        tk_fail_with(&store->failure, TK_ERROR_WRONG_FORMAT, "%s: not a testkin store (%s)",
                     store->path, cause);
    else if (status == SQLITE_CORRUPT || status == SQLITE_ERROR)
        tk_database_report_damage(store, cause);
    else if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && system_error)
        tk_fail(&store->failure, "%s: %s: %s", store->path, cause, g_strerror(system_error));
    else
        tk_fail(&store->failure, "%s: %s", store->path, cause);
}

void tk_database_report_damage(TkStore *store, const char *what) {
    if (!store->failure)
        tk_fail_with(&store->failure, TK_ERROR_DAMAGED,
                     "%s: the store is damaged (%s): restore it, or record a new one", store->path,
                     what);
}

static void execute(TkStore *store, const char *sql) {
    if (!store->failure)
        check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

static int bind_argument(sqlite3_stmt *statement, int position, char type, va_list *arguments) {
    if (type == 'i')
        return sqlite3_bind_int64(statement, position, va_arg(*arguments, gint64));
    if (type == 'd')
        return sqlite3_bind_double(statement, position, va_arg(*arguments, double));
    if (type == 's')
        return sqlite3_bind_text(statement, position, va_arg(*arguments, char *), -1,
                                 SQLITE_STATIC);
    GBytes *bytes = va_arg(*arguments, GBytes *);
    gsize size = 0;
    gconstpointer data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    return sqlite3_bind_blob64(statement, position, data, size, SQLITE_STATIC);
}

static sqlite3_stmt *prepare(TkStore *store, const char *sql, const char *types,
                             va_list *arguments) {
    if (store->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement) {
        check(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
        g_hash_table_insert(store->statements, (char *)sql, statement);
    }
    sqlite3_reset(statement);
    for (int index = 0; types[index] && !store->failure; index++)
        check(store, bind_argument(statement, index + 1, types[index], arguments));
    return statement;
}

sqlite3_stmt *tk_database_query(TkStore *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = prepare(store, sql, types, &arguments);
    va_end(arguments);
    return statement;
}

gboolean tk_database_next_row(TkStore *store, sqlite3_stmt *statement) {
    if (store->heeds_interrupts && tk_interrupt_signal() && !store->failure)
        tk_fail_interrupted(&store->failure);
    if (store->failure)
        return FALSE;
    int status = sqlite3_step(statement);
    check(store, status);
    return status == SQLITE_ROW;
}

gint64 tk_database_run(TkStore *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = prepare(store, sql, types, &arguments);
    va_end(arguments);
    gint64 result = -1;
    while (tk_database_next_row(store, statement))
        result = sqlite3_column_int64(statement, 0);
    return result;
}

GStrv tk_column_strings(sqlite3_stmt *statement, int column) {
    const char *data = sqlite3_column_blob(statement, column);
    return tk_blob_to_strings(data, sqlite3_column_bytes(statement, column));
}

TkLaunch tk_column_launch(sqlite3_stmt *statement, int column) {
    return (TkLaunch){.runner = g_strdup(tk_column_text(statement, column)),
                      .selector = g_strdup(tk_column_text(statement, column + 1)),
                      .command = tk_column_strings(statement, column + 2),
                      .folder = g_strdup(tk_column_text(statement, column + 3)),
                      .environment = tk_column_strings(statement, column + 4),
                      .listed_by = tk_column_strings(statement, column + 5)};
}

/* The default rollback journal keeps the store in one file, which can be copied and read from a
 * read-only place. Readers ask for write access only to roll back after a killed writer. */
static void connect_to_file(TkStore *store, int extra_flags) {
    /* SQLite gives names such as ":memory:" and "file:x" a meaning of their own. */
    g_autofree char *path =
        g_strconcat(g_path_is_absolute(store->path) ? "" : "./", store->path, NULL);
    check(store,
          sqlite3_open_v2(path, &store->database, SQLITE_OPEN_READWRITE | extra_flags, NULL));
    sqlite3_exec(store->database, "PRAGMA secure_delete = ON", NULL, NULL, NULL);
    sqlite3_busy_handler(store->database, wait_for_lock, store);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
}

static void disconnect(TkStore *store) {
    g_hash_table_remove_all(store->statements);
    g_clear_pointer(&store->wait, tk_stage_end);
    sqlite3_close(g_steal_pointer(&store->database));
    store->is_copy = FALSE;
}

static gint64 latest_format(const TkStore *store) {
    return g_strv_length((char **)store->migrations);
}

/* Within a transaction. 0 for a file without tables, and after a failure. */
static gint64 read_format(TkStore *store) {
    gint64 application = tk_database_run(store, "PRAGMA application_id", "");
    gint64 format = tk_database_run(store, "PRAGMA user_version", "");
    gint64 tables = tk_database_run(store, "SELECT count(*) FROM sqlite_schema", "");
    if (store->failure || (application == 0 && format == 0 && tables == 0))
        return 0;
    if (application != TK_STORE_APPLICATION_ID || format < 1)
        tk_fail_with(&store->failure, TK_ERROR_WRONG_FORMAT,
                     "%s: not a testkin store (it is another SQLite database)", store->path);
    else if (format > latest_format(store))
        tk_fail_with(&store->failure, TK_ERROR_TOO_NEW,
                     "%s: the store has format version %" G_GINT64_FORMAT
                     ", from a newer testkin; this one reads up to %" G_GINT64_FORMAT
                     ": upgrade testkin",
                     store->path, format, latest_format(store));
    return store->failure ? 0 : format;
}

static void migrate(TkStore *store, gint64 format) {
    TK_STAGE("bringing the store up to date");
    for (; store->migrations[format]; format++)
        execute(store, store->migrations[format]);
    g_autofree char *stamp =
        g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %" G_GINT64_FORMAT,
                        TK_STORE_APPLICATION_ID, format);
    execute(store, stamp);
}

/* SQLite keeps a database without a name in a temporary file, which goes when it is closed. */
static void switch_to_copy(TkStore *store) {
    TK_STAGE("copying the store, which has an older format");
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    sqlite3_db_config(copy, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->database, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    disconnect(store);
    store->database = copy;
    store->is_copy = TRUE;
    check(store, sqlite3_errcode(copy));
    execute(store, "BEGIN");
}

gboolean tk_database_begin(TkStore *store, TkTransaction transaction) {
    gboolean writes = transaction == TK_TRANSACTION_WRITE;
    if (!store->database && !writes)
        return FALSE;
    if (store->is_copy && writes)
        disconnect(store);
    if (!store->database)
        connect_to_file(store, SQLITE_OPEN_CREATE);
    execute(store, writes ? "BEGIN IMMEDIATE" : "BEGIN");
    /* To die now would leave half of the store in its journal. A command that catches interrupts
     * itself is saving its work. */
    store->heeds_interrupts = writes && tk_interrupt_catch();

    gint64 format = read_format(store);
    if (store->failure || (format == 0 && !writes))
        return FALSE;
    if (format < latest_format(store)) {
        if (!writes)
            switch_to_copy(store);
        migrate(store, format);
    }
    return store->failure == NULL;
}

static void reset_statement(gpointer sql, gpointer statement, gpointer unused) {
    (void)sql;
    (void)unused;
    sqlite3_reset(statement);
}

void tk_database_forget_writer(TkStore *store) {
    g_array_set_size(store->site_ids, 0);
    g_hash_table_remove_all(store->saved);
    g_hash_table_remove_all(store->mutant_ids);
    store->outside_saved = 0;
    store->mutants_saved = 0;
    store->sources_seen = 0;
}

static void stop_heeding_interrupts(TkStore *store) {
    if (!store->heeds_interrupts)
        return;
    store->heeds_interrupts = FALSE;
    tk_interrupt_release();
    if (tk_interrupt_signal() && !store->failure)
        tk_fail_interrupted(&store->failure);
}

gboolean tk_database_end(TkStore *store, GError **error) {
    g_hash_table_foreach(store->statements, reset_statement, NULL);
    if (store->database)
        execute(store, "COMMIT");
    if (store->failure) {
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
        tk_database_forget_writer(store);
    }
    stop_heeding_interrupts(store);
    return !store->failure || tk_fail_from(error, &store->failure);
}

gboolean tk_database_compact(TkStore *store, GError **error) {
    TK_STAGE("compacting the store");
    store->heeds_interrupts = tk_interrupt_catch();
    execute(store, "VACUUM");
    stop_heeding_interrupts(store);
    return !store->failure || tk_fail_from(error, &store->failure);
}

static void finalize_statement(gpointer statement) {
    sqlite3_finalize(statement);
}

/* Finds out now, rather than after the first test has run. */
static gboolean check_access(const char *path, TkStoreMode mode, gboolean exists, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return tk_fail(error, "%s: a folder, not a testkin store", path);
    if (mode == TK_STORE_READ && !exists)
        return tk_fail(error,
                       "%s: no such store: run \"testkin record\" or \"testkin import\" "
                       "first, or name the store with --db",
                       path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (mode == TK_STORE_WRITE &&
        (access(folder, W_OK) != 0 || (exists && access(path, W_OK) != 0)))
        return tk_fail(error, "%s: cannot write the store: %s", path, g_strerror(errno));
    return TRUE;
}

TkStore *tk_database_open(const char *path, TkStoreMode mode, const char *const *migrations,
                          GError **error) {
    gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!check_access(path, mode, exists, error))
        return NULL;
    g_autoptr(TkStore) store = g_new0(TkStore, 1);
    store->path = g_strdup(path);
    store->migrations = migrations;
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    store->site_ids = g_array_new(FALSE, TRUE, sizeof(guint32));
    store->saved = g_hash_table_new(NULL, NULL);
    store->mutant_ids = g_hash_table_new(NULL, NULL);
    if (exists) {
        connect_to_file(store, 0);
        execute(store, "BEGIN");
        read_format(store);
    }
    return tk_database_end(store, error) ? g_steal_pointer(&store) : NULL;
}

TkStore *tk_store_open(const char *path, TkStoreMode mode, GError **error) {
    return tk_database_open(path, mode, tk_store_migrations, error);
}

void tk_store_close(TkStore *store) {
    disconnect(store);
    g_hash_table_unref(store->statements);
    g_array_unref(store->site_ids);
    g_hash_table_unref(store->saved);
    g_hash_table_unref(store->mutant_ids);
    g_free(store->path);
    g_free(store);
}
