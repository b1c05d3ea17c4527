/* Removes JavaScript's tests: calls of `it` and `test`, and the rows of the table that `each` or a
 * loop goes through. */
#include "backends/javascript/language.h"
#include "patch/removal.h"
#include "util/strings.h"

#define TESTS "it test fit xit xtest"
#define GROUPS "describe suite fdescribe xdescribe"
#define HOOKS "beforeEach afterEach beforeAll afterAll before after"

/* Of a chain such as `it.each([...])("title", ...)`, with its semicolon. */
static const TkToken *end_of_call(const TkToken *token) {
    for (token++; tk_token_is(token, "(") || tk_tokens_match(token, ". WORD") ||
                  (*token->text == '`' && token->line == token[-1].last_line);)
        token = tk_token_is(token, ".") ? token + 2 : tk_token_skip(token);
    return token + tk_token_is(token, ";");
}

static gboolean starts_statement(const TkPatchFile *file, const TkToken *token) {
    const TkToken *before = tk_patch_file_before(file, token);
    const TkToken *opener = tk_patch_file_opener(file, token);
    return (!opener || tk_token_is(opener, "{")) &&
           (before->kind == TK_TOKEN_END || tk_token_is(before, "; { }") ||
            (before->last_line < token->line &&
             (before->kind != TK_TOKEN_SIGN || tk_token_is(before, ") ]")) &&
             !tk_token_is(before, "else await return")));
}

/* The first word of a chain, from one of its brackets. */
static const TkToken *start_of_call(const TkPatchFile *file, const TkToken *bracket) {
    const TkToken *first = tk_patch_file_all(file).first;
    const TkToken *token = bracket > first ? bracket - 1 : bracket;
    while (token - first >= 2 && tk_token_is(token - 1, "."))
        token -= 2;
    return token;
}

/* The plain `describe` whose body a brace opens; or NULL. */
static const TkToken *group_of(const TkPatchFile *file, const TkToken *brace) {
    const TkToken *call = tk_patch_file_opener(file, brace);
    const TkToken *start = call && tk_token_is(call, "(") ? start_of_call(file, call) : NULL;
    return start && tk_token_is(start, GROUPS) && starts_statement(file, start) ? start : NULL;
}

static gboolean is_in_plain_groups(const TkPatchFile *file, const TkToken *token) {
    const TkToken *brace = tk_patch_file_opener(file, token);
    const TkToken *group = brace ? group_of(file, brace) : NULL;
    return !brace || (group && is_in_plain_groups(file, group));
}

static TkSpan scope_of(const TkPatchFile *file, const TkToken *token) {
    const TkToken *brace = tk_patch_file_opener(file, token);
    return brace ? tk_span_within(brace) : tk_patch_file_all(file);
}

/* The bracket of a list that is written out, there or in a constant that nothing else uses. */
static const TkToken *find_list(TkRemoval *removal, TkSpan value, const TkToken *statement) {
    const TkPatchFile *file = removal->file;
    if (value.end - value.first > 2 && tk_tokens_match(value.end - 2, "as const"))
        value.end -= 2;
    if (tk_token_is(value.first, "["))
        return tk_token_skip(value.first) == value.end ? value.first : NULL;
    TkSpan scope = scope_of(file, statement);
    if (value.end != value.first + 1 ||
        tk_patch_file_count(file, value.first, scope, (TkSpan){0}) != 2)
        return NULL;
    for (const TkToken *token = scope.first; token < statement; token = tk_token_skip(token)) {
        if (!tk_token_is(token, "const") || token[1].hash != value.first->hash ||
            !starts_statement(file, token))
            continue;
        const TkToken *sign = tk_span_find((TkSpan){token, statement}, "= >=");
        if (!sign || !tk_token_is(sign + 1, "["))
            return NULL;
        const TkToken *end = tk_token_skip(sign + 1);
        end += tk_tokens_match(end, "as const") ? 2 : 0;
        end += tk_token_is(end, ";");
        removal->table = (TkSpan){token, end};
        return starts_statement(file, end) && end->kind == TK_TOKEN_WORD ? sign + 1 : NULL;
    }
    return NULL;
}

/* Where the test is all that a `for ... of` or a `forEach` does, that is its whole. */
static const TkToken *read_loop(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    const TkToken *body = tk_patch_file_opener(file, removal->whole.first);
    if (body + 1 != removal->whole.first || body + body->span != removal->whole.end ||
        body == tk_patch_file_all(file).first)
        return NULL;
    const TkToken *head = tk_token_is(body - 1, ")") ? tk_patch_file_opener(file, body - 1) : NULL;
    const TkToken *word = head ? tk_span_find(tk_span_within(head), "of") : NULL;
    const TkToken *call = tk_patch_file_opener(file, body);
    TkSpan value = {0};
    if (word && tk_token_is(start_of_call(file, head), "for")) {
        removal->whole = (TkSpan){head - 1, tk_token_skip(body)};
        value = (TkSpan){word + 1, body - 1};
    } else if (call && call - tk_patch_file_all(file).first > 2 &&
               tk_tokens_match(call - 2, ". forEach (") &&
               !(tk_token_is(call + 1, "(") && tk_span_find(tk_span_within(call + 1), ","))) {
        const TkToken *last = call - 3;
        value =
            (TkSpan){tk_token_is(last, "]") ? tk_patch_file_opener(file, last) : last, last + 1};
        removal->whole = (TkSpan){value.first, end_of_call(last)};
    }
    return value.first ? find_list(removal, value, removal->whole.first) : NULL;
}

static const char *read_test(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    const TkDefinition *definition = removal->definition;
    const TkToken *start = tk_tokens_at_line(file->tokens, definition->first_line);
    if (!tk_token_is(start, TESTS) || !starts_statement(file, start) || definition->case_count == 0)
        return TK_OBJECTION_MADE;
    removal->whole = (TkSpan){start, end_of_call(start)};
    if (removal->whole.end->kind != TK_TOKEN_END &&
        removal->whole.end->line == removal->whole.end[-1].last_line)
        return "it shares its lines with other code";
    if (tk_patch_file_holds(file, removal->whole,
                            "toMatchSnapshot toThrowErrorMatchingSnapshot toMatchFileSnapshot "
                            "matchSnapshot snapshot"))
        return TK_OBJECTION_SNAPSHOT;
    const TkToken *each = tk_span_find(removal->whole, "each for");
    const TkToken *list = NULL;
    if (each && tk_token_is(each + 1, "("))
        list = find_list(removal, tk_span_within(each + 1), start);
    else if (!each && !is_in_plain_groups(file, start))
        list = read_loop(removal);
    if (!starts_statement(file, removal->whole.first) ||
        !is_in_plain_groups(file, removal->whole.first))
        return TK_OBJECTION_MADE;
    if (list)
        tk_removal_number_rows(removal, list);
    removal->table = list ? removal->table : (TkSpan){0};
    removal->is_complete = tk_removal_has_all_cases(removal);
    return NULL;
}

typedef enum {
    HOLDS_ONLY_SET_UP,
    HOLDS_OTHER_CALLS, /* which may or may not declare tests */
    HOLDS_TESTS,
} Content;

static Content content_of(const TkPatchFile *file, TkSpan scope) {
    Content content = HOLDS_ONLY_SET_UP;
    for (const TkToken *token = scope.first; token < scope.end; token = tk_token_skip(token)) {
        if (tk_is_cut(file, token))
            continue;
        if (tk_token_is(token, TESTS " " GROUPS) && tk_token_is(token + 1, "( ."))
            return HOLDS_TESTS;
        if (token->span > 0 && tk_patch_file_holds(file, tk_span_within(token), TESTS) &&
            !tk_token_is(tk_token_skip(token), "from ="))
            return HOLDS_TESTS;
        if (starts_statement(file, token) && token->kind != TK_TOKEN_LITERAL &&
            !tk_token_is(token, HOOKS " import const let var function class type interface async "
                                      "vi jest from = ;"))
            content = HOLDS_OTHER_CALLS;
    }
    return content;
}

/* A runner fails a group or a file without tests, so that goes with its last one. */
static const char *cut_statement(TkRemoval *removal, TkSpan statement) {
    TkPatchFile *file = removal->file;
    const TkToken *brace = tk_patch_file_opener(file, statement.first);
    tk_cut_statement(removal->cuts, file, statement);
    if (removal->table.first)
        tk_cut_statement(removal->cuts, file, removal->table);
    Content content = content_of(file, scope_of(file, statement.first));
    if (content != HOLDS_ONLY_SET_UP)
        return content == HOLDS_TESTS ? NULL : TK_OBJECTION_LAST;
    if (brace) {
        const TkToken *group = group_of(file, brace);
        return group ? cut_statement(removal, (TkSpan){group, end_of_call(group)})
                     : TK_OBJECTION_LAST;
    }
    tk_cut_file(removal->cuts, file);
    return tk_removal_may_delete_file(removal) ? NULL : TK_OBJECTION_LAST;
}

static const char *remove_test(TkRemoval *removal) {
    return cut_statement(removal, removal->whole);
}

/* From `import ... from "path"` or `const ... = require("path");`. */
static void cut_import(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    const TkToken *list = tk_patch_file_opener(file, word);
    TkSpan names = list ? (TkSpan){list, tk_token_skip(list)} : (TkSpan){word, word + 1};
    while (names.first > tk_patch_file_all(file).first && tk_token_is(names.first - 1, "* as type"))
        names.first--;
    const TkToken *keyword = tk_patch_file_before(file, names.first);
    gboolean is_import =
        tk_token_is(keyword, "import") && tk_tokens_match(names.end, "from LITERAL");
    gboolean is_required =
        tk_token_is(keyword, "const") && tk_tokens_match(names.end, "= require ( LITERAL ) ;");
    if ((!is_import && !is_required) || tk_patch_file_opener(file, keyword) ||
        tk_token_is(word + 1, "as :"))
        return;
    const TkToken *end = names.end + (is_import ? 2 : 5);
    TkSpan statement = {keyword, end + tk_token_is(end, ";")};
    if (!tk_is_unused(file, word, statement) || tk_token_is(end, "with assert"))
        return;
    TkSpan item = {word, word + 1};
    while (list && !tk_token_is(item.first - 1, "{ ,"))
        item.first--;
    if (list)
        tk_cut_item(removal->cuts, file, item, TRUE);
    if (!list || tk_patch_file_from(file, list + 1) == list + list->span)
        tk_cut_statement(removal->cuts, file, statement);
}

/* JSX uses some names without writing them. */
static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    if (word == tk_patch_file_all(file).first || tk_token_is(word, "React h jsx Fragment"))
        return;
    cut_import(removal, file, word);
    if (!tk_tokens_match(word - 1, "function WORD (") || !starts_statement(file, word - 1) ||
        !tk_token_is(tk_token_skip(word + 1), "{"))
        return;
    TkSpan function = {word - 1, tk_token_skip(tk_token_skip(word + 1))};
    if (tk_is_unused(file, word, function))
        tk_cut_statement(removal->cuts, file, function);
}

const TkRemover tk_javascript_remover = {read_test, remove_test, cut_unused};
