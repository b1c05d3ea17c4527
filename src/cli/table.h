/* The one printer of results: text for people, TSV, a JSON array of objects, or Markdown. */
#pragma once

#include <glib.h>

typedef enum {
    TK_FORMAT_TEXT,
    TK_FORMAT_TSV,
    TK_FORMAT_JSON,
    TK_FORMAT_MARKDOWN,
} TkTableFormat;

static inline gboolean tk_format_is_for_people(TkTableFormat format) {
    return format == TK_FORMAT_TEXT || format == TK_FORMAT_MARKDOWN;
}

typedef struct TkTable TkTable;

/* `columns` are names split by spaces. Cells are then added in reading order. */
TkTable *tk_table_new(TkTableFormat format, const char *columns);
void tk_table_free(TkTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkTable, tk_table_free)

/* NULL and NAN stand for a missing value. */
void tk_table_add_text(TkTable *table, const char *text);
void tk_table_add_integer(TkTable *table, guint64 number);
/* Any number, as JSON would spell it. */
void tk_table_add_digits(TkTable *table, const char *digits);
/* `text_decimals` is for people; TSV and JSON have six. */
void tk_table_add_real(TkTable *table, double number, int text_decimals);

/* tk_table_add_text() in two steps, for text that comes very often. The caller frees the cell. */
char *tk_table_make_cell(const TkTable *table, const char *text);
void tk_table_add_cell(TkTable *table, const char *cell);

/* Ends the table. TSV and JSON have mostly been printed as they came; the others print nothing
 * without rows. */
void tk_table_print(TkTable *table);
