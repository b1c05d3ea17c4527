/* Removes tests in C and C++: those that a framework's macro defines, with the values of a TEST_P,
 * and plain functions with the line that registers them. */
#include "backends/native/language.h"
#include "backends/native/registration.h"
#include "util/strings.h"

#define PLAIN_MACROS                                                                               \
    "TEST TEST_F GTEST_TEST TEST_CASE TEST_CASE_METHOD TEST_CASE_FIXTURE SCENARIO "                \
    "SCENARIO_METHOD "                                                                             \
    "DOCTEST_TEST_CASE CATCH_TEST_CASE BOOST_AUTO_TEST_CASE BOOST_FIXTURE_TEST_CASE"
#define MACROS PLAIN_MACROS " TEST_P START_TEST"

static gboolean has_whole_conditions(TkSpan span) {
    int depth = 0;
    for (const TkToken *token = span.first; depth >= 0 && token < span.end; token++) {
        if (token->kind != TK_TOKEN_DIRECTIVE)
            continue;
        if (tk_token_is(token, "define undef include") ||
            (depth == 0 && tk_token_is(token, "else elif")))
            return FALSE;
        depth += tk_token_is(token, "if ifdef ifndef") - tk_token_is(token, "endif");
    }
    return depth == 0;
}

/* The values of a fixture that has one test, and is instantiated once: all else that names it is
 * its own class. */
static const TkToken *find_values(TkRemoval *removal, const TkToken *fixture) {
    const TkPatchFile *file = removal->file;
    g_autofree char *name = tk_token_text(fixture);
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, name);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, name);
    const TkToken *call = NULL;
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *bracket = tk_patch_file_opener(file, mentions->pdata[index]);
        if (!bracket || !tk_token_is(bracket, "(") || mentions->pdata[index] == fixture)
            continue;
        if (call || !tk_token_is(bracket - 1, "INSTANTIATE_TEST_SUITE_P INSTANTIATE_TEST_CASE_P"))
            return NULL;
        call = bracket;
    }
    g_autoptr(GArray) arguments = call && files->len == 1 ? tk_tokens_split(call) : NULL;
    if (!arguments || arguments->len != 3)
        return NULL;
    const TkToken *values = tk_span_find(tk_span_at(arguments, 2), "Values");
    removal->table =
        (TkSpan){call - 1, tk_token_skip(call) + tk_token_is(tk_token_skip(call), ";")};
    return values && tk_token_is(values + 1, "(") ? values + 1 : NULL;
}

static void read_values(TkRemoval *removal, const TkToken *fixture) {
    const TkToken *list = find_values(removal, fixture);
    g_autoptr(GArray) rows = list ? tk_tokens_split(list) : NULL;
    for (guint index = 0; rows && index < removal->tests->len; index++) {
        const char *name = tk_removal_test(removal, index)->case_name;
        const char *slash = name ? strrchr(name, '/') : NULL;
        guint64 row = 0;
        if (slash && g_ascii_string_to_unsigned(slash + 1, 10, 0, rows->len, &row, NULL))
            removal->row_numbers[index] = (guint)row;
    }
    if (rows && rows->len == removal->tests->len && has_whole_conditions(tk_span_within(list)))
        removal->rows = g_steal_pointer(&rows);
}

/* The outline joins a macro that has no semicolon to the function after it. */
static const char *read_test(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    const TkDefinition *definition = removal->definition;
    TkSpan lines = tk_patch_file_span(file, definition->first_line, definition->last_line);
    const TkToken *brace = tk_span_find(lines, "{");
    const TkNode *function = brace ? tk_node_holding(file->outline, brace) : NULL;
    if (!function || function->kind != TK_NODE_FUNCTION || function->body != brace ||
        tk_node_lines(function).last < definition->last_line)
        return TK_OBJECTION_MADE;
    const TkToken *macro = NULL;
    for (const TkToken *token = function->first; token < brace; token = tk_token_skip(token))
        macro = tk_token_is(token, MACROS) && tk_token_is(token + 1, "(") ? token : macro;
    removal->whole = (TkSpan){macro ? macro : tk_native_start_of(function), function->end};
    removal->name = macro ? NULL : function->name;
    if (macro && tk_token_is(macro, "START_TEST")) {
        removal->name = macro + 2;
        removal->whole.end += tk_token_is(removal->whole.end, "END_TEST");
    }
    if (!macro && (tk_removal_test(removal, 0)->case_name || removal->whole.first == removal->name))
        return TK_OBJECTION_MADE;
    if (tk_span_find((TkSpan){function->first, brace}, "BOOST_TEST_DECORATOR"))
        return TK_OBJECTION_MADE;
    removal->is_complete = !macro || !tk_token_is(macro, "TEST_P");
    if (!removal->is_complete)
        read_values(removal, macro + 2);
    return has_whole_conditions(removal->whole) ? NULL
                                                : "it holds a part of the preprocessor's work";
}

static const char *remove_test(TkRemoval *removal) {
    const TkToken *macro = removal->whole.first;
    if (removal->is_last_in_file)
        return TK_OBJECTION_LAST;
    tk_cut_statement(removal->cuts, removal->file, removal->whole);
    if (removal->name)
        return tk_native_unregister(removal, removal->name, NULL);
    /* Unity's fixtures are registered by hand, and GoogleTest's are not. */
    return tk_tokens_match(macro, "TEST ( WORD , WORD )") && !tk_removal_test(removal, 0)->case_name
               ? tk_native_unregister(removal, macro + 4, macro + 2)
               : NULL;
}

static gboolean is_private(const TkPatchFile *file, const TkNode *node, const TkToken *start) {
    const TkNode *scope = node->parent;
    gboolean is_in_namespace = !scope->parent || tk_token_is(scope->first, "namespace");
    return !file->language->is_included && is_in_namespace &&
           (tk_token_is(start, "static") ||
            (scope->parent && tk_tokens_match(scope->first, "namespace {")));
}

/* One that is declared alone. In C++ an object may be there for what its constructor does. */
static gboolean is_plain_variable(const TkPatchFile *file, TkSpan span, const TkToken *word) {
    gboolean is_in_c = !file->language->tokens->has_functions_in_scopes;
    return tk_span_find(span, "[ = ; {") == word + 1 && !tk_span_find(span, ", (") &&
           (is_in_c || tk_span_find(span, "const constexpr int"));
}

/* A compiler warns of a static function or variable that nothing uses, and many builds make that
 * an error. */
static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    const TkNode *node = tk_node_holding(file->outline, word);
    if (node->kind != TK_NODE_FUNCTION && node->kind != TK_NODE_DECLARATION)
        return;
    TkSpan span = {tk_native_start_of(node), node->end};
    gboolean is_variable = node->kind == TK_NODE_DECLARATION && is_plain_variable(file, span, word);
    /* A macro's name, as that of TEST, has no type before it. */
    if ((node->name != word && !is_variable) || word == span.first || tk_token_is(word - 1, "::") ||
        !is_private(file, node, span.first) || tk_span_find(span, "__attribute__") ||
        !has_whole_conditions(span))
        return;
    g_autofree char *name = tk_token_text(word);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, name);
    g_autoptr(GArray) prototypes = g_array_new(FALSE, FALSE, sizeof(TkSpan));
    for (guint index = 0; index < mentions->len; index++) {
        if (tk_span_holds(span, mentions->pdata[index]))
            continue;
        TkSpan prototype = tk_native_prototype(file, mentions->pdata[index]);
        if (!prototype.first)
            return;
        g_array_append_val(prototypes, prototype);
    }
    for (guint index = 0; index < prototypes->len; index++)
        tk_cut_statement(removal->cuts, file, tk_span_at(prototypes, index));
    tk_cut_statement(removal->cuts, file, span);
}

const TkRemover tk_native_remover = {read_test, remove_test, cut_unused};
