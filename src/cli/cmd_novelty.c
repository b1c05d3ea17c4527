#include "advise/base_suite.h"
#include "advise/novelty.h"
#include "advise/scopes.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "measure/facts/assertions.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const TkOptions *options;
    GStrv globs;
    const char *base_path;
    double least; /* NAN without a gate */
} Request;

static const TkTest *test_of(const TkSuite *suite, TkNeighbour neighbour) {
    return neighbour.test == TK_NO_TEST ? NULL : tk_suite_test(suite, neighbour.test);
}

static void add_row(TkTable *table, const TkSuite *suite, const TkElements *elements,
                    const TkNovelty *row, TkNoveltyVerdict verdict) {
    static const char *const verdicts[] = {"adds", "repeats", "unsure", "unjudged"};
    const TkTest *test = tk_suite_test(suite, row->test);
    const TkTest *nearest = test_of(suite, row->nearest);
    const TkTest *nearest_new = test_of(suite, row->nearest_new);
    g_autofree char *example =
        row->example == TK_NO_ELEMENT
            ? NULL
            : tk_site_describe(tk_sites_get(
                  suite->sites, tk_containment_site(elements, suite->sites, row->example)));
    tk_table_add_text(table, test->name);
    tk_table_add_real(table, row->novelty, 2);
    tk_table_add_text(table, nearest ? nearest->name : NULL);
    tk_table_add_real(table, nearest ? (double)row->nearest.cost / TK_COST_UNIT : NAN, 2);
    tk_table_add_text(table, verdicts[verdict]);
    tk_table_add_integer(table, row->new_arcs);
    tk_table_add_real(table, row->unmatched, 2);
    tk_table_add_text(table, nearest_new ? nearest_new->name : NULL);
    tk_table_add_text(table, example);
    const TkTest *rival = nearest_new ? nearest_new : nearest;
    g_autoptr(GPtrArray) assertions = tk_assertions_of(test, rival);
    if (tk_assertions_are_known(test) && rival && tk_assertions_are_known(rival))
        tk_table_add_integer(table, assertions->len);
    else
        tk_table_add_text(table, NULL);
}

/* For a pull request, what would be a notice belongs in the text. */
static void tell_match(TkBaseMatch match, TkTableFormat format) {
    guint all = match.unchanged_functions + match.changed_functions + match.other_functions;
    if (all > 0)
        tk_tell(format,
                "Of the %u function%s that the new tests run, %u match the base, %u could not be "
                "matched as their code differs, and %u ran in none of its tests.",
                all, tk_plural(all), match.unchanged_functions, match.changed_functions,
                match.other_functions);
    if (all > 0 && match.unchanged_functions == 0)
        tk_tell(format, "Nothing matches: record the whole suite into the store, or build the base "
                        "with the same compiler, flags and root.");
    if (match.borrowed > 0)
        tk_tell(format, "Existing tests that are known only from the base: %u.", match.borrowed);
    if (match.deleted > 0)
        tk_tell(format, "Tests of the base that the suite no longer has, and that cover none: %u.",
                match.deleted);
}

static TkExit print_rows(const Request *request, const TkSuite *suite, const gboolean *is_new) {
    TkTableFormat format = request->options->format;
    g_autoptr(TkElements) elements = tk_containment_elements(
        suite, request->options->settings.methods[TK_METHOD_CONTAINMENT].weights);
    g_autoptr(GArray) rows = tk_novelty_find(suite, elements, is_new);
    g_autoptr(TkTable) table = tk_table_new(format, "test novelty nearest cost verdict new_arcs "
                                                    "unmatched nearest_new such_as own_assertions");
    guint counts[TK_NOVELTY_VERDICT_COUNT] = {0};
    for (guint index = 0; index < rows->len; index++) {
        const TkNovelty *row = &g_array_index(rows, TkNovelty, index);
        counts[tk_novelty_verdict(row, request->least)]++;
        add_row(table, suite, elements, row, tk_novelty_verdict(row, request->least));
    }
    tk_table_print(table);
    if (rows->len == 0) {
        tk_tell(format, "No test is new: the base has them all.");
        return TK_EXIT_DONE;
    }
    fputs(tk_format_is_for_people(format) ? "\n" : "", stdout);
    g_autofree char *bar = isnan(request->least) ? g_strdup("nothing")
                                                 : g_strdup_printf("less than %g", request->least);
    tk_tell(format,
            "New tests that add %s: %u of %u. A profile cannot see what a test asserts, so read "
            "each before you drop it.",
            bar, counts[TK_NOVELTY_REPEATS], rows->len);
    if (counts[TK_NOVELTY_UNSURE] > 0)
        tk_tell(format, "Unsure, as all that they may add lies in code that has changed: %u.",
                counts[TK_NOVELTY_UNSURE]);
    if (counts[TK_NOVELTY_UNJUDGED] > 0)
        tk_tell(format, "Not judged, as they do not pass steadily or have no whole profile: %u.",
                counts[TK_NOVELTY_UNJUDGED]);
    if (!tk_redundancy_sees_values(suite))
        tk_tell(format, "The store has no compared values, so it cannot tell f(1) from f(2).");
    return !isnan(request->least) && counts[TK_NOVELTY_REPEATS] > 0 ? TK_EXIT_FAILED : TK_EXIT_DONE;
}

/* A mistyped glob must not pass the gate. */
static gboolean mark_new(const Request *request, const TkSuite *suite, const TkSuite *base,
                         gboolean *is_new, GError **error) {
    for (guint test = 0, own = 0; !request->globs && test < tk_suite_size(suite); test++)
        is_new[test] = !tk_suite_find(base, tk_suite_test(suite, test)->name, &own);
    for (GStrv glob = request->globs; glob && *glob; glob++) {
        guint matches = 0;
        for (guint test = 0; test < tk_suite_size(suite); test++) {
            gboolean is_match = tk_name_matches(*glob, tk_suite_test(suite, test)->name);
            is_new[test] |= is_match;
            matches += is_match;
        }
        g_autofree char *hint = matches == 0 ? tk_hint_for_name(suite, *glob) : NULL;
        if (hint)
            return tk_fail(error, "\"%s\" matches no test: %s", *glob, hint);
    }
    return TRUE;
}

static TkExit report(const Request *request, GError **error) {
    TkLoadFlags needs = tk_method_needs(TK_METHOD_CONTAINMENT);
    g_autoptr(TkSuite) suite = tk_options_load(request->options, needs | TK_LOAD_PLACES, error);
    TkOptions base_options = *request->options;
    base_options.store_path = (char *)request->base_path;
    g_autoptr(TkSuite) base =
        suite && request->base_path ? tk_options_load(&base_options, needs, error) : NULL;
    if (!suite || *error)
        return TK_EXIT_BAD_INPUT;
    g_autofree gboolean *is_new =
        g_new0(gboolean, tk_suite_size(suite) + (base ? tk_suite_size(base) : 0));
    if (!mark_new(request, suite, base, is_new, error))
        return TK_EXIT_BAD_INPUT;
    TkBaseMatch match = base ? tk_base_join(suite, base, is_new) : (TkBaseMatch){0};
    tk_scopes_mark_narrow(suite);
    TkExit status = print_rows(request, suite, is_new);
    tell_match(match, request->options->format);
    return status;
}

TkExit tk_command_novelty(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *base = NULL;
    g_autofree char *least = NULL;
    const GOptionEntry entries[] = {
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &base,
         "The store of the existing tests; those that it lacks are new", "STORE"},
        {"fail-below", 0, 0, G_OPTION_ARG_FILENAME, &least,
         "Exit with 1 if a new test adds less than this (an arc is 1.25)", "X"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, TK_ANY_NUMBER), arguments, &options,
                          error))
        return TK_EXIT_BAD_INPUT;
    Request request = {&options, options.operands, base, NAN};
    if (!base && !request.globs)
        tk_fail(error, "novelty needs globs for the new tests, or --base STORE, as in: %s",
                command->example);
    else if (base && tk_is_same_file(options.store_path, base))
        tk_fail(error, "--base %s is the store itself: name that of the new tests with --db", base);
    else if (least)
        tk_options_number("--fail-below", least, "", G_MAXDOUBLE, "a number from 0 up",
                          &request.least, error);
    return *error ? TK_EXIT_BAD_INPUT : report(&request, error);
}
