#include "cli/gate_report.h"

#include "cli/checkout.h"
#include "cli/labels.h"
#include "cli/messages.h"
#include "cli/terminal.h"
#include "formats/annotations.h"
#include "formats/json_file.h"
#include "measure/facts/assertions.h"
#include "source/git.h"
#include "util/paths.h"

#include <math.h>

static const TkAnnotationRule verdicts[TK_NOVELTY_VERDICT_COUNT] = {
    [TK_NOVELTY_CHECKS_NOTHING] = {"checks-nothing", "This test checks nothing"},
    [TK_NOVELTY_REPEATS] = {"repeats", "This test repeats others"},
    [TK_NOVELTY_UNSURE] = {"unsure", "This test may repeat others"},
    [TK_NOVELTY_UNJUDGED] = {"unjudged", "This test was not judged"},
    [TK_NOVELTY_ADDS] = {"adds", "This test adds something"},
};

static const TkGateRow *row_at(const TkGating *gating, guint index) {
    return &g_array_index(gating->rows, TkGateRow, index);
}

static const TkTest *test_of(const TkSuite *suite, TkNeighbour neighbour) {
    return neighbour.test == TK_NO_TEST ? NULL : tk_suite_test(suite, neighbour.test);
}

static void add_row(TkTable *table, const TkSuite *suite, const TkElements *elements,
                    const TkGateRow *gated) {
    const TkNovelty *row = &gated->novelty;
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
    tk_table_add_text(table, verdicts[gated->verdict].name);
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
    tk_table_add_text(table, gated->reason);
    tk_table_add_text(table, test->definition.file);
    if (test->definition.file)
        tk_table_add_integer(table, test->definition.first_line);
    else
        tk_table_add_text(table, NULL);
}

static void print_table(const TkGating *gating) {
    g_autoptr(TkTable) table =
        tk_table_new(gating->options->format,
                     "test novelty nearest cost verdict new_arcs unmatched nearest_new such_as "
                     "own_assertions reason file line");
    for (guint index = 0; index < gating->rows->len; index++)
        add_row(table, gating->verification->suite, gating->elements, row_at(gating, index));
    tk_table_print(table);
}

/* It is empty where that does not matter. The caller frees it. */
static char *name_nearest(const TkSuite *suite, const TkGateRow *row) {
    guint rival = tk_novelty_rival(&row->novelty);
    return row->verdict == TK_NOVELTY_REPEATS && rival != TK_NO_TEST && !row->is_copy
               ? g_strdup_printf("(nearest: %s)", tk_suite_test(suite, rival)->name)
               : g_strdup("");
}

/* Those that fail the gate come first. */
static int compare_rows(gconstpointer first, gconstpointer second, gpointer suite) {
    const TkGateRow *left = first;
    const TkGateRow *right = second;
    return left->verdict != right->verdict
               ? (int)left->verdict - (int)right->verdict
               : tk_label_compare(tk_suite_test(suite, left->novelty.test),
                                  tk_suite_test(suite, right->novelty.test));
}

static void print_text(const TkGating *gating) {
    TkSuite *suite = gating->verification->suite;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TkGateRow));
    g_array_append_vals(rows, gating->rows->data, gating->rows->len);
    g_array_sort_with_data(rows, compare_rows, suite);
    for (guint index = 0; index < rows->len; index++) {
        const TkGateRow *row = &g_array_index(rows, TkGateRow, index);
        const TkTest *test = tk_suite_test(suite, row->novelty.test);
        g_autofree char *place = tk_label_place(test);
        g_autofree char *name = tk_label_name(test, test);
        g_autofree char *nearest = name_nearest(suite, row);
        if (index == 0 || row[-1].verdict != row->verdict)
            printf("\n%s\n", verdicts[row->verdict].name);
        tk_terminal_fill((const char *[]){place ? place : "", name, NULL}, 2, 2);
        tk_terminal_fill((const char *[]){row->reason, nearest, NULL}, 6, 0);
    }
}

/* For a pull request, what would be a notice belongs in the text. */
static void tell_match(const TkGating *gating) {
    TkBaseMatch match = gating->match;
    TkTableFormat format = gating->options->format;
    guint all = match.unchanged_functions + match.changed_functions + match.other_functions;
    if (match.unchanged_functions < all)
        tk_tell(format,
                "Of the %u function%s that the new tests run, %u match the base, %u could not be "
                "matched as their code differs, and %u ran in none of its tests.",
                all, tk_plural(all), match.unchanged_functions, match.changed_functions,
                match.other_functions);
    if (match.changed_functions > 0 && match.unchanged_functions == 0 && match.borrowed > 0)
        tk_tell(format, "Nothing matches: record the whole suite into the store, or build the base "
                        "with the same compiler, flags and root.");
    if (match.borrowed > 0)
        tk_tell(format, "Existing tests that are known only from the base: %u.", match.borrowed);
    if (match.deleted > 0)
        tk_tell(format, "Tests of the base that the suite no longer has, and that cover none: %u.",
                match.deleted);
}

static void print_summary(const TkGating *gating) {
    TkTableFormat format = gating->options->format;
    guint counts[TK_NOVELTY_VERDICT_COUNT] = {0};
    gboolean lacks_mutants = FALSE;
    for (guint index = 0; index < gating->rows->len; index++) {
        const TkGateRow *row = row_at(gating, index);
        counts[row->verdict]++;
        lacks_mutants |= row->verdict == TK_NOVELTY_REPEATS &&
                         !tk_verifier_can_judge(gating->verification->verifier, row->novelty.test);
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (TkNoveltyVerdict verdict = 0; verdict < TK_NOVELTY_VERDICT_COUNT; verdict++) {
        if (counts[verdict] > 0)
            tk_list_append(list, "%u %s", counts[verdict], verdicts[verdict].name);
    }
    if (gating->rows->len == 0)
        tk_tell(format, "No test is new: the base has them all.");
    else
        tk_tell(format, "New tests that add nothing: %u of %u (%s).",
                counts[TK_NOVELTY_REPEATS] + counts[TK_NOVELTY_CHECKS_NOTHING], gating->rows->len,
                list->str);
    if (lacks_mutants)
        tk_tell(format,
                "A profile cannot see what a test asserts, so read each before you drop it.");
    if (lacks_mutants && !tk_redundancy_sees_values(gating->verification->suite))
        tk_tell(format, "The store has no compared values, so it cannot tell f(1) from f(2).");
    if (tk_verifier_is_out_of_time(gating->verification->verifier))
        tk_tell(format, "The time was up before all mutants were run: --budget gives it more.");
    tell_match(gating);
}

void tk_gate_report_print(const TkGating *gating) {
    TkTableFormat format = gating->options->format;
    if (format == TK_FORMAT_TEXT) {
        print_summary(gating);
        print_text(gating);
        return;
    }
    print_table(gating);
    fputs(format == TK_FORMAT_MARKDOWN && gating->rows->len > 0 ? "\n" : "", stdout);
    print_summary(gating);
}

/* `top` may be NULL. */
static char *path_from_top(const TkTest *test, const char *root, const char *top) {
    g_autofree char *path =
        root && test->definition.file ? g_canonicalize_filename(test->definition.file, root) : NULL;
    return g_strdup(path && top && tk_path_is_within(path, top) ? path + strlen(top) + 1
                                                                : test->definition.file);
}

gboolean tk_gate_report_annotate(const TkGating *gating, gboolean is_for_github,
                                 const char *sarif_path, GError **error) {
    if (!is_for_github && !sarif_path)
        return TRUE;
    const TkSuite *suite = gating->verification->suite;
    g_autofree char *root = tk_checkout_locate(suite);
    g_autofree char *top = root ? tk_git_top(root, NULL) : NULL;
    g_autoptr(GArray) annotations = g_array_new(FALSE, FALSE, sizeof(TkAnnotation));
    g_autoptr(GPtrArray) texts = tk_strings_new();
    for (guint index = 0; index < gating->rows->len; index++) {
        const TkGateRow *row = row_at(gating, index);
        const TkTest *test = tk_suite_test(suite, row->novelty.test);
        if (row->verdict == TK_NOVELTY_ADDS)
            continue;
        g_autofree char *nearest = name_nearest(suite, row);
        char *file = path_from_top(test, root, top);
        char *message =
            g_strconcat(test->name, ": ", row->reason, *nearest ? " " : "", nearest, NULL);
        g_ptr_array_add(texts, file);
        g_ptr_array_add(texts, message);
        TkAnnotation annotation = {&verdicts[row->verdict],
                                   tk_novelty_fails(row->verdict),
                                   file,
                                   test->definition.first_line,
                                   test->name,
                                   message};
        g_array_append_val(annotations, annotation);
        g_autofree char *line = is_for_github ? tk_annotation_for_github(&annotation) : NULL;
        if (line)
            fprintf(stderr, "%s\n", line);
    }
    g_autofree char *log = sarif_path ? tk_annotations_as_sarif(annotations, TK_VERSION) : NULL;
    return !log || tk_file_replace(sarif_path, log, error);
}
