#include "cli/hyperion/configuration.h"
#include "util/error.h"
#include "util/strings.h"

static const char *const keys[] = {"invokes",          "regex",      "metric", "domain", "source",
                                   "invokesBlackList", "outputFile", NULL};

typedef struct {
    GPtrArray *names; /* as JSON */
    GString *json;
} Writer;

static gboolean add_pair(const TkSimilarPair *pair, gpointer data) {
    Writer *writer = data;
    g_string_append_printf(writer->json, "%s\n  {\"tp1\": %s, \"tp2\": %s, \"score\": %#.15g}",
                           writer->json->len > 1 ? "," : "",
                           (char *)writer->names->pdata[pair->first],
                           (char *)writer->names->pdata[pair->second], pair->least.score);
    return TRUE;
}

static gboolean extract(const TkHyperionConfiguration *configuration, GError **error) {
    const char *criterion = NULL;
    if (!tk_hyperion_text(configuration, "metric", &criterion, error))
        return FALSE;
    if (!criterion)
        return tk_fail(error, "%s: \"metric\" must name a criterion, such as nonemptyIntersection",
                       configuration->path);
    g_autoptr(TkSuite) suite = tk_hyperion_read_facts(configuration, error);
    if (!suite)
        return FALSE;
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint test = 0; test < tk_suite_size(suite); test++)
        g_ptr_array_add(names, tk_json_quote(tk_suite_test(suite, test)->name));
    g_autoptr(GString) json = g_string_new("[");
    return tk_hyperion_find_pairs(configuration, suite, criterion, add_pair, &(Writer){names, json},
                                  error) &&
           tk_hyperion_write(configuration, g_string_append(json, "\n]\n")->str, error);
}

TkExit tk_command_extract_similarity(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    g_auto(TkHyperionConfiguration) configuration = {0};
    gboolean is_done =
        tk_options_parse(command, &(TkSyntax){NULL, 1, 1}, arguments, &options, error) &&
        tk_hyperion_open(&options, keys, FALSE, &configuration, error) &&
        extract(&configuration, error);
    return is_done ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
