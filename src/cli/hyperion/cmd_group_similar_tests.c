#include "advise/grouping.h"
#include "advise/redundancy.h"
#include "cli/hyperion/configuration.h"
#include "cli/messages.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>

enum {
    LARGEST_SIMILARITY_MIB = 1024
};

static const char *const keys[] = {"invokes",          "similarityFile", "policy", "threshold",
                                   "outputFile",       "seed",           "regex",  "domain",
                                   "invokesBlackList", "source",         NULL};

typedef struct {
    const char *policy;
    const char *similarity_path; /* or NULL */
    double threshold;
    gboolean is_random;
    TkGrouping *grouping;
} Request;

static gboolean read_request(const TkHyperionConfiguration *configuration, Request *request,
                             GError **error) {
    if (!tk_hyperion_text(configuration, "policy", &request->policy, error) ||
        !tk_hyperion_text(configuration, "similarityFile", &request->similarity_path, error))
        return FALSE;
    request->is_random = request->policy && g_ascii_strcasecmp(request->policy, "random") == 0;
    if (!request->is_random && !tk_criterion_find(request->policy ? request->policy : "", error)) {
        g_prefix_error(error, "%s: \"policy\" must be random or a criterion; ",
                       configuration->path);
        return FALSE;
    }
    const json_t *threshold = json_object_get(configuration->root, "threshold");
    request->threshold = json_is_number(threshold) ? json_number_value(threshold) : -1;
    if (request->is_random &&
        (request->threshold < 0 || request->threshold != floor(request->threshold)))
        return tk_fail(error,
                       "%s: under the policy random, \"threshold\" must be a number of tests",
                       configuration->path);
    return request->is_random || (request->threshold >= 0 && request->threshold <= 1) ||
           tk_fail(error, "%s: \"threshold\" must be a score from 0 to 1, without quotes",
                   configuration->path);
}

static gboolean add_pair(const TkSimilarPair *pair, gpointer data) {
    const Request *request = data;
    if (pair->least.score > request->threshold)
        tk_grouping_add_rivals(request->grouping, pair->first, pair->second);
    return TRUE;
}

static const char *name_in(const json_t *row, const char *key, const char *other_spelling) {
    const json_t *name = json_object_get(row, key);
    return json_string_value(name ? name : json_object_get(row, other_spelling));
}

static gboolean read_pairs(Request *request, const TkSuite *suite, GError **error) {
    const char *path = request->similarity_path;
    g_autoptr(json_t) rows = tk_json_file_read_any(path, LARGEST_SIMILARITY_MIB, error);
    if (!json_is_array(rows))
        return rows && tk_fail(error, "%s: the file must hold a JSON list of pairs", path);
    guint unknown = 0;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        const char *first = name_in(row, "tp1", "TP1");
        const char *second = name_in(row, "tp2", "TP2");
        if (!first || !second || !json_is_number(json_object_get(row, "score")))
            return tk_fail(error, "%s: pair %zu needs the strings tp1 and tp2 and the number score",
                           path, index + 1);
        TkSimilarPair pair = {.least.score = json_number_value(json_object_get(row, "score"))};
        if (tk_suite_find(suite, first, &pair.first) && tk_suite_find(suite, second, &pair.second))
            add_pair(&pair, request);
        else
            unknown++;
    }
    if (unknown > 0)
        tk_notice("%s: left out %u pair%s with a test that is in no fact file", path, unknown,
                  tk_plural(unknown));
    return TRUE;
}

static gboolean find_rivals(const TkHyperionConfiguration *configuration, Request *request,
                            const TkSuite *suite, GError **error) {
    if (request->is_random)
        return TRUE;
    if (request->similarity_path)
        return read_pairs(request, suite, error);
    return tk_hyperion_find_pairs(configuration, suite, request->policy, add_pair, request, error);
}

/* A test can be left for a similar one that does far less. */
static void tell_losses(TkSuite *suite, const gboolean *is_included) {
    g_autoptr(GArray) excluded = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!is_included[test])
            g_array_append_vals(excluded, &(TkFlag){test}, 1);
    }
    tk_calls_add_features(suite);
    for (TkKind kind = TK_KIND_CALL; kind <= TK_KIND_ENDPOINT; kind++) {
        guint all = tk_redundancy_coverage(suite, NULL, kind);
        guint kept = tk_redundancy_coverage(suite, excluded, kind);
        if (kept < all)
            tk_notice("the included tests have only %u of the %u %ss", kept, all,
                      tk_kind_name(kind));
    }
}

static void append_names(GString *json, const TkSuite *suite, const gboolean *is_included,
                         gboolean wanted) {
    const char *separator = "";
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (is_included[test] != wanted)
            continue;
        g_autofree char *name = tk_json_quote(tk_suite_test(suite, test)->name);
        g_string_append_printf(json, "%s\n    %s", separator, name);
        separator = ",";
    }
}

static gboolean group(const TkHyperionConfiguration *configuration, guint32 seed, GError **error) {
    Request request = {0};
    g_autoptr(TkSuite) suite = read_request(configuration, &request, error)
                                   ? tk_hyperion_read_facts(configuration, error)
                                   : NULL;
    if (!suite)
        return FALSE;
    g_autoptr(TkGrouping) grouping = request.grouping = tk_grouping_new(tk_suite_size(suite));
    if (!find_rivals(configuration, &request, suite, error))
        return FALSE;
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_name_matches_any((const char **)configuration->options->settings.keep,
                                tk_suite_test(suite, test)->name))
            tk_grouping_pin(grouping, test);
    }
    g_autofree gboolean *is_included = tk_grouping_choose(
        grouping, seed, request.is_random ? (guint)MIN(request.threshold, G_MAXUINT) : G_MAXUINT);
    tell_losses(suite, is_included);
    g_autoptr(GString) json = g_string_new("{\n  \"include\": [");
    append_names(json, suite, is_included, TRUE);
    append_names(g_string_append(json, "\n  ],\n  \"exclude\": ["), suite, is_included, FALSE);
    return tk_hyperion_write(configuration, g_string_append(json, "\n  ]\n}\n")->str, error);
}

TkExit tk_command_group_similar_tests(const TkCommand *command, GStrv arguments, GError **error) {
    gint64 seed = G_MININT64;
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed,
         "Decides the order of the tests (default: the key \"seed\", else 0)", "N"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_auto(TkHyperionConfiguration) configuration = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 1, 1}, arguments, &options, error) ||
        !tk_hyperion_open(&options, keys, FALSE, &configuration, error))
        return TK_EXIT_BAD_INPUT;
    const json_t *own_seed = json_object_get(configuration.root, "seed");
    if (own_seed && !json_is_integer(own_seed))
        tk_fail(error, "%s: \"seed\" must be a whole number", configuration.path);
    if (seed == G_MININT64)
        seed = json_integer_value(own_seed);
    return !*error && group(&configuration, (guint32)seed, error) ? TK_EXIT_DONE
                                                                  : TK_EXIT_BAD_INPUT;
}
