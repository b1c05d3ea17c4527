#include "backends/jvm/definition.h"

#include "backends/jvm/language.h"
#include "backends/jvm/source.h"
#include "formats/input.h"
#include "source/outline.h"
#include "source/regression.h"
#include "util/strings.h"

enum {
    LONGEST_ASSERTION = 300
};

/* Any of it may be NULL. */
typedef struct {
    char *path;
    GString *text;
    GArray *tokens;
    TkNode *outline;
} File;

struct TkTestSources {
    const TkScope *scope;
    GHashTable *files; /* by TkLoadedClass */
};

static void free_file(gpointer data) {
    File *file = data;
    g_clear_pointer(&file->outline, tk_node_free);
    g_clear_pointer(&file->tokens, g_array_unref);
    if (file->text)
        g_string_free(file->text, TRUE);
    g_free(file->path);
    g_free(file);
}

TkTestSources *tk_test_sources_new(const TkScope *scope) {
    TkTestSources sources = {scope, g_hash_table_new_full(NULL, NULL, NULL, free_file)};
    return g_memdup2(&sources, sizeof sources);
}

void tk_test_sources_free(TkTestSources *sources) {
    g_hash_table_unref(sources->files);
    g_free(sources);
}

static const File *file_of(TkTestSources *sources, const TkLoadedClass *home) {
    File *file = g_hash_table_lookup(sources->files, home);
    if (file)
        return file;
    file = g_new0(File, 1);
    file->path = tk_java_source_path(&home->class, home->location, sources->scope->root, TRUE);
    file->text = tk_input_read_source(file->path);
    if (file->text && g_str_has_suffix(file->path, tk_java_language.endings))
        file->tokens = tk_tokens_read(file->text->str, tk_java_language.tokens);
    file->outline = file->tokens ? tk_outline(file->tokens, tk_java_language.tokens) : NULL;
    g_hash_table_insert(sources->files, (gpointer)home, file);
    return file;
}

static const TkNode *find_function(const TkNode *scope, const TkTestCode *code) {
    const TkNode *found = NULL;
    for (guint index = 0; !found && index < scope->parts->len; index++) {
        const TkNode *node = tk_node_part(scope, index);
        TkLineRange lines = tk_node_lines(node);
        if (code->first_line < lines.first || lines.last < code->first_line)
            continue;
        if (node->kind == TK_NODE_SCOPE)
            found = find_function(node, code);
        else if (node->kind == TK_NODE_FUNCTION &&
                 tk_texts_equal(code->method->name,
                                tk_cursor((const guint8 *)node->name->text, node->name->length)))
            found = node;
    }
    return found;
}

static gboolean starts_assertion(const TkToken *token) {
    static const char *const prefixes[] = {"assert", "expect", "andExpect", "verify", NULL};
    if (token->kind != TK_TOKEN_WORD || !tk_token_is(token + 1, "("))
        return FALSE;
    return tk_has_any_prefix(token->text, prefixes) || tk_token_is(token, "fail") ||
           (tk_token_is(token, "then") &&
            (!tk_token_is(token - 1, ".") || g_str_has_prefix(token[-2].text, "BDD")));
}

/* With all that is chained to it. Returns `token` if none starts there. */
static const TkToken *end_of_assertion(const TkToken *token, const TkToken *end) {
    const TkToken *next = token;
    if (tk_token_is(token, "assert")) {
        while (next < end && !tk_token_is(next, ";"))
            next = tk_token_skip(next);
        return MIN(next, end);
    }
    if (starts_assertion(token))
        next = tk_token_skip(token + 1);
    while (next > token && tk_token_is(next, ".") && next[1].kind == TK_TOKEN_WORD &&
           tk_token_is(next + 2, "("))
        next = tk_token_skip(next + 2);
    return next;
}

/* On one line, and without comments. */
static void add_assertion(GPtrArray *texts, const TkToken *first, const TkToken *end) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const TkToken *token = first; token < end; token++) {
        gboolean is_apart = token > first && token[-1].text + token[-1].length < token->text &&
                            !tk_token_is(token, ". )") && !tk_token_is(token - 1, "(");
        g_string_append_printf(text, "%s%.*s", is_apart ? " " : "", (int)token->length,
                               token->text);
    }
    guint hash = g_str_hash(text->str);
    if (text->len > LONGEST_ASSERTION)
        g_string_append_printf(g_string_truncate(text, LONGEST_ASSERTION), "... (%08x)", hash);
    g_ptr_array_add(texts, g_strdelimit(g_utf8_make_valid(text->str, -1), "\r\n", ' '));
}

static TkFacts *find_assertions(const TkNode *function) {
    g_autoptr(GPtrArray) texts = tk_strings_new();
    for (const TkToken *token = function->first; token < function->name; token++) {
        if (tk_token_is(token, "(") &&
            tk_tokens_hold(token, tk_token_skip(token), "expected expectedExceptions"))
            add_assertion(texts, token + 1, token + token->span);
    }
    for (const TkToken *token = function->body; token < function->end;) {
        const TkToken *end = end_of_assertion(token, function->end);
        if (end > token)
            add_assertion(texts, token, end);
        token = MAX(end, token + 1);
    }
    g_ptr_array_add(texts, NULL);
    return tk_facts_from_source((const char **)texts->pdata);
}

/* The comments before and among these tokens, and their annotations up to `body`. */
static void append_remarks(GString *remarks, const File *file, const TkToken *first,
                           const TkToken *body, const TkToken *end) {
    const TkToken *start = &g_array_index(file->tokens, TkToken, 0);
    for (const TkToken *token = first; token < end; token++) {
        const char *gap = token > start ? token[-1].text + token[-1].length : file->text->str;
        g_string_append_len(remarks, gap, token->text - gap);
        if (token < body &&
            (token->kind == TK_TOKEN_LITERAL || (token > start && tk_token_is(token - 1, "@"))))
            g_string_append_printf(remarks, " %.*s ", (int)token->length, token->text);
    }
}

/* What is said of a whole class counts only where it gives a number, as that of an issue. */
static char *find_regression_word(const File *file, const TkNode *function) {
    g_autoptr(GString) remarks = g_string_new(NULL);
    append_remarks(remarks, file, function->first, function->body, function->end);
    char *word = tk_regression_word(remarks->str);
    for (const TkNode *scope = function->parent; !word && scope->parent; scope = scope->parent) {
        append_remarks(g_string_truncate(remarks, 0), file, scope->first, scope->body, scope->body);
        word = tk_regression_word_within(remarks->str, "^(.*\\d.*)$");
    }
    return word;
}

char *tk_test_sources_define(TkTestSources *sources, const TkTestCode *code, TkTest *test) {
    const File *file = file_of(sources, code->home);
    const TkNode *function = file->outline ? find_function(file->outline, code) : NULL;
    TkLineRange lines =
        function ? tk_node_lines(function) : (TkLineRange){code->first_line, code->last_line};
    test->definition = (TkDefinition){g_strdup(tk_scope_name(sources->scope, file->path)),
                                      lines.first, lines.last, code->text_hash};
    if (function && !test->facts)
        test->facts = find_assertions(function);
    if (function)
        return find_regression_word(file, function);
    /* Where the test's own comments cannot be told from the others, as in Kotlin, all count. */
    return file->text ? tk_regression_word_within(file->text->str, "(//.*|^\\s*/?\\*.*)") : NULL;
}
