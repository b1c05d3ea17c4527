#include "backends/go/unused.h"

#include <string.h>

#define IN_DOUBT "an import or a variable might be left unused"

typedef enum {
    USE_NONE,
    USE_DOUBTFUL, /* by a function that may have a variable of that name */
    USE_SURE,
} Use;

static const TkToken *outermost_bracket(const TkPatchFile *file, const TkToken *token) {
    while (tk_patch_file_opener(file, token))
        token = tk_patch_file_opener(file, token);
    return token;
}

/* A function starts on the line of its first bracket. */
static Use find_use(const TkPatchFile *file, const char *package) {
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, package);
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    Use use = USE_NONE;
    for (guint index = 0; index < mentions->len && use != USE_SURE; index++) {
        const TkToken *token = mentions->pdata[index];
        if (token->kind != TK_TOKEN_WORD || tk_token_is(token - 1, ". package import") ||
            token[1].kind == TK_TOKEN_LITERAL)
            continue;
        gpointer function = GUINT_TO_POINTER(outermost_bracket(file, token)->line);
        if (!tk_token_is(token + 1, "."))
            g_hash_table_add(hidden, function);
        else
            use = g_hash_table_contains(hidden, function) ? USE_DOUBTFUL : USE_SURE;
    }
    return use;
}

static gboolean is_qualifier(const TkPatchFile *file, const char *word) {
    const GArray *offsets = g_hash_table_lookup(file->words, word);
    for (guint index = 0; offsets && index < offsets->len; index++) {
        const char *text = file->bytes + g_array_index(offsets, gsize, index);
        if (text[strlen(word)] == '.' && !g_ascii_islower(text[strlen(word) + 1]))
            return TRUE;
    }
    return FALSE;
}

/* Only the package itself knows its name. Mostly that is the last word of its path that the file
 * puts before a dot, as in gopkg.in/yaml.v3. NULL if there is none. */
static char *name_of_import(const TkPatchFile *file, TkSpan import) {
    if (import.first->kind != TK_TOKEN_LITERAL)
        return tk_token_is(import.first, ".") ? NULL : tk_token_text(import.first);
    g_autofree char *path = tk_token_unquoted(import.first);
    g_auto(GStrv) words = g_strsplit_set(path, "/.-", -1);
    for (guint index = g_strv_length(words); index-- > 0;) {
        if (is_qualifier(file, words[index]))
            return g_strdup(words[index]);
    }
    return NULL;
}

/* Returns whether it is sure that no unused one is left. */
static gboolean cut_imports(TkRemoval *removal, const TkToken *keyword) {
    TkPatchFile *file = removal->file;
    gboolean is_list = tk_token_is(keyword + 1, "(");
    TkSpan list = is_list
                      ? tk_span_within(keyword + 1)
                      : (TkSpan){keyword + 1, keyword + 2 + (keyword[1].kind != TK_TOKEN_LITERAL)};
    TkSpan whole = {keyword, list.end + is_list};
    for (const TkToken *path = list.first; path < list.end; path++) {
        if (path->kind != TK_TOKEN_LITERAL || tk_is_cut(file, path) || tk_token_is(path - 1, "_"))
            continue;
        gboolean has_name =
            path > list.first && !tk_token_is(path - 1, ";") && path[-1].kind != TK_TOKEN_LITERAL;
        TkSpan import = {path - has_name, path + 1 + (is_list && tk_token_is(path + 1, ";"))};
        g_autofree char *name = name_of_import(file, import);
        Use use = name ? find_use(file, name) : USE_DOUBTFUL;
        if (use == USE_DOUBTFUL)
            return FALSE;
        if (use == USE_NONE)
            tk_cut_statement(removal->cuts, file, import);
    }
    if (tk_token_is(keyword - 1, ";"))
        whole.first--;
    else
        whole.end += tk_token_is(whole.end, ";");
    if (tk_patch_file_from(file, list.first) >= list.end)
        tk_cut_statement(removal->cuts, file, whole);
    return TRUE;
}

/* As on the left of `=` and `:=`, or after `var`. */
static gboolean is_assigned(const TkToken *word) {
    const TkToken *next = word + 1;
    while (tk_tokens_match(next, ", WORD"))
        next += 2;
    return tk_token_is(word - 1, "var") || tk_token_is(next, "=") || tk_tokens_match(next, ": =");
}

static gboolean is_read(const TkPatchFile *file, const TkToken *word, TkSpan function) {
    g_autofree char *text = tk_token_text(word);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, text);
    const TkToken *block = tk_patch_file_opener(file, word);
    TkSpan scope = {word, block ? block + block->span : function.end};
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        if (token->kind == TK_TOKEN_WORD && tk_span_holds(scope, token) && !is_assigned(token) &&
            !tk_token_is(token - 1, ".") && !tk_token_is(token + 1, ":"))
            return TRUE;
    }
    return FALSE;
}

/* Among those that are declared at the top of the test's body. */
static gboolean has_unused_variable(const TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    const TkToken *body = tk_patch_file_opener(file, removal->whole.end - 1);
    for (const TkToken *token = body + 1; token < body + body->span; token = tk_token_skip(token)) {
        if (token->kind == TK_TOKEN_WORD && !tk_is_cut(file, token) && !tk_token_is(token, "_") &&
            !tk_token_is(token - 1, ".") && is_assigned(token) && !tk_token_is(token - 1, "] *") &&
            !tk_token_is(token - 2, "var") && !is_read(file, token, removal->whole))
            return TRUE;
    }
    return FALSE;
}

const char *tk_go_finish_removal(TkRemoval *removal) {
    TkPatchFile *file = removal->file;
    TkSpan all = tk_patch_file_all(file);
    if (!tk_is_cut(file, removal->name) && has_unused_variable(removal))
        return IN_DOUBT;
    for (const TkToken *token = all.first; token < all.end; token = tk_token_skip(token)) {
        if (tk_token_is(token, "import") && !tk_is_cut(file, token) && !cut_imports(removal, token))
            return IN_DOUBT;
    }
    if (tk_tokens_match(all.first, "package WORD") &&
        tk_patch_file_from(file, all.first + 2) == all.end && tk_removal_may_delete_file(removal))
        tk_cut_file(removal->cuts, file);
    return NULL;
}
