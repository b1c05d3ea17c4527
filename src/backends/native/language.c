#include "backends/native/language.h"

#include "source/edits.h"

#include <string.h>

static gboolean names_scope(const TkToken *word) {
    return tk_token_is(word, "class struct union enum namespace") ||
           (tk_token_is(word, "extern") && word[1].kind == TK_TOKEN_LITERAL);
}

/* `struct point *find(void) {` names a scope too. */
static gboolean opens_function(G_GNUC_UNUSED const TkNode *scope, const TkToken *brace,
                               gboolean has_scope_word) {
    return !has_scope_word || tk_token_is(brace - 1, ") } const noexcept override");
}

static gboolean is_prototype(const TkNode *node) {
    return node->end - node->first > 4 && tk_token_is(node->end - 2, ")") &&
           !tk_token_is(node->first + 1, "(");
}

/* Whether other files can only get at what it defines through this file's functions. */
static gboolean is_private_to_c_file(const TkNode *node) {
    if (node->kind != TK_NODE_DECLARATION)
        return node->kind != TK_NODE_FUNCTION || tk_token_is(node->first, "static") ||
               tk_function_has_plain_head(node);
    if (tk_token_is(node->first, "static typedef _Static_assert static_assert ;"))
        return !tk_tokens_hold(node->first, node->end, "section __section__");
    gboolean is_type = tk_token_is(node->first, "struct union enum") &&
                       tk_token_is(node->end - 2, "}") && tk_token_is(node->end - 1, ";");
    for (const TkToken *token = node->first; token < node->end; token = tk_token_skip(token)) {
        if (token->kind == TK_TOKEN_SIGN && memchr(token->text, '=', token->length))
            return FALSE;
    }
    return is_type || tk_token_is(node->first, "extern") || is_prototype(node);
}

static gboolean shares_no_data(const TkNode *file) {
    for (guint index = 0; index < file->parts->len; index++) {
        const TkNode *node = tk_node_part(file, index);
        if (!is_private_to_c_file(node) || tk_token_inclusion(node->first) == TK_INCLUDES_CODE)
            return FALSE;
    }
    return TRUE;
}

static TkReach reach_in_c(G_GNUC_UNUSED const TkNode *function, gboolean is_known_name) {
    return is_known_name ? TK_REACH_FILE : TK_REACH_LINES;
}

/* An operator or a constructor is called without its name. */
static TkReach reach_in_cplusplus(G_GNUC_UNUSED const TkNode *function,
                                  G_GNUC_UNUSED gboolean is_known_name) {
    return TK_REACH_FILE;
}

static TkReach reach_in_header(G_GNUC_UNUSED const TkNode *function,
                               G_GNUC_UNUSED gboolean is_known_name) {
    return TK_REACH_ALL;
}

#define COMMON_SYNTAX                                                                              \
    .has_preprocessor = TRUE, .raw_prefixes = "R u8R uR UR LR", .names_scope = names_scope,        \
    .opens_function = opens_function

static const TkLanguage c_language = {
    .name = "C",
    .endings = ".c",
    .remover = &tk_native_remover,
    .tokens = &(const TkTokenSyntax){COMMON_SYNTAX, .reach_of_new_function = reach_in_c,
                                     .shares_no_data = shares_no_data},
};

static const TkLanguage cplusplus_language = {
    .name = "C++",
    .endings = ".cc .cpp .cxx .c++ .C",
    .remover = &tk_native_remover,
    .tokens = &(const TkTokenSyntax){COMMON_SYNTAX, .has_functions_in_scopes = TRUE,
                                     .reach_of_new_function = reach_in_cplusplus},
};

/* Of either. */
static const TkLanguage header_language = {
    .endings = ".h .hh .hpp .hxx .inl .ipp .tcc",
    .remover = &tk_native_remover,
    .tokens = &(const TkTokenSyntax){COMMON_SYNTAX, .has_functions_in_scopes = TRUE,
                                     .reach_of_new_function = reach_in_header},
    .is_included = TRUE,
};

const TkLanguage *const tk_native_languages[] = {&c_language, &cplusplus_language, &header_language,
                                                 NULL};
