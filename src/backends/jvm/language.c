#include "backends/jvm/language.h"

#include "source/edits.h"

#include <fnmatch.h>
#include <string.h>

static gboolean has_in_head(const TkNode *scope, const char *word) {
    return tk_tokens_hold(scope->first, scope->body, word);
}

static gboolean names_scope(const TkToken *word) {
    return tk_token_is(word, "class interface enum") ||
           (tk_token_is(word, "record") && word[1].kind == TK_TOKEN_WORD);
}

/* A record's constructor needs no parameters. */
static gboolean names_bare_function(const TkNode *scope, const TkToken *word) {
    return tk_token_is(word + 1, "{") && !tk_token_is(word, "static") &&
           has_in_head(scope, "record");
}

static gboolean opens_function(const TkNode *scope, G_GNUC_UNUSED const TkToken *brace,
                               gboolean has_scope_word) {
    gboolean is_enum_constant = scope->parts->len == 0 && has_in_head(scope, "enum");
    return !has_scope_word && !is_enum_constant;
}

static TkReach reach_of_new_function(const TkNode *function, gboolean is_known_name) {
    gboolean may_hide = tk_tokens_hold(function->first, function->name, "static") &&
                        has_in_head(function->parent, "extends");
    gboolean is_shared = has_in_head(function->parent, "interface") ||
                         ((is_known_name || may_hide) &&
                          !tk_tokens_hold(function->first, function->name, "private"));
    return is_shared ? TK_REACH_ALL : TK_REACH_FILE;
}

static void judge_declaration(const TkNode *node, const TkNode *other_file, TkEdit *edit) {
    const char *cause = "a field, a type or a static initialiser";
    if (tk_token_is(node->first, "import")) {
        const TkToken *name = node->end - 2;
        if (name->kind != TK_TOKEN_WORD || tk_node_mentions(other_file, name))
            tk_edit_widen(edit, TK_REACH_ALL, "an import that unchanged code may use");
        return;
    }
    gboolean is_own_field = node->kind == TK_NODE_DECLARATION &&
                            tk_token_is(node->first, "private") &&
                            !tk_tokens_hold(node->first, node->end, "static @");
    tk_edit_widen(edit, is_own_field ? TK_REACH_FILE : TK_REACH_ALL, cause);
}

/* A glob for classes, such as org.acme.Shop, against org/acme/Shop.java. */
static gboolean glob_names_file(const char *glob, const char *name) {
    g_autofree char *prefix = g_strdelimit(g_strndup(glob, strcspn(glob, "$")), ".", '/');
    g_autofree char *pattern = g_strconcat("*/", prefix, "[/.]*", NULL);
    g_autofree char *rooted = g_strconcat("/", name, NULL);
    return fnmatch(pattern, rooted, 0) == 0;
}

static const TkTokenSyntax syntax = {
    .has_text_blocks = TRUE,
    .has_functions_in_scopes = TRUE,
    .names_scope = names_scope,
    .names_bare_function = names_bare_function,
    .opens_function = opens_function,
    .binds_without_names = TRUE,
    .reach_of_new_function = reach_of_new_function,
    .judge_declaration = judge_declaration,
};

#define NAME "(?<defined>[\\w$\\x80-\\xff]+)"
/* With their arguments, however deep. */
#define ANNOTATIONS "\\A(?:@[\\w.]+\\s*(\\((?:\"(?:\\\\.|[^\"\\\\])*+\"|[^()]|(?-1))*+\\))?\\s*)*+"
#define CLASS ANNOTATIONS "[\\w\\s@-]*?\\b(?:class|interface|enum|record)\\s+" NAME
#define METHOD "[^=({]*?\\s" NAME "\\s*\\("
/* A container finds these by itself. */
#define FOUND                                                                                      \
    "\\A(?=.*@(?:\\w*Configuration|\\w*Component|Service|Repository|\\w*Controller\\w*|Entity|"    \
    "Provider|Alternative|Mock|\\w+Scoped|Singleton|Named|AutoService|SpringBootApplication)\\b)"

static const TkPieceRule rules[] = {
    {"\\Apackage\\s", TK_PIECE_IDLE},
    {"\\Aimport\\s[^;]*\\.(?<defined>[\\w$*]+)", TK_PIECE_IMPORTS},
    {FOUND CLASS, TK_PIECE_GLOBAL},
    {CLASS, TK_PIECE_NAMED},
    {"\\A(?=.*@Nested\\b)" CLASS, TK_PIECE_NAMED, .is_for_members = TRUE},
    {CLASS, TK_PIECE_SHARED, .is_for_members = TRUE},
    {"\\A(?=[^;]*?@(?:[\\w.]*\\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory)\\b)" ANNOTATIONS
         METHOD,
     TK_PIECE_TEST, .is_for_members = TRUE},
    {"\\A(?:(?:public|protected)\\s+)?(?:private|static)\\b" METHOD, TK_PIECE_NAMED,
     .is_for_members = TRUE},
    {NULL},
};

static const TkTestSyntax test_syntax = {
    .rules = rules,
    .test_files = "(^|/)src/test/java/(.*/)?(Test[^/]*|[^/]*Tests?)\\.java$",
    .found_files = "",
    .reflection = "(?<!getLogger\\()\\b[A-Z]\\w*\\.class\\b|\\bforName\\(",
    .scanning = "\\bget(Declared\\w+|Methods?|Fields?|Constructors?|BeanInfo)\\(|ClassFileImporter|"
                "AnalyzeClasses|ClassGraph|\\bReflections\\(",
};

const TkLanguage tk_java_language = {
    .name = "Java",
    .endings = ".java",
    .tokens = &syntax,
    .tests = &test_syntax,
    .remover = &tk_java_remover,
    .glob_names_file = glob_names_file,
};
