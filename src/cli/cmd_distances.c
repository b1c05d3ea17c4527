#include "cli/engine.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/progress.h"
#include "measure/relation.h"
#include "measure/search/pairs.h"
#include "measure/search/team.h"
#include "util/memory.h"

#include <stdio.h>

typedef struct {
    const TkDistance *distance;
    const TkRelations *relations;
    TkTable *table;
} Listing;

static gboolean add_pairs(const TkNearPairs *pairs, gpointer data) {
    const Listing *listing = data;
    const TkSuite *suite = listing->distance->suite;
    g_autofree const char **relations =
        tk_relations_row(listing->relations, pairs->test, pairs->others);
    g_autofree char *name =
        tk_table_make_cell(listing->table, tk_suite_test(suite, pairs->test)->name);
    const double *distances = pairs->distances;
    for (guint index = 0; index < pairs->others.count; index++) {
        tk_table_add_cell(listing->table, name);
        tk_table_add_text(listing->table, tk_suite_test(suite, pairs->others.tests[index])->name);
        tk_table_add_real(listing->table, *distances++, 3);
        tk_table_add_text(listing->table, relations[index]);
        for (guint term = 0; term < listing->distance->terms->len; term++)
            tk_table_add_real(listing->table, *distances++, 3);
    }
    return !ferror(stdout);
}

static gboolean pass_over(G_GNUC_UNUSED const TkNearPairs *pairs, G_GNUC_UNUSED gpointer data) {
    return TRUE;
}

static void print_pairs(const TkDistance *distance, double most, TkTableFormat format) {
    if (!tk_format_is_for_people(format))
        tk_progress_yield_to_output();
    g_autoptr(GArray) tests = tk_tests_all(tk_suite_size(distance->suite));
    if (tk_team()->rank > 0) {
        tk_pairs_within(distance, tk_tests_of(tests), most, pass_over, NULL);
        return;
    }
    g_autoptr(GString) columns = g_string_new("test1 test2 distance relation");
    for (guint term = 0; term < distance->terms->len; term++)
        g_string_append_printf(columns, " %s",
                               g_array_index(distance->terms, TkTerm, term).metric->name);
    g_autoptr(TkTable) table = tk_table_new(format, columns->str);
    g_autoptr(TkRelations) relations = tk_relations_new(distance);
    tk_pairs_within(distance, tk_tests_of(tests), most, add_pairs,
                    &(Listing){distance, relations, table});
    tk_table_print(table);
}

/* To align its columns, a table for people waits for its last row. */
static gboolean check_room(const TkSuite *suite, double most, TkTableFormat format,
                           GError **error) {
    const double least_bytes_of_row = 200;
    double count = tk_suite_size(suite);
    return most < 1 || !tk_format_is_for_people(format) ||
           tk_memory_check(count * (count - 1) / 2 * least_bytes_of_row, "a table of all pairs",
                           "give --max-distance, or --format tsv, which is written as it comes",
                           error);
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
        suite && check_room(suite, most, options.format, error) &&
                tk_engine_join_ranks(&options, suite, error)
            ? tk_method_flags_distance(&flags, &options.settings.methods[TK_METHOD_CLUSTER], suite,
                                       error)
            : NULL;
    if (!distance)
        return TK_EXIT_BAD_INPUT;
    tk_method_flags_tell(&flags, &options, TK_METHOD_CLUSTER);
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    print_pairs(distance, most, options.format);
    return TK_EXIT_DONE;
}
