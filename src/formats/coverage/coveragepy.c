/* coverage.py's SQLite file. Its contexts are the tests, its lines blocks, and its arcs arcs. */
#include "formats/coverage/readers.h"
#include "formats/input.h"
#include "util/error.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCHEMA_VERSION = 7
};

/* CROSS JOIN keeps to the table's own order, so that nothing has to be sorted. */
#define ROWS_OF(table, columns)                                                                    \
    "SELECT file_id, path, context_id, context, " columns " FROM " table                           \
    " CROSS JOIN file ON file.id = file_id CROSS JOIN context ON context.id = context_id"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef void RowReader(TkCoverage *coverage, TkCoveredFile *file, sqlite3_stmt *row);

static const char *text_of(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

/* pytest-cov's are NODE_ID|PHASE. A fixture may serve later tests than the one that set it up. */
static void enter_context(TkCoverage *coverage, const char *context) {
    static const char *const phases[] = {"|run", "|setup", "|teardown", NULL};
    const char *bar = strrchr(context, '|');
    gboolean has_phase = bar && g_strv_contains(phases, bar);
    g_autofree char *name = has_phase ? g_strndup(context, bar - context) : g_strdup(context);
    if (*name)
        tk_coverage_enter_test(coverage, name);
    else
        tk_coverage_leave_tests(coverage);
    coverage->is_shared |= has_phase && !g_str_equal(bar, phases[0]);
}

static void read_lines(TkCoverage *coverage, TkCoveredFile *file, sqlite3_stmt *row) {
    const guint8 *bits = sqlite3_column_blob(row, 4);
    guint end = 8 * MIN(sqlite3_column_bytes(row, 4), TK_LAST_LINE / 8);
    for (guint line = 0; line < end; line++) {
        if (bits[line / 8] >> line % 8 & 1)
            tk_coverage_add_block(coverage, file, tk_line_spot(line), 1);
    }
}

/* A negative number enters or leaves the code that starts on that line. */
static TkSpot spot_of(const TkCoveredFile *file, int line, int other, TkSitePart part) {
    return line > 0 ? tk_line_spot(line)
                    : (TkSpot){part, other, .detail = tk_covered_relative_line(file, other, -line)};
}

static void read_arc(TkCoverage *coverage, TkCoveredFile *file, sqlite3_stmt *row) {
    int from = CLAMP(sqlite3_column_int(row, 4), -TK_LAST_LINE, TK_LAST_LINE);
    int to = CLAMP(sqlite3_column_int(row, 5), -TK_LAST_LINE, TK_LAST_LINE);
    if (from <= 0 && to <= 0)
        return;
    tk_coverage_add_block(coverage, file, tk_line_spot(MAX(from, 0)), 1);
    tk_coverage_add_block(coverage, file, tk_line_spot(MAX(to, 0)), 1);
    tk_coverage_add_arc(coverage, file, spot_of(file, from, to, TK_PART_ENTRY),
                        spot_of(file, to, from, TK_PART_RETURN), 1);
}

static gboolean read_table(TkCoverage *coverage, sqlite3 *database, const char *query,
                           RowReader *read) {
    g_autoptr(sqlite3_stmt) row = NULL;
    int status = sqlite3_prepare_v2(database, query, -1, &row, NULL);
    TkCoveredFile *file = NULL;
    gint64 file_id = 0;
    gint64 context_id = 0;
    while (row && (status = sqlite3_step(row)) == SQLITE_ROW) {
        if (!file || context_id != sqlite3_column_int64(row, 2))
            enter_context(coverage, text_of(row, 3));
        if (!file || file_id != sqlite3_column_int64(row, 0))
            file = tk_covered_file(coverage->files, text_of(row, 1), NULL);
        file_id = sqlite3_column_int64(row, 0);
        context_id = sqlite3_column_int64(row, 2);
        read(coverage, file, row);
    }
    return status == SQLITE_DONE;
}

/* -1 if the query gives none. */
static int ask_number(sqlite3 *database, const char *query) {
    g_autoptr(sqlite3_stmt) row = NULL;
    sqlite3_prepare_v2(database, query, -1, &row, NULL);
    return sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int(row, 0) : -1;
}

static gboolean read_database(TkCoverage *coverage, sqlite3 *database, const char *path,
                              GError **error) {
    int version = ask_number(database, "SELECT version FROM coverage_schema");
    if (version < 0)
        return tk_fail(error,
                       "%s: not a data file of coverage.py 5 or later, which is called .coverage; "
                       "its JSON and XML reports are not read",
                       path);
    if (version != SCHEMA_VERSION)
        return tk_fail(error, "%s: its schema has version %d, and this testkin reads %d", path,
                       version, SCHEMA_VERSION);
    if (ask_number(database, "SELECT 1 FROM line_bits") > 0)
        coverage->caveat = "the data has lines but no branches, so tests that differ only in a "
                           "branch look alike: measure with --cov-branch";
    return (read_table(coverage, database, ROWS_OF("line_bits", "numbits"), read_lines) &&
            read_table(coverage, database, ROWS_OF("arc", "fromno, tono"), read_arc)) ||
           tk_fail(error, "%s: the file is damaged (%s)", path, sqlite3_errmsg(database));
}

gboolean tk_coveragepy_read(TkCoverage *coverage, const char *path, GError **error) {
    coverage->lacks_counts = TRUE;
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    g_autofree char *copy = folder ? tk_input_copy(path, "SQLite format 3", folder, error) : NULL;
    if (!copy)
        return FALSE;
    g_autoptr(sqlite3) database = NULL;
    sqlite3_open_v2(copy, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return read_database(coverage, database, path, error);
}
