#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/pair_text.h"
#include "cli/verification.h"
#include "measure/containment.h"
#include "measure/difference.h"
#include "measure/facts/assertions.h"
#include "measure/relation.h"
#include "verify/kills.h"

enum {
    MOST_SECONDS = 60
};

static void add_summary_row(TkTable *table, const char *test, const char *kind, const char *value) {
    const char *cells[] = {test, kind, NULL, NULL, NULL, value};
    for (gsize index = 0; index < G_N_ELEMENTS(cells); index++)
        tk_table_add_text(table, cells[index]);
}

static void add_place_row(TkTable *table, const TkPairSide *side, const char *kind,
                          const TkFunction *function, TkPlace place, const char *detail) {
    tk_table_add_text(table, side->test->name);
    tk_table_add_text(table, kind);
    tk_table_add_text(table, function ? function->name : NULL);
    tk_table_add_text(table, place.file);
    if (place.line)
        tk_table_add_integer(table, place.line);
    else
        tk_table_add_text(table, NULL);
    tk_table_add_text(table, detail);
}

static void add_data_rows(TkTable *table, const TkPairSide *side) {
    g_autofree char *cost = g_strdup_printf("%.6f", side->excess.cost);
    add_summary_row(table, side->test->name, "relation", side->relation);
    add_summary_row(table, side->test->name, "cost", cost);
    for (guint index = 0; index < side->differences->len; index++) {
        const TkDifference *row = &g_array_index(side->differences, TkDifference, index);
        add_place_row(table, side, row->kind, row->function, row->place, row->detail);
    }
}

static void add_kills(TkTable *table, const TkSites *sites, const TkPairSide *side) {
    for (guint index = 0; index < side->kills->len; index++) {
        const TkMutant *mutant = side->kills->pdata[index];
        add_place_row(table, side, "mutant", tk_sites_get(sites, mutant->site)->function,
                      mutant->place, mutant->change);
    }
}

static void add_assertions(TkTable *table, const TkPairSide *side) {
    g_autoptr(GPtrArray) all = tk_assertions_of(side->test, NULL);
    g_autoptr(GPtrArray) own = tk_assertions_of(side->test, side->other);
    for (guint index = 0, next_own = 0; index < all->len; index++) {
        gboolean is_own = next_own < own->len && own->pdata[next_own] == all->pdata[index];
        next_own += is_own;
        add_summary_row(table, side->test->name, is_own ? "own-assertion" : "assertion",
                        all->pdata[index]);
    }
}

/* As rows of `table`, or else as text. */
static void print_metrics(const TkSuite *suite, const guint *numbers, const TkSettings *settings,
                          TkTable *table) {
    g_autoptr(TkDistance) distance = tk_distance_new(suite);
    for (guint index = 0; tk_metrics[index]; index++)
        tk_distance_add(distance, tk_metrics[index],
                        settings->methods[TK_METHOD_CLUSTER].weights[index]);
    g_autofree double *rows = g_new(double, 1 + distance->terms->len);
    tk_distance_tile(distance, (TkTests){numbers, 1}, (TkTests){numbers + 1, 1}, rows, rows + 1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (gsize row = 0; row <= distance->terms->len; row++) {
        const char *name =
            row == 0 ? "distance" : g_array_index(distance->terms, TkTerm, row - 1).metric->name;
        g_autofree char *kind = g_strconcat(row == 0 ? "" : "distance:", name, NULL);
        g_autofree char *digits = g_strdup_printf("%.6f", rows[row]);
        if (table)
            add_summary_row(table, NULL, kind, digits);
        g_string_append_printf(line, "%s%s %.3f", row > 0 ? "; " : "", name, rows[row]);
    }
    if (!table)
        tk_say_hanging("%s", line->str);
    if (!table && distance->left_out->len > 0)
        tk_say_hanging("No data for: %s", distance->left_out->str);
}

static void print_table(const TkSuite *suite, const guint *numbers, const TkPairSide *sides,
                        const TkOptions *options) {
    g_autoptr(TkTable) table = tk_table_new(options->format, "test kind function file line detail");
    add_data_rows(table, &sides[0]);
    add_data_rows(table, &sides[1]);
    add_kills(table, suite->sites, &sides[0]);
    add_kills(table, suite->sites, &sides[1]);
    add_assertions(table, &sides[0]);
    add_assertions(table, &sides[1]);
    print_metrics(suite, numbers, &options->settings, table);
    tk_table_print(table);
}

static void tell_caveats(const TkSuite *suite, const TkTest *const *tests) {
    tk_notice_changed_functions(suite, tests, 2);
    for (guint side = 0; side < 2; side++) {
        const char *reason = tests[side]->partial_reason;
        if (tk_test_has_tag(tests[side], TK_TAG_PARTIAL))
            tk_notice("the profile of %s is partial%s%s", tests[side]->name, reason ? ": " : "",
                      reason ? reason : "");
        else if (tk_profile_is_empty(&tests[side]->profile))
            tk_notice("the profile of %s is empty", tests[side]->name);
        else if (tk_test_problem(tests[side]))
            tk_notice("%s cannot be run on mutants: %s", tests[side]->name,
                      tk_test_problem(tests[side]));
        else if (tests[side]->recipe && !tk_test_is_whole(tests[side]))
            tk_notice("%s has not been run on all its mutants: \"testkin verify --all\" does that",
                      tests[side]->name);
    }
}

static void compare(const TkVerification *verification, const guint *numbers,
                    const TkOptions *options, gboolean shows_all) {
    TkVerifier *verifier = verification->verifier;
    const TkSuite *suite = tk_verifier_suite(verifier);
    const TkTest *tests[] = {tk_suite_test(suite, numbers[0]), tk_suite_test(suite, numbers[1])};
    g_autoptr(TkElements) elements =
        tk_containment_elements(suite, options->settings.methods[TK_METHOD_CONTAINMENT].weights);
    g_autoptr(GArray) only_first =
        tk_difference(suite->sites, &tests[0]->profile, &tests[1]->profile);
    g_autoptr(GArray) only_second =
        tk_difference(suite->sites, &tests[1]->profile, &tests[0]->profile);
    g_autoptr(TkDistance) no_distance = tk_distance_new(suite);
    g_autoptr(TkRelations) relations = tk_relations_new(no_distance);
    g_autofree const char **from_first =
        tk_relations_row(relations, numbers[0], (TkTests){numbers + 1, 1});
    g_autofree const char **from_second =
        tk_relations_row(relations, numbers[1], (TkTests){numbers, 1});
    g_autoptr(GPtrArray) first_kills = tk_kills_alone(verifier, numbers[0], numbers[1]);
    g_autoptr(GPtrArray) second_kills = tk_kills_alone(verifier, numbers[1], numbers[0]);
    TkPairSide sides[] = {
        {numbers[0], tests[0], tests[1], tk_containment_excess(elements, numbers[0], numbers[1]),
         only_first, *from_first, first_kills},
        {numbers[1], tests[1], tests[0], tk_containment_excess(elements, numbers[1], numbers[0]),
         only_second, *from_second, second_kills}};
    for (TkMethodKind kind = 0; kind < TK_METHOD_COUNT; kind++)
        tk_method_flags_tell(&(TkMethodFlags){0}, options, kind);
    tell_caveats(suite, tests);
    if (tk_verifier_obstacle(verifier))
        tk_notice("no mutant was run: %s", tk_verifier_obstacle(verifier));
    if (options->format != TK_FORMAT_TEXT) {
        print_table(suite, numbers, sides, options);
        return;
    }
    double threshold =
        tk_method_threshold(&options->settings.methods[TK_METHOD_CONTAINMENT], suite);
    tk_pair_print(&(TkPairText){verifier, verification->root, sides, threshold, shows_all});
    print_metrics(suite, numbers, &options->settings, NULL);
}

TkExit tk_command_compare(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(MOST_SECONDS);
    gboolean shows_all = FALSE;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &shows_all, "Fold nothing", NULL},
        TK_VERIFICATION_OPTIONS(&verification),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command,
                          &(TkSyntax){entries, 2, 2, .reads_calls = TRUE, .judges_tests = TRUE},
                          arguments, &options, error) ||
        !tk_verification_load(&verification, &options,
                              TK_LOAD_FOR_METRICS | TK_LOAD_PLACES | TK_LOAD_SOURCES, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(GArray) tests = g_array_new(FALSE, TRUE, sizeof(guint));
    guint *numbers = &g_array_index(g_array_set_size(tests, 2), guint, 0);
    if (!tk_options_find_test(verification.suite, options.operands[0], &numbers[0], error) ||
        !tk_options_find_test(verification.suite, options.operands[1], &numbers[1], error) ||
        !tk_verification_end(tk_kills_complete(verification.verifier, tests, error)))
        return TK_EXIT_BAD_INPUT;
    compare(&verification, numbers, &options, shows_all);
    return TK_EXIT_DONE;
}
