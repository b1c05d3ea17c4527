#include "cli/method_options.h"
#include "cli/picture_options.h"
#include "report/plots.h"
#include "util/error.h"
#include "util/patterns.h"
#include "util/strings.h"

typedef struct {
    TkMethodFlags flags;
    TkMethod method;
    char *criterion;
    char *domain;
    char *source;
    guint rows;
    const TkPlotKind *kind;
    const double *weights; /* containment's */
} Request;

static void clear_request(Request *request) {
    tk_method_flags_clear(&request->flags);
    g_free(request->criterion);
    g_free(request->domain);
    g_free(request->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

static char *draw_metrics(const Request *request, const TkSuite *suite, GError **error) {
    g_autoptr(GString) measure = g_string_new(NULL);
    g_autoptr(TkDistance) distance =
        tk_method_flags_distance(&request->flags, &request->method, suite, error);
    if (!distance)
        return NULL;
    for (guint index = 0; index < distance->terms->len; index++) {
        const TkTerm *term = &g_array_index(distance->terms, TkTerm, index);
        tk_list_append(measure, "%s", term->metric->name);
        if (term->weight != 1)
            g_string_append_printf(measure, "=%g", term->weight);
    }
    g_autoptr(TkElements) elements = tk_containment_elements(suite, request->weights);
    g_autoptr(TkCentres) centres = tk_centres_find(elements, request->rows);
    g_auto(TkSpread) spread = tk_spread_measure(distance, centres);
    g_autoptr(TkMap) map = tk_map_of_spread(&spread, request->method.linkage);
    return request->kind->draw(&(TkPlot){suite, map, measure->str});
}

static char *draw_criterion(const Request *request, const TkSuite *suite, GError **error) {
    const char *domain_name = request->domain ? request->domain : "invokes";
    const char *source_name = request->source ? request->source : "trace";
    TkDomain domain = TK_DOMAIN_INVOKES;
    TkTraceSource source = TK_SOURCE_TRACE;
    const TkCriterion *criterion = tk_criterion_find(request->criterion, error);
    if (!criterion || !tk_domain_from_name(domain_name, &domain, error) ||
        !tk_trace_source_from_name(source_name, &source, error))
        return NULL;
    g_autoptr(TkSequences) sequences = tk_sequences_new(suite, domain, source, error);
    if (sequences && sequences->sequences->len == 0)
        tk_fail(error,
                "no test has an element in the domain %s from the source %s: a criterion compares "
                "the calls of Java tests, which \"testkin record --calls\" stores",
                domain_name, source_name);
    if (*error)
        return NULL;
    g_autofree char *measure =
        g_strdup_printf("%s on %s (%s)", criterion->name, domain_name, source_name);
    g_autoptr(TkElements) elements = tk_sequences_elements(sequences);
    g_autoptr(TkCentres) centres = tk_centres_find(elements, request->rows);
    g_autoptr(TkMap) map =
        tk_map_of_criterion(sequences, criterion, centres, request->method.linkage, error);
    return map ? request->kind->draw(&(TkPlot){suite, map, measure}) : NULL;
}

TkExit tk_command_plot(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPictureFlags) picture = {0};
    g_auto(Request) request = {0};
    const GOptionEntry entries[] = {
        tk_output_option(&picture),
        tk_metric_option(&request.flags),
        {"criterion", 0, 0, G_OPTION_ARG_FILENAME, &request.criterion,
         "Draw one of Hyperion's criteria instead, as for similar", "NAME"},
        {"domain", 0, 0, G_OPTION_ARG_FILENAME, &request.domain, "For a criterion",
         "invokes|endpoint"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME, &request.source, "For a criterion", "trace|iseq"},
        tk_linkage_option(&request.flags),
        tk_rows_option(&picture),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 1, 1, .reads_calls = TRUE}, arguments,
                          &options, error) ||
        !tk_method_flags_read(&request.flags, &options, TK_METHOD_CLUSTER, &request.method, error))
        return TK_EXIT_BAD_INPUT;
    request.kind = tk_plot_kind_find(options.operands[0], error);
    if (!request.kind)
        return TK_EXIT_BAD_INPUT;
    request.rows = request.kind->usual_rows;
    request.weights = options.settings.methods[TK_METHOD_CONTAINMENT].weights;
    if (request.criterion && request.flags.metrics)
        tk_fail(error, "--metric and --criterion exclude each other: give one");
    else if (!request.criterion && (request.domain || request.source))
        tk_fail(error, "--domain and --source need --criterion");
    else if (picture.output &&
             tk_matches("\\.(png|jpe?g|pdf|eps)$", picture.output, G_REGEX_RAW | G_REGEX_CASELESS))
        tk_fail(error, "plots are only written as SVG: name a FILE.svg, and convert that");
    else if (tk_picture_flags_read(&picture, &options, &request.rows, error))
        tk_method_flags_tell(&request.flags, &options, TK_METHOD_CLUSTER);
    g_autoptr(TkSuite) suite =
        *error ? NULL : tk_options_load(&options, TK_LOAD_FOR_METRICS, error);
    g_autofree char *svg =
        suite ? (request.criterion ? draw_criterion : draw_metrics)(&request, suite, error) : NULL;
    return svg && tk_picture_write(&picture, svg, error) ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
