#include "cli/prolog_options.h"

#include "util/support.h"

enum {
    DEFAULT_TIMEOUT = 60,
    LONGEST_TIMEOUT = 10000000,
};

typedef struct {
    const TkPrologTask *task;
    TkTable *table;
    guint64 row_count;
} Printer;

void tk_prolog_flags_clear(TkPrologFlags *flags) {
    g_strfreev(flags->rules);
    g_free(flags->timeout);
}

GOptionEntry tk_rules_option(TkPrologFlags *flags) {
    return (GOptionEntry){"rules", .arg = G_OPTION_ARG_FILENAME_ARRAY, &flags->rules,
                          "Load this Prolog file, which can run any code (repeatable)", "FILE"};
}

GOptionEntry tk_prolog_timeout_option(TkPrologFlags *flags) {
    return (GOptionEntry){"timeout", .arg = G_OPTION_ARG_FILENAME, &flags->timeout,
                          "Stop Prolog after this long (default 60; 0 for never)", "SECONDS"};
}

static void start_table(Printer *printer, const TkPrologTerm *names) {
    g_autoptr(GString) columns = g_string_new(NULL);
    for (const TkPrologTerm *name = tk_term_first_part(names); name < tk_term_next(names); name++)
        g_string_append_printf(columns, "%s%s", columns->len > 0 ? " " : "", name->text);
    printer->table = tk_table_new(printer->task->format,
                                  printer->task->columns ? printer->task->columns : columns->str);
}

static void add_answer(const TkPrologTerm *answer, gpointer data) {
    Printer *printer = data;
    if (!printer->table) {
        start_table(printer, answer);
        return;
    }
    for (const TkPrologTerm *cell = tk_term_first_part(answer); cell < tk_term_next(answer);
         cell++) {
        if (cell->kind != TK_TERM_NUMBER)
            tk_table_add_text(printer->table, cell->text);
        else if (printer->task->columns)
            tk_table_add_real(printer->table, g_ascii_strtod(cell->text, NULL), 3);
        else
            tk_table_add_digits(printer->table, cell->text);
    }
    printer->row_count++;
}

gboolean tk_prolog_print(const TkPrologFlags *flags, const TkSuite *suite, const TkPrologTask *task,
                         guint64 *row_count, GError **error) {
    TkPrologRequest request = {NULL, suite, flags->rules, DEFAULT_TIMEOUT, task->task};
    if (flags->timeout && !tk_options_number("--timeout", flags->timeout, "s", LONGEST_TIMEOUT,
                                             "a number of seconds", &request.timeout, error))
        return FALSE;
    g_autofree char *script = tk_support_file("session.pl", error);
    request.script = script;
    request.echo = stderr;
    Printer printer = {task};
    gboolean is_done = script && tk_prolog_run(&request, add_answer, &printer, error);
    g_autoptr(TkTable) table = printer.table;
    if (is_done && table)
        tk_table_print(table);
    *row_count = printer.row_count;
    return is_done;
}
