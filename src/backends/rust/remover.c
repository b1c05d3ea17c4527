#include "backends/rust/remover.h"

#include "patch/removal.h"

#include <string.h>

static const char *name_of(const TkTest *test) {
    const char *name = test->name + strlen(test->name);
    while (name > test->name && !strchr(" :", name[-1]))
        name--;
    return name;
}

/* From its keyword, with its qualifiers and attributes. It is empty if it has no body. */
static TkSpan function_at(const TkPatchFile *file, const TkToken *keyword) {
    TkSpan all = tk_patch_file_all(file);
    const TkToken *body = tk_span_find((TkSpan){keyword, all.end}, "{ ; }");
    TkSpan span = {keyword, body && body->span ? tk_token_skip(body) : keyword};
    while (span.first > all.first) {
        const TkToken *before = span.first - 1;
        const TkToken *bracket =
            tk_token_is(before, "]") ? tk_patch_file_opener(file, before) : NULL;
        if (bracket && bracket > all.first && tk_token_is(bracket - 1, "#"))
            span.first = bracket - 1;
        else if (tk_token_is(before, "async pub unsafe const"))
            span.first = before;
        else
            break;
    }
    return span;
}

/* As in `check!(parses_zero, "0");`, where the macro's own text holds the function. */
static void read_macro_calls(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TkSpan));
    for (guint index = 0; index < removal->tests->len; index++) {
        g_autoptr(GPtrArray) mentions =
            tk_patch_file_mentions(file, name_of(tk_removal_test(removal, index)));
        const TkToken *name = mentions->len == 1 ? mentions->pdata[0] : NULL;
        if (!name || name - tk_patch_file_all(file).first < 3 ||
            !tk_tokens_match(name - 3, "WORD ! ( WORD") ||
            !tk_token_is(tk_token_skip(name - 1), ";") ||
            !tk_token_is(tk_patch_file_before(file, name - 3), "; { }"))
            return;
        removal->row_numbers[index] = rows->len;
        g_array_append_vals(rows, &(TkSpan){name - 3, tk_token_skip(name - 1) + 1}, 1);
    }
    removal->rows = g_steal_pointer(&rows);
    removal->are_statements = TRUE;
}

static const char *read_test(TkRemoval *removal) {
    const TkDefinition *definition = removal->definition;
    TkSpan lines = tk_patch_file_span(removal->file, definition->first_line, definition->last_line);
    const TkToken *keyword = tk_span_find(lines, "fn");
    if (keyword && tk_token_is(keyword + 1, name_of(tk_removal_test(removal, 0)))) {
        removal->name = keyword + 1;
        removal->whole = function_at(removal->file, keyword);
        removal->is_complete = tk_tokens_hold(removal->whole.first, keyword, "test");
    } else if (keyword && *keyword[1].text == '$') {
        read_macro_calls(removal);
    }
    return removal->is_complete || removal->rows ? NULL : TK_OBJECTION_MADE;
}

/* Tests are mostly named after what they call, which a test cannot be itself: so only a call
 * without arguments, within its module, is taken for one of the test. */
static const char *remove_test(TkRemoval *removal) {
    TkPatchFile *file = removal->file;
    if (!removal->name)
        return "it is the last test of its macro";
    tk_cut_statement(removal->cuts, file, removal->whole);
    const TkToken *module = tk_patch_file_opener(file, removal->name);
    g_autofree char *name = tk_token_text(removal->name);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, name);
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        if ((!module || tk_span_holds(tk_span_within(module), token)) &&
            tk_tokens_match(token, "WORD ( )") &&
            !tk_token_is(tk_patch_file_before(file, token), "fn ."))
            return tk_objection_named(file, token);
    }
    return NULL;
}

/* A name with a capital may be a trait, which is used without being named. */
static void cut_use(TkRemoval *removal, TkPatchFile *file, const TkToken *word, TkSpan module) {
    const TkToken *list = tk_token_is(word + 1, ", }") ? tk_patch_file_opener(file, word) : NULL;
    const TkToken *end = list ? tk_token_skip(list) : word + 1;
    const TkToken *start = list ? list : word;
    while (start > module.first &&
           (tk_token_is(start - 1, "::") || start[-1].kind == TK_TOKEN_WORD))
        start--;
    TkSpan statement = {start, end + 1};
    if (!tk_token_is(start, "use") || !tk_token_is(end, ";") || !g_ascii_islower(*word->text) ||
        tk_token_is(tk_patch_file_before(file, start), "]") || tk_token_is(word, "self") ||
        (list && !tk_token_is(word - 1, "{ ,")) ||
        tk_patch_file_count(file, word, module, statement) > 0)
        return;
    if (list)
        tk_cut_item(removal->cuts, file, (TkSpan){word, word + 1}, TRUE);
    if (!list || tk_patch_file_from(file, list + 1) == list + list->span)
        tk_cut_statement(removal->cuts, file, statement);
}

/* Only within the test's own module, and where no other file can lie below that. */
static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    if (!removal->name)
        return;
    const TkToken *brace = tk_patch_file_opener(file, removal->name);
    TkSpan module = brace ? tk_span_within(brace) : tk_patch_file_all(file);
    if (!tk_span_holds(module, word) || word == module.first || tk_span_find(module, "mod") ||
        (!brace && !strstr(file->name, "tests")))
        return;
    if (!tk_token_is(word - 1, "fn")) {
        cut_use(removal, file, word, module);
        return;
    }
    TkSpan function = function_at(file, word - 1);
    if (tk_patch_file_opener(file, word) == brace && function.first == word - 1 &&
        function.end > word && !tk_token_is(tk_patch_file_before(file, word - 1), ")") &&
        tk_patch_file_count(file, word, module, function) == 0)
        tk_cut_statement(removal->cuts, file, function);
}

const TkRemover tk_rust_remover = {read_test, remove_test, cut_unused};
