#include "cli/table.h"

#include "formats/escape.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

enum {
    DATA_DECIMALS = 6
};

struct TkTable {
    TkTableFormat format;
    GStrv columns;
    guint column_count;
    gboolean *is_numeric; /* for each column */
    GPtrArray *cells;     /* as they will be printed; only text waits for more than a row */
    gboolean has_started;
};

TkTable *tk_table_new(TkTableFormat format, const char *columns) {
    TkTable *table = g_new0(TkTable, 1);
    table->format = format;
    table->columns = g_strsplit(columns, " ", -1);
    table->column_count = g_strv_length(table->columns);
    table->is_numeric = g_new0(gboolean, table->column_count);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    return table;
}

void tk_table_free(TkTable *table) {
    g_strfreev(table->columns);
    g_free(table->is_numeric);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

static void start_data(TkTable *table) {
    if (table->has_started)
        return;
    table->has_started = TRUE;
    g_autofree char *header = g_strjoinv("\t", table->columns);
    printf("%s", table->format == TK_FORMAT_JSON ? "[" : header);
}

/* Each row starts by ending the line before it. */
static void print_data_row(TkTable *table) {
    gboolean is_json = table->format == TK_FORMAT_JSON;
    fputs(is_json && table->has_started ? "," : "", stdout);
    start_data(table);
    for (guint column = 0; column < table->column_count; column++) {
        if (is_json)
            printf("%s\"%s\": ", column > 0 ? ", " : "\n  {", table->columns[column]);
        else
            putchar(column > 0 ? '\t' : '\n');
        fputs(table->cells->pdata[column], stdout);
    }
    fputs(is_json ? "}" : "", stdout);
    g_ptr_array_set_size(table->cells, 0);
}

/* Takes `cell`. */
static void add_cell(TkTable *table, char *cell) {
    g_ptr_array_add(table->cells, cell);
    if (table->format != TK_FORMAT_TEXT && table->cells->len == table->column_count)
        print_data_row(table);
}

static char *as_json(const char *text) {
    g_autofree char *spelt = g_utf8_validate(text, -1, NULL) ? NULL : tk_escape_cell(text);
    json_t *string = json_string(spelt ? spelt : text);
    char *json = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    return json;
}

void tk_table_add_text(TkTable *table, const char *text) {
    if (table->format == TK_FORMAT_JSON)
        add_cell(table, text ? as_json(text) : g_strdup("null"));
    else
        add_cell(table, tk_escape_cell(text ? text : ""));
}

/* Takes `digits`. */
static void add_number(TkTable *table, char *digits) {
    table->is_numeric[table->cells->len % table->column_count] = TRUE;
    add_cell(table, digits);
}

void tk_table_add_integer(TkTable *table, guint64 number) {
    add_number(table, g_strdup_printf("%" G_GUINT64_FORMAT, number));
}

void tk_table_add_real(TkTable *table, double number, int text_decimals) {
    int decimals = table->format == TK_FORMAT_TEXT ? text_decimals : DATA_DECIMALS;
    if (isfinite(number))
        add_number(table, g_strdup_printf("%.*f", decimals, number));
    else
        tk_table_add_text(table, NULL);
}

static guint row_count(const TkTable *table) {
    return table->cells->len / table->column_count;
}

/* Row 0 is the header. */
static const char *cell_at(const TkTable *table, guint row, guint column) {
    return row == 0 ? table->columns[column]
                    : table->cells->pdata[(row - 1) * table->column_count + column];
}

static guint display_width(const char *text) {
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

static void print_text(const TkTable *table) {
    g_autofree guint *widths = g_new0(guint, table->column_count);
    for (guint row = 0; row <= row_count(table); row++) {
        for (guint column = 0; column < table->column_count; column++) {
            guint width = display_width(cell_at(table, row, column));
            widths[column] = MAX(widths[column], width);
        }
    }
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint row = 0; row <= row_count(table); row++) {
        g_string_truncate(line, 0);
        for (guint column = 0; column < table->column_count; column++) {
            const char *cell = cell_at(table, row, column);
            int padding = (int)(widths[column] - display_width(cell));
            int before = table->is_numeric[column] ? padding : 0;
            g_string_append_printf(line, "%*s%s%*s  ", before, "", cell, padding - before, "");
        }
        puts(g_strchomp(line->str));
    }
}

void tk_table_print(TkTable *table) {
    if (table->format != TK_FORMAT_TEXT) {
        const char *end_of_json = table->has_started ? "\n]" : "]";
        start_data(table);
        puts(table->format == TK_FORMAT_JSON ? end_of_json : "");
    } else if (row_count(table) > 0) {
        print_text(table);
    }
}
