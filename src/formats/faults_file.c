#include "formats/faults_file.h"

#include "formats/escape.h"
#include "formats/lines.h"
#include "formats/pit.h"
#include "formats/rows.h"
#include "formats/stryker.h"
#include "util/error.h"
#include "util/patterns.h"

#include <string.h>

typedef struct {
    const TkSuite *suite;
    TkSites *fault_numbers;
    GPtrArray *items; /* for each test */
    guint unknown_lines;
    char *first_unknown;
} Reader;

static gboolean read_line(Reader *reader, const TkLines *lines, char *line, GError **error) {
    char *fields[3] = {NULL};
    guint count = tk_row_split(line, fields, G_N_ELEMENTS(fields));
    tk_row_unquote(fields, count);
    if (count < 2 || !*fields[0] || !*fields[1] || (count > 2 && *fields[2]))
        return tk_lines_fail(lines, error,
                             "a line must be TEST<TAB>FAULT, with one tab" TK_HINT_FOR_TITLES);

    guint test = 0;
    if (tk_find_escaped_test(reader->suite, fields[0], &test)) {
        tk_items_add(reader->items->pdata[test], tk_sites_intern(reader->fault_numbers, fields[1]),
                     1);
    } else if (!tk_row_is_header(fields, count) && reader->unknown_lines++ == 0) {
        g_autofree char *cause = g_strdup_printf("the store has no test \"%s\"", fields[0]);
        reader->first_unknown = tk_lines_locate(lines, cause);
    }
    return TRUE;
}

/* Returns the number of faults; 0 with `error` set. */
static guint read_table(TkLines *lines, char *line, const TkSuite *suite, GPtrArray *items,
                        GPtrArray *warnings, GError **error) {
    g_autoptr(TkSites) fault_numbers = tk_sites_new();
    Reader reader = {suite, fault_numbers, items, 0, NULL};
    while (line && read_line(&reader, lines, line, error))
        line = tk_lines_next(lines, error);
    g_autofree char *first_unknown = reader.first_unknown;
    if (*error)
        return 0;
    if (first_unknown && tk_sites_count(fault_numbers) == 0)
        tk_fail(error, "%s, nor any other that the file names", first_unknown);
    else if (first_unknown)
        g_ptr_array_add(warnings, g_strdup_printf("%s; lines left out for that reason: %u",
                                                  first_unknown, reader.unknown_lines));
    return tk_sites_count(fault_numbers);
}

static gboolean starts_xml(const char *line) {
    line += strspn(line, " \t");
    return g_str_has_prefix(line, "<?xml") || g_str_has_prefix(line, "<mutations");
}

/* A test's name may start with a brace too, but a tab follows it. */
static gboolean starts_json(const char *line) {
    return tk_matches("^\\s*\\{\\s*(\"[^\\t]*)?$", line, G_REGEX_RAW);
}

TkFaults *tk_faults_file_read(const char *path, const TkSuite *suite, GPtrArray *warnings,
                              GError **error) {
    g_autoptr(TkLines) lines = tk_lines_open(path, error);
    char *line = lines ? tk_lines_next(lines, error) : NULL;
    if (!line) {
        if (!*error)
            tk_fail(error, "%s: the file holds no faults", path);
        return NULL;
    }
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint test = 0; test < tk_suite_size(suite); test++)
        g_ptr_array_add(items, tk_items_new());
    guint count = (starts_xml(line)    ? tk_pit_read
                   : starts_json(line) ? tk_stryker_read
                                       : read_table)(lines, line, suite, items, warnings, error);
    if (count == 0)
        return NULL;

    TkFaults *faults = g_new(TkFaults, 1);
    faults->count = count;
    faults->revealed = g_ptr_array_new_with_free_func((GDestroyNotify)tk_feature_set_free);
    for (guint test = 0; test < items->len; test++)
        g_ptr_array_add(faults->revealed, tk_feature_set_new(items->pdata[test]));
    return faults;
}
