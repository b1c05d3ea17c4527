#include "cli/table.h"

#include "cli/terminal.h"
#include "formats/escape.h"
#include "formats/json_file.h"
#include "util/strings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    DATA_DECIMALS = 6,
    OUTPUT_CHUNK_SIZE = 1 << 16,
    REMEMBERED_BITS = 10,
    HANG = 2,
    WIDEST_COLUMN = 120, /* in a pipe a wider cell sticks out, rather than pad every row */
};

/* Scores repeat, and printing a number costs more than finding it. */
typedef struct {
    double number;
    int decimals;
    char *digits; /* NULL while it is unused */
} Real;

struct TkTable {
    TkTableFormat format;
    GStrv columns;
    guint column_count;
    gboolean *is_numeric; /* for each column */
    guint column;         /* of the next cell */
    gboolean has_rows;
    GPtrArray *cells; /* of text, which waits for its last row */
    gsize output_size;
    char output[OUTPUT_CHUNK_SIZE]; /* of the other formats, not yet written */
    Real reals[1 << REMEMBERED_BITS];
};

TkTable *tk_table_new(TkTableFormat format, const char *columns) {
    TkTable *table = g_new0(TkTable, 1);
    table->format = format;
    table->columns = g_strsplit(columns, " ", -1);
    table->column_count = g_strv_length(table->columns);
    table->is_numeric = g_new0(gboolean, table->column_count);
    table->cells = tk_strings_new();
    return table;
}

void tk_table_free(TkTable *table) {
    g_strfreev(table->columns);
    g_free(table->is_numeric);
    g_ptr_array_unref(table->cells);
    for (gsize index = 0; index < G_N_ELEMENTS(table->reals); index++)
        g_free(table->reals[index].digits);
    g_free(table);
}

static void write_output(TkTable *table) {
    fwrite(table->output, 1, table->output_size, stdout);
    table->output_size = 0;
}

/* A call into stdio for each piece would take most of the time of a long listing. */
static inline void put(TkTable *table, const char *text) {
    gsize length = strlen(text);
    if (length > OUTPUT_CHUNK_SIZE - table->output_size) {
        write_output(table);
        fputs(text, stdout);
        return;
    }
    memcpy(table->output + table->output_size, text, length);
    table->output_size += length;
}

static void start_data(TkTable *table) {
    g_autofree char *header = g_strjoinv("\t", table->columns);
    put(table, table->format == TK_FORMAT_JSON ? "[" : header);
}

/* Each row starts by ending the line before it. */
static void add_data_cell(TkTable *table, const char *cell) {
    if (!table->has_rows)
        start_data(table);
    if (table->format == TK_FORMAT_JSON) {
        put(table, table->column > 0 ? ", \"" : table->has_rows ? "},\n  {\"" : "\n  {\"");
        put(table, table->columns[table->column]);
        put(table, "\": ");
    } else if (table->column > 0) {
        put(table, "\t");
    } else {
        put(table, "\n");
    }
    put(table, cell);
}

void tk_table_add_cell(TkTable *table, const char *cell) {
    if (tk_format_is_for_people(table->format))
        g_ptr_array_add(table->cells, g_strdup(cell));
    else
        add_data_cell(table, cell);
    table->has_rows = TRUE;
    if (++table->column == table->column_count)
        table->column = 0;
}

char *tk_table_make_cell(const TkTable *table, const char *text) {
    if (table->format == TK_FORMAT_JSON)
        return text ? tk_json_quote(text) : g_strdup("null");
    if (table->format == TK_FORMAT_TSV)
        return tk_escape_data_cell(text ? text : "");
    return (table->format == TK_FORMAT_MARKDOWN ? tk_escape_markdown_cell
                                                : tk_escape_cell)(text ? text : "");
}

void tk_table_add_text(TkTable *table, const char *text) {
    g_autofree char *cell = tk_table_make_cell(table, text);
    tk_table_add_cell(table, cell);
}

void tk_table_add_digits(TkTable *table, const char *digits) {
    table->is_numeric[table->column] = TRUE;
    tk_table_add_cell(table, digits);
}

void tk_table_add_integer(TkTable *table, guint64 number) {
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, number);
    tk_table_add_digits(table, digits);
}

void tk_table_add_real(TkTable *table, double number, int text_decimals) {
    if (!isfinite(number)) {
        tk_table_add_text(table, NULL);
        return;
    }
    int decimals = tk_format_is_for_people(table->format) ? text_decimals : DATA_DECIMALS;
    guint64 bits = 0;
    memcpy(&bits, &number, sizeof bits);
    Real *real =
        &table->reals[bits * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> (64 - REMEMBERED_BITS)];
    if (!real->digits || real->number != number || real->decimals != decimals) {
        g_free(real->digits);
        *real = (Real){number, decimals, g_strdup_printf("%.*f", decimals, number)};
    }
    tk_table_add_digits(table, real->digits);
}

static guint row_count(const TkTable *table) {
    return table->cells->len / table->column_count;
}

/* Row 0 is the header. */
static const char *cell_at(const TkTable *table, guint row, guint column) {
    return row == 0 ? table->columns[column]
                    : table->cells->pdata[(row - 1) * table->column_count + column];
}

/* It is 0 for a column that a terminal leaves out, since it is empty. */
static guint column_width(const TkTable *table, guint column, gboolean is_terminal) {
    guint widest = 0;
    for (guint row = 1; row <= row_count(table); row++) {
        guint width = tk_text_width(cell_at(table, row, column));
        widest = MAX(widest, is_terminal || width <= WIDEST_COLUMN ? width : 0);
    }
    return widest > 0 || !is_terminal ? MAX(widest, strlen(table->columns[column])) : 0;
}

static void print_columns(const TkTable *table, const guint *widths) {
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint row = 0; row <= row_count(table); row++) {
        g_string_truncate(line, 0);
        for (guint column = 0; column < table->column_count; column++) {
            const char *cell = cell_at(table, row, column);
            int padding = MAX((int)widths[column] - (int)tk_text_width(cell), 0);
            int before = table->is_numeric[column] ? padding : 0;
            if (widths[column] > 0)
                g_string_append_printf(line, "%*s%s%*s  ", before, "", cell, padding - before, "");
        }
        puts(g_strchomp(line->str));
    }
}

/* The first cell heads the others, which have their columns' names and fill the lines. */
static void print_record(const TkTable *table, guint row) {
    gboolean is_titled = *cell_at(table, row, 0) && !table->is_numeric[0];
    g_autoptr(GPtrArray) fields = tk_strings_new();
    for (guint column = is_titled; column < table->column_count; column++) {
        if (*cell_at(table, row, column))
            tk_strings_add(fields, "%s: %s", table->columns[column], cell_at(table, row, column));
    }
    g_ptr_array_add(fields, NULL);
    if (is_titled)
        tk_terminal_wrap(stdout, cell_at(table, row, 0), 2 * HANG);
    tk_terminal_fill((const char **)fields->pdata, is_titled ? HANG : 0, is_titled ? 0 : HANG);
}

static void print_text(const TkTable *table) {
    guint room = tk_terminal_width(stdout);
    g_autofree guint *widths = g_new(guint, table->column_count);
    guint total = 0;
    for (guint column = 0; column < table->column_count; column++) {
        widths[column] = column_width(table, column, room != TK_ANY_WIDTH);
        total += widths[column] + (widths[column] > 0 && total > 0 ? 2 : 0);
    }
    if (total <= room)
        print_columns(table, widths);
    for (guint row = 1; total > room && row <= row_count(table); row++)
        print_record(table, row);
}

static void print_markdown(const TkTable *table) {
    for (guint row = 0; row <= row_count(table); row++) {
        for (guint column = 0; column < table->column_count; column++)
            printf("| %s ", cell_at(table, row, column));
        puts("|");
        for (guint column = 0; row == 0 && column < table->column_count; column++)
            printf("|---%s%s", table->is_numeric[column] ? ":" : "",
                   column + 1 == table->column_count ? "|\n" : "");
    }
}

void tk_table_print(TkTable *table) {
    if (!tk_format_is_for_people(table->format)) {
        if (!table->has_rows)
            start_data(table);
        put(table, table->format == TK_FORMAT_TSV ? "\n" : table->has_rows ? "}\n]\n" : "]\n");
        write_output(table);
    } else if (row_count(table) > 0) {
        (table->format == TK_FORMAT_TEXT ? print_text : print_markdown)(table);
    }
}
