#include "backends/native/registration.h"

#include "util/strings.h"

const TkToken *tk_native_start_of(const TkNode *node) {
    const TkToken *start = node->first;
    while (TRUE) {
        const TkToken *next = tk_token_is(start, "END_TEST")     ? start + 1
                              : tk_tokens_match(start, "WORD (") ? tk_token_skip(start + 1)
                                                                 : start;
        if (next == start || next >= node->body || next->line == next[-1].last_line ||
            tk_token_is(start, "__attribute__"))
            return start;
        start = next;
    }
}

TkSpan tk_native_prototype(const TkPatchFile *file, const TkToken *word) {
    if (!tk_tokens_match(word, "WORD (") || !tk_token_is(tk_token_skip(word + 1), ";"))
        return (TkSpan){0};
    const TkToken *start = word;
    while (start > tk_patch_file_all(file).first &&
           (start[-1].kind == TK_TOKEN_WORD || tk_token_is(start - 1, "* **")) &&
           !tk_token_is(start - 1, "END_TEST"))
        start--;
    const TkToken *before = tk_patch_file_before(file, start);
    gboolean is_declaration = start->kind == TK_TOKEN_WORD && start < word &&
                              !tk_token_is(start, "return else do") &&
                              (before->kind == TK_TOKEN_END || before->kind == TK_TOKEN_DIRECTIVE ||
                               tk_token_is(before, "; { } END_TEST"));
    return is_declaration ? (TkSpan){start, tk_token_skip(word + 1) + 1} : (TkSpan){0};
}

/* The item of an initialiser that holds the token, unless the list has a fixed size or no other. */
static gboolean cut_table_row(TkRemoval *removal, TkPatchFile *file, const TkToken *token) {
    const TkToken *list = tk_patch_file_opener(file, token);
    while (list &&
           !(list - tk_patch_file_all(file).first > 3 && tk_tokens_match(list - 3, "[ ] = {")))
        list = tk_patch_file_opener(file, list);
    g_autoptr(GArray) rows = list ? tk_tokens_split(list) : NULL;
    for (guint index = 0; rows && index < rows->len; index++) {
        TkSpan row = tk_span_at(rows, index);
        while (row.first->kind == TK_TOKEN_DIRECTIVE)
            row.first++;
        if (!tk_span_holds(row, token))
            continue;
        for (const TkToken *own = row.first; own < row.end; own++) {
            if (own->kind == TK_TOKEN_DIRECTIVE || tk_token_is(own, "["))
                return FALSE;
        }
        tk_cut_item(removal->cuts, file, row, FALSE);
        return tk_patch_file_from(file, list + 1) < list + list->span;
    }
    return FALSE;
}

/* Such as `RUN_TEST(name);`, `name();` or `failures += name();`, and not the body of an `if`. */
static gboolean cut_call(TkRemoval *removal, TkPatchFile *file, const TkToken *token) {
    const TkToken *bracket =
        tk_token_is(token + 1, "(") ? token + 1 : tk_patch_file_opener(file, token);
    if (!bracket || !tk_token_is(bracket, "(") || !tk_patch_file_opener(file, bracket) ||
        !tk_token_is(tk_token_skip(bracket), ";") || bracket[-1].kind != TK_TOKEN_WORD)
        return FALSE;
    const TkToken *start = bracket - 1;
    start -= tk_token_is(start - 1, "+= |=") && start[-2].kind == TK_TOKEN_WORD ? 2 : 0;
    if (start[-1].kind != TK_TOKEN_DIRECTIVE && !tk_token_is(start - 1, "; { }"))
        return FALSE;
    tk_cut_statement(removal->cuts, file, (TkSpan){start, tk_token_skip(bracket) + 1});
    return TRUE;
}

static gboolean defines(const TkPatchFile *file, const GPtrArray *mentions) {
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        const TkNode *node = tk_node_holding(file->outline, token);
        if (node->kind == TK_NODE_FUNCTION && token < node->body)
            return TRUE;
    }
    return FALSE;
}

/* The build writes such a runner anew from the tests' source. */
static gboolean has_generated_runner(const TkRemoval *removal, const char *name) {
    GHashTableIter iterator;
    const TkSource *source = NULL;
    g_hash_table_iter_init(&iterator, tk_sites_sources(removal->suite->sites));
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&source)) {
        if (strstr(source->text->str, name) &&
            !tk_project_file(removal->project, source->file, tk_language_of(source->file)))
            return TRUE;
    }
    return FALSE;
}

/* Counts the registrations. A text may only give the test's name to people. */
static const char *cut_mentions(TkRemoval *removal, TkPatchFile *file, const GPtrArray *mentions,
                                const TkToken *group, guint *count) {
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        if (tk_is_cut(file, token) || token->kind == TK_TOKEN_LITERAL ||
            (group && !(tk_token_is(tk_patch_file_before(file, token), ",") &&
                        token[-2].hash == group->hash)))
            continue;
        TkSpan prototype = tk_native_prototype(file, token);
        if (prototype.first)
            tk_cut_statement(removal->cuts, file, prototype);
        else if (token->kind != TK_TOKEN_WORD || ++*count > 1 ||
                 !(cut_table_row(removal, file, token) || cut_call(removal, file, token)))
            return tk_objection_named(file, token);
    }
    return NULL;
}

/* Another file that defines the name has a test of its own. A static function that its own file
 * does not register is in a file that another includes. */
const char *tk_native_unregister(TkRemoval *removal, const TkToken *name, const TkToken *group) {
    g_autofree char *word = tk_token_text(name);
    g_autoptr(GPtrArray) own = tk_patch_file_mentions(removal->file, word);
    guint count = 0;
    const char *objection = cut_mentions(removal, removal->file, own, group, &count);
    if (objection ||
        (count > 0 && (group || tk_token_is(removal->whole.first, "static START_TEST"))))
        return objection;
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, word);
    gboolean has_namesake = FALSE;
    guint own_count = count;
    for (guint index = 0; !objection && index < files->len; index++) {
        TkPatchFile *file = files->pdata[index];
        if (file == removal->file)
            continue;
        if (!file->tokens)
            return tk_objection_named(file, NULL);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, word);
        if (!group && defines(file, mentions))
            has_namesake = TRUE;
        else
            objection = cut_mentions(removal, file, mentions, group, &count);
    }
    if (objection || (count > 0 && !(has_namesake && own_count == 0)))
        return objection;
    return count == 0 && has_generated_runner(removal, word) ? NULL : TK_OBJECTION_UNLISTED;
}
