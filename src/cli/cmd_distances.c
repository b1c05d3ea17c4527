#include "cli/messages.h"
#include "cli/method_options.h"
#include "measure/relation.h"

#include <stdio.h>

enum {
    BATCH_SIZE = 32
};

typedef struct {
    double *distances;
    const char **relations;
} Row;

static void add_pairs(TkTable *table, const TkDistance *distance, guint test, Row row,
                      double most) {
    gsize count = tk_suite_size(distance->suite);
    for (guint other = test + 1; other < count; other++) {
        if (row.distances[other] > most + TK_ROUNDING_SLACK)
            continue;
        tk_table_add_text(table, tk_suite_test(distance->suite, test)->name);
        tk_table_add_text(table, tk_suite_test(distance->suite, other)->name);
        tk_table_add_real(table, row.distances[other], 3);
        tk_table_add_text(table, row.relations[other]);
        for (guint term = 1; term <= distance->terms->len; term++)
            tk_table_add_real(table, row.distances[term * count + other], 3);
    }
}

static void print_pairs(const TkDistance *distance, double most, TkTableFormat format) {
    g_autoptr(GString) columns = g_string_new("test1 test2 distance relation");
    for (guint term = 0; term < distance->terms->len; term++)
        g_string_append_printf(columns, " %s",
                               g_array_index(distance->terms, TkTerm, term).metric->name);
    g_autoptr(TkTable) table = tk_table_new(format, columns->str);
    g_autoptr(TkRelations) relations = tk_relations_new(distance->suite);
    guint count = tk_suite_size(distance->suite);
    for (guint start = 0; start < count && !ferror(stdout); start += BATCH_SIZE) {
        Row rows[BATCH_SIZE] = {0};
        guint end = MIN(start + BATCH_SIZE, count);
#pragma omp parallel for schedule(dynamic)
        for (guint test = start; test < end; test++)
            rows[test - start] = (Row){tk_distance_rows(distance, test, test + 1),
                                       tk_relations_row(relations, test)};
        for (guint test = start; test < end; test++) {
            add_pairs(table, distance, test, rows[test - start], most);
            g_free(rows[test - start].distances);
            g_free(rows[test - start].relations);
        }
    }
    tk_table_print(table);
}

TkExit tk_command_distances(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkMethodFlags) flags = {0};
    g_autofree char *limit = NULL;
    const GOptionEntry entries[] = {tk_metric_option(&flags),
                                    {"max-distance", 0, 0, G_OPTION_ARG_FILENAME, &limit,
                                     "List only the pairs that are at most this far apart", "X"},
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    double most = 1;
    if (!tk_options_parse(command, &(TkSyntax){entries, 0, 0, .reads_calls = TRUE}, arguments,
                          &options, error) ||
        (limit && !tk_options_distance("--max-distance", limit, &most, error)))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkSuite) suite = tk_options_load(&options, TK_LOAD_FOR_METRICS, error);
    g_autoptr(TkDistance) distance =
        suite ? tk_method_flags_distance(&flags, &options.settings.methods[TK_METHOD_CLUSTER],
                                         suite, error)
              : NULL;
    if (!distance)
        return TK_EXIT_BAD_INPUT;
    tk_method_flags_tell(&flags, &options, TK_METHOD_CLUSTER);
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    print_pairs(distance, most, options.format);
    return TK_EXIT_DONE;
}
