#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/prolog_options.h"
#include "formats/prolog_writer.h"
#include "measure/facts/similarity.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdio.h>

#define SCORE_COLUMNS "test1 test2 min_score max_score"
#define WITNESS_COLUMNS " min_witness1 min_witness2 max_witness1 max_witness2"

typedef struct {
    const char *domain;
    const char *source;
    const char *criterion;
    gboolean shows_witnesses;
    double least_score;
    const gboolean *is_first; /* for each test, or NULL */
    TkTraceSource trace_source;
} Request;

typedef struct {
    const TkSequences *sequences; /* NULL without witnesses */
    GPtrArray *names;             /* as cells */
    TkTable *table;
    double least_score;
    guint64 row_count;
} Printer;

static const char *columns_of(const Request *request) {
    return request->shows_witnesses ? SCORE_COLUMNS WITNESS_COLUMNS : SCORE_COLUMNS;
}

static gboolean add_pair(const TkSimilarPair *pair, gpointer data) {
    Printer *printer = data;
    if (pair->least.score < printer->least_score)
        return TRUE;
    tk_table_add_cell(printer->table, printer->names->pdata[pair->first]);
    tk_table_add_cell(printer->table, printer->names->pdata[pair->second]);
    tk_table_add_real(printer->table, pair->least.score, 3);
    tk_table_add_real(printer->table, pair->most.score, 3);
    const guint32 witnesses[] = {pair->least.first, pair->least.second, pair->most.first,
                                 pair->most.second};
    for (gsize index = 0; printer->sequences && index < G_N_ELEMENTS(witnesses); index++) {
        g_autofree char *text = tk_sequences_describe(printer->sequences, witnesses[index]);
        tk_table_add_text(printer->table, text);
    }
    printer->row_count++;
    return !ferror(stdout);
}

static gboolean print_by_kernels(const TkSuite *suite, const Request *request, TkTableFormat format,
                                 guint64 *row_count, GError **error) {
    if (!tk_format_is_for_people(format))
        tk_progress_yield_to_output();
    TkDomain domain = TK_DOMAIN_INVOKES;
    const TkCriterion *criterion = tk_criterion_find(request->criterion, error);
    if (!criterion || !tk_domain_from_name(request->domain, &domain, error))
        return FALSE;
    g_autoptr(TkSequences) sequences =
        tk_sequences_new(suite, domain, request->trace_source, error);
    if (!sequences)
        return FALSE;
    if (sequences->sequences->len == 0)
        tk_notice("no test has an element in the domain %s from the source %s", request->domain,
                  request->source);
    g_autoptr(TkTable) table = tk_table_new(format, columns_of(request));
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint test = 0; test < tk_suite_size(suite); test++)
        g_ptr_array_add(names, tk_table_make_cell(table, tk_suite_test(suite, test)->name));
    Printer printer = {request->shows_witnesses ? sequences : NULL, names, table,
                       request->least_score};
    if (!tk_similarity_find(sequences, criterion, request->is_first, add_pair, &printer, error))
        return FALSE;
    tk_table_print(table);
    *row_count = printer.row_count;
    return TRUE;
}

static gboolean print_by_prolog(const TkSuite *suite, const Request *request,
                                const TkPrologFlags *flags, TkTableFormat format,
                                guint64 *row_count, GError **error) {
    g_autoptr(GString) task = g_string_new("similar(");
    tk_prolog_append_atom(task, request->domain);
    tk_prolog_append_atom(g_string_append(task, ", "), request->source);
    tk_prolog_append_atom(g_string_append(task, ", "), request->criterion);
    const char *separator = "";
    g_string_append(task, ", [");
    for (guint test = 0; request->is_first && test < tk_suite_size(suite); test++) {
        if (!request->is_first[test])
            continue;
        tk_prolog_append_atom(g_string_append(task, separator), tk_suite_test(suite, test)->name);
        separator = ", ";
    }
    g_string_append_printf(task, "], %.17f, %s)", request->least_score,
                           request->shows_witnesses ? "witnesses" : "scores");
    return tk_prolog_print(flags, suite, &(TkPrologTask){task->str, format, columns_of(request)},
                           row_count, error);
}

static gboolean report(const TkOptions *options, const TkPrologFlags *flags, Request request,
                       GError **error) {
    g_autoptr(TkSuite) suite = tk_options_load_facts(options, error);
    if (!suite)
        return FALSE;
    g_autofree gboolean *is_first = g_new0(gboolean, tk_suite_size(suite));
    for (GStrv name = options->operands; name && *name; name++) {
        guint test = 0;
        if (!tk_options_find_test(suite, *name, &test, error))
            return FALSE;
        is_first[test] = TRUE;
        request.is_first = is_first;
    }
    guint64 count = 0;
    gboolean is_done = flags->rules
                           ? print_by_prolog(suite, &request, flags, options->format, &count, error)
                           : print_by_kernels(suite, &request, options->format, &count, error);
    if (is_done && count == 0 && options->format == TK_FORMAT_TEXT)
        tk_say("No two tests are similar by %s.", request.criterion);
    return is_done;
}

TkExit tk_command_similar(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *domain = NULL;
    g_autofree char *source = NULL;
    g_autofree char *criterion = NULL;
    g_autofree char *least_score = NULL;
    gboolean shows_witnesses = FALSE;
    g_auto(TkPrologFlags) flags = {0};
    const GOptionEntry entries[] = {
        {"criterion", 0, 0, G_OPTION_ARG_FILENAME, &criterion,
         "nonemptyEqSet, nonemptySubSet, nonemptyIntersection (the default), nonemptyEqSeq, "
         "nonemptySubSeq or nonemptyCommonSeq",
         "NAME"},
        {"domain", 0, 0, G_OPTION_ARG_FILENAME, &domain, "Compare callees, or HTTP requests",
         "invokes|endpoint"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME, &source,
         "Take whole traces, or the test method's own calls", "trace|iseq"},
        {"min-score", 0, 0, G_OPTION_ARG_FILENAME, &least_score,
         "List only the pairs whose min_score is at least this", "X"},
        {"witnesses", 0, 0, G_OPTION_ARG_NONE, &shows_witnesses,
         "Show the sequences that give each score", NULL},
        tk_rules_option(&flags),
        tk_prolog_timeout_option(&flags),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 0, TK_ANY_NUMBER, .reads_calls = TRUE},
                          arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    Request request = {domain ? domain : "invokes", source ? source : "trace",
                       criterion ? criterion : "nonemptyIntersection", shows_witnesses};
    gboolean is_done =
        tk_trace_source_from_name(request.source, &request.trace_source, error) &&
        (!least_score || tk_options_number("--min-score", least_score, "", 1, "a score from 0 to 1",
                                           &request.least_score, error)) &&
        (!flags.timeout || flags.rules ||
         tk_fail(error, "--timeout is for Prolog, and needs --rules")) &&
        report(&options, &flags, request, error);
    return is_done ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
