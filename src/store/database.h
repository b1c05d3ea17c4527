/* The inside of a TkStore: SQLite, with sticky errors.
 *
 * After a failure every call does nothing, and tk_database_end() rolls back and reports it. Code
 * between begin and end therefore reads as if nothing could fail. */
#pragma once

#include "store/store.h"
#include "util/stage.h"

#include <math.h>
#include <sqlite3.h>

struct TkStore {
    char *path;
    const char *const *migrations; /* see store/schema.h */
    sqlite3 *database;             /* NULL while there is no file */
    gboolean is_copy;              /* that is a private one, of a file in an older format */
    GHashTable *statements;        /* by the address of their text */
    GError *failure;
    TkStage *wait;             /* for a lock, within the call in hand */
    gboolean heeds_interrupts; /* in this transaction */
    GArray *site_ids;          /* the writer's site numbers -> 1 + their ids here, or 0 */
    GHashTable *saved;         /* the writer's functions, with their ids here, and its sources */
    GHashTable *mutant_ids;    /* the writer's TkMutant -> 1 + its id here */
    guint outside_saved;       /* how many of the writer's sites that ran outside tests */
    guint mutants_saved;
    guint sources_seen;
};

typedef enum {
    TK_TRANSACTION_READ,
    TK_TRANSACTION_WRITE,
} TkTransaction;

/* As tk_store_open(), for a testkin that has these migrations. */
TkStore *tk_database_open(const char *path, TkStoreMode mode, const char *const *migrations,
                          GError **error);

/* Returns FALSE on failure, and when reading a store that has no tables yet. A write migrates an
 * older store as a part of its own transaction. A read leaves the file alone, since that may be
 * read-only or shared with an older testkin, and sees a migrated copy from then until a write. */
gboolean tk_database_begin(TkStore *store, TkTransaction transaction);
gboolean tk_database_end(TkStore *store, GError **error);

/* Writes the file anew, without any trace of what was deleted. Outside a transaction. */
gboolean tk_database_compact(TkStore *store, GError **error);

/* Forgets what has been saved of the writer's sites. */
void tk_database_forget_writer(TkStore *store);

void tk_database_report_damage(TkStore *store, const char *what);

/* `sql` must be a string constant. Each letter of `types` takes one argument:
 * i gint64, d double (NAN is NULL), s string, b GBytes. */
sqlite3_stmt *tk_database_query(TkStore *store, const char *sql, const char *types, ...);
gboolean tk_database_next_row(TkStore *store, sqlite3_stmt *statement);
/* Runs a statement to its end. Returns the first column of its last row, or -1 if it has none. */
gint64 tk_database_run(TkStore *store, const char *sql, const char *types, ...);

static inline const char *tk_column_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}

static inline double tk_column_seconds(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(statement, column);
}

GStrv tk_column_strings(sqlite3_stmt *statement, int column);

#define TK_LAUNCH_COLUMNS "runner, selector, command, folder, environment, listed_by"
/* Reads those columns, starting at `column`. */
TkLaunch tk_column_launch(sqlite3_stmt *statement, int column);
