/* The command in a CMake file that adds a test. CMake tells which calls led to each test, so the
 * project's own functions around add_test() are understood too. */
#include "formats/json_file.h"
#include "patch/removal.h"
#include "runners/ctest/ctest.h"
#include "source/text_lines.h"

#include <string.h>

static const char *skip_literal(const char *text) {
    const char *bracket = text + (*text == '#');
    gsize signs = *bracket == '[' ? strspn(bracket + 1, "=") : 0;
    if (*bracket == '[' && bracket[1 + signs] == '[') {
        g_autofree char *ending = g_strdup_printf("]%.*s]", (int)signs, bracket + 1);
        return tk_skip_string(bracket, ending, FALSE);
    }
    return *text == '"' ? tk_skip_string(text + 1, "\"", TRUE) : text;
}

static const TkLanguage language = {
    .lines = &(const TkLineSyntax){.line_comment = "#", .skip_literal = skip_literal}};

/* The outermost call that has a test to itself; none for a test that a program has listed. */
typedef struct {
    const char *path;
    guint line;
    gboolean is_discovered;
} Origin;

static const json_t *item_of(const json_t *graph, const char *list, const json_t *number) {
    return number ? json_array_get(json_object_get(graph, list), json_integer_value(number)) : NULL;
}

static char *describe_call(const json_t *node) {
    return g_strdup_printf("%u %u", (guint)tk_json_number(node, "file"),
                           (guint)tk_json_number(node, "line"));
}

static const json_t *call_of(const json_t *graph, const json_t *holder, const char *key) {
    const json_t *node = item_of(graph, "nodes", json_object_get(holder, key));
    return json_object_get(node, "line") ? node : NULL;
}

/* Gives it the key `counts`: how many tests each line has made. A filter would hide some. */
static json_t *list_all(const TkTest *test) {
    g_autofree char *text = tk_ctest_ask(NULL, test->listing, TK_CTEST_LIST_OPTION, NULL);
    json_t *document = text ? json_loads(text, 0, NULL) : NULL;
    const json_t *graph = json_object_get(document, "backtraceGraph");
    const json_t *tests = json_object_get(document, "tests");
    json_t *counts = json_object();
    for (gsize index = 0; index < json_array_size(tests); index++) {
        for (const json_t *node = call_of(graph, json_array_get(tests, index), "backtrace"); node;
             node = call_of(graph, node, "parent")) {
            g_autofree char *call = describe_call(node);
            json_object_set_new(counts, call,
                                json_integer((json_int_t)tk_json_number(counts, call) + 1));
        }
    }
    json_object_set_new(document, "counts", counts);
    return document;
}

static void free_listing(gpointer document) {
    json_decref(document);
}

static Origin find_origin(const json_t *document, const char *name) {
    const json_t *graph = json_object_get(document, "backtraceGraph");
    const json_t *tests = json_object_get(document, "tests");
    Origin origin = {0};
    for (gsize index = 0; index < json_array_size(tests); index++) {
        if (!g_str_equal(tk_json_text(json_array_get(tests, index), "name"), name))
            continue;
        const json_t *node = call_of(graph, json_array_get(tests, index), "backtrace");
        origin.is_discovered = !node;
        for (; node; node = call_of(graph, node, "parent")) {
            g_autofree char *call = describe_call(node);
            const char *command =
                json_string_value(item_of(graph, "commands", json_object_get(node, "command")));
            origin.is_discovered |= g_strcmp0(command, "gtest_add_tests") == 0;
            if (tk_json_number(json_object_get(document, "counts"), call) > 1 ||
                g_strcmp0(command, "include") == 0)
                continue;
            origin.path = json_string_value(item_of(graph, "files", json_object_get(node, "file")));
            origin.line = tk_json_number(node, "line");
        }
    }
    return origin;
}

/* The first argument, or the one after NAME, without any quotes. */
static char *name_in(const TkToken *bracket) {
    const TkToken *token = bracket + 1 + tk_token_is(bracket + 1, "NAME");
    if (*token->text == '"')
        return tk_token_unquoted(token);
    return g_strndup(token->text, strcspn(token->text, " \t\r\n)"));
}

/* Its properties go with it, unless other tests share them. */
static const char *cut_properties(TkRemoval *removal, TkPatchFile *file, const char *name) {
    TkSpan all = tk_patch_file_all(file);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *among = g_strconcat("[\\s(\";]", escaped, "[\\s)\";]", NULL);
    g_autofree char *alone = g_strconcat("^\\(\\s*(TEST\\s+)?\"?", escaped,
                                         "\"?\\s+(APPEND\\s+)?PROPERT(Y|IES)\\b", NULL);
    for (const TkToken *token = all.first; token < all.end; token = tk_token_skip(token)) {
        if (!tk_tokens_match(token, "set_tests_properties|SET_TESTS_PROPERTIES (") &&
            !tk_tokens_match(token, "set_property|SET_PROPERTY ( TEST"))
            continue;
        const TkToken *end = tk_token_skip(token + 1);
        g_autofree char *text = g_strndup(token[1].text, end[-1].text + 1 - token[1].text);
        if (g_regex_match_simple(alone, text, G_REGEX_RAW, 0))
            tk_cut_statement(removal->cuts, file, (TkSpan){token, end});
        else if (!tk_is_cut(file, token) && g_regex_match_simple(among, text, G_REGEX_RAW, 0))
            return tk_objection_named(file, token);
    }
    return NULL;
}

const char *tk_ctest_unregister(TkRemoval *removal, const TkTest *test) {
    GData **memo = tk_project_memo(removal->project);
    if (!g_datalist_get_data(memo, test->listing))
        g_datalist_set_data_full(memo, test->listing, list_all(test), free_listing);
    Origin origin = find_origin(g_datalist_get_data(memo, test->listing), test->job);
    if (origin.is_discovered && test->definition.file)
        return NULL;
    TkPatchFile *file =
        origin.path ? tk_project_file(removal->project, origin.path, &language) : NULL;
    const TkToken *call =
        file && file->tokens ? tk_tokens_at_line(file->tokens, origin.line) : NULL;
    if (!call || !tk_tokens_match(call, "WORD ("))
        return TK_OBJECTION_UNLISTED;
    /* The file may have been edited since CMake read it. A function may add to the name. */
    g_autofree char *name = name_in(call + 1);
    if (!*name || !g_str_has_suffix(test->job, name) ||
        (strlen(name) < strlen(test->job) &&
         g_ascii_isalnum(test->job[strlen(test->job) - strlen(name) - 1])))
        return TK_OBJECTION_UNLISTED;
    tk_cut_statement(removal->cuts, file, (TkSpan){call, tk_token_skip(call + 1)});
    return cut_properties(removal, file, test->job);
}
