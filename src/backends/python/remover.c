/* Removes Python's tests: functions, methods, and the rows of a `parametrize`. */
#include "backends/python/language.h"
#include "patch/removal.h"
#include "util/strings.h"

static gboolean starts_statement(const TkPatchFile *file, const TkToken *token) {
    TkSpan all = tk_patch_file_all(file);
    return token == all.first || token == all.end ||
           (!tk_patch_file_opener(file, token) && token[-1].last_line < token->line &&
            !tk_token_is(token - 1, "\\"));
}

static guint indent_of(const TkPatchFile *file, const TkToken *token) {
    return token->kind == TK_TOKEN_END ? 0 : tk_patch_line(file, token->line)->indent;
}

static const TkToken *start_of_statement(const TkPatchFile *file, const TkToken *token) {
    while (!starts_statement(file, token))
        token--;
    return token;
}

/* The statement that holds a token, with its decorators and its body. */
static TkSpan statement_of(const TkPatchFile *file, const TkToken *token) {
    TkSpan all = tk_patch_file_all(file);
    TkSpan span = {start_of_statement(file, token), token + 1};
    guint indent = indent_of(file, span.first);
    while (span.end < all.end &&
           !(starts_statement(file, span.end) && indent_of(file, span.end) <= indent))
        span.end++;
    while (span.first > all.first && tk_token_is(start_of_statement(file, span.first - 1), "@"))
        span.first = start_of_statement(file, span.first - 1);
    return span;
}

/* The first token of the statement whose body holds this one; NULL at the top of the file. */
static const TkToken *parent_of(const TkPatchFile *file, const TkToken *start) {
    guint indent = indent_of(file, start);
    while (indent > 0 && start > tk_patch_file_all(file).first) {
        start = start_of_statement(file, start - 1);
        if (indent_of(file, start) < indent)
            return start;
    }
    return NULL;
}

static gboolean is_in_other_file(const TkRemoval *removal, const TkToken *name) {
    g_autofree char *word = tk_token_text(name);
    g_autofree char *module = tk_removal_stem(removal->file);
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, word);
    for (guint index = 0; index < files->len; index++) {
        if (files->pdata[index] != removal->file &&
            tk_removal_file_holds(files->pdata[index], module))
            return TRUE;
    }
    return FALSE;
}

/* The bracket of a list that is written out, there or in a constant that nothing else uses. */
static const TkToken *find_list(TkRemoval *removal, TkSpan value) {
    const TkPatchFile *file = removal->file;
    if (value.end == value.first + 1 && value.first->kind == TK_TOKEN_WORD) {
        g_autofree char *word = tk_token_text(value.first);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, word);
        const TkToken *name = mentions->len == 2 ? mentions->pdata[0] : NULL;
        if (!name || !tk_tokens_match(name, "WORD =") || !starts_statement(file, name) ||
            indent_of(file, name) > 0 || is_in_other_file(removal, name))
            return NULL;
        value = (TkSpan){name + 2, statement_of(file, name).end};
    }
    return tk_token_is(value.first, "[ (") && tk_token_skip(value.first) == value.end &&
                   !tk_span_find(tk_span_within(value.first), "for lambda")
               ? value.first
               : NULL;
}

/* By its keyword, or else its position. It is empty if there is none. */
static TkSpan find_argument(const GArray *arguments, const char *keyword, guint position) {
    for (guint index = 0; index < arguments->len; index++) {
        TkSpan own = tk_span_at(arguments, index);
        if (tk_token_is(own.first, keyword) && tk_token_is(own.first + 1, "="))
            return (TkSpan){own.first + 2, own.end};
        if (index == position && !tk_tokens_match(own.first, "WORD ="))
            return own;
    }
    return (TkSpan){0};
}

static void read_rows(TkRemoval *removal, const TkToken *call) {
    g_autoptr(GArray) arguments = tk_tokens_split(call);
    TkSpan values = find_argument(arguments, "argvalues", 1);
    TkSpan ids = find_argument(arguments, "ids", 3);
    const TkToken *list = values.first ? find_list(removal, values) : NULL;
    gboolean has_labels = ids.first && !tk_token_is(ids.first, "lambda str repr None");
    const TkToken *labels = has_labels ? find_list(removal, ids) : NULL;
    if (!list || (has_labels && !labels))
        return;
    tk_removal_number_rows(removal, list);
    removal->keeps_comma = tk_token_is(list, "(") || (labels && tk_token_is(labels, "("));
    removal->labels = labels ? tk_tokens_split(labels) : NULL;
    if (removal->rows && labels && removal->labels->len != removal->rows->len)
        g_clear_pointer(&removal->rows, g_array_unref);
}

/* A decorator may make tests of other names from it. */
static gboolean is_named_after(const TkTest *test, const TkToken *name) {
    g_autofree char *text = tk_token_text(name);
    g_autofree char *pattern = g_strconcat("[:.]", text, "(\\[.*\\])?$", NULL);
    return g_regex_match_simple(pattern, test->name, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

/* Among the bases of a class, in any file. */
static gboolean has_subclass(const TkRemoval *removal, const TkToken *class) {
    if (is_in_other_file(removal, class + 1))
        return TRUE;
    g_autofree char *name = tk_token_text(class + 1);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(removal->file, name);
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *bracket = tk_patch_file_opener(removal->file, mentions->pdata[index]);
        if (bracket && bracket - tk_patch_file_all(removal->file).first >= 2 &&
            tk_token_is(bracket - 2, "class"))
            return TRUE;
    }
    return FALSE;
}

static const char *read_test(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    TkSpan lines =
        tk_patch_file_span(file, removal->definition->first_line, removal->definition->last_line);
    const TkToken *keyword = tk_span_find(lines, "def");
    if (!keyword || keyword[1].kind != TK_TOKEN_WORD)
        return "it is no function";
    removal->name = keyword + 1;
    removal->whole = statement_of(file, keyword);
    for (guint index = 0; index < removal->tests->len; index++) {
        if (!is_named_after(tk_removal_test(removal, index), removal->name))
            return TK_OBJECTION_MADE;
        if (tk_removal_test(removal, index)->definition.case_count == 0)
            return TK_OBJECTION_INHERITED;
    }
    const TkToken *parent = parent_of(file, removal->whole.first);
    if (parent && !tk_token_is(parent, "class"))
        return "it stands within another statement";
    if (parent && has_subclass(removal, parent))
        return TK_OBJECTION_SUBCLASS;
    if (tk_token_is(keyword + 2, "(") &&
        tk_span_find(tk_span_within(keyword + 2), "snapshot data_regression file_regression"))
        return TK_OBJECTION_SNAPSHOT;
    removal->is_complete = tk_removal_has_all_cases(removal);
    const TkToken *mark = tk_span_find((TkSpan){removal->whole.first, keyword}, "parametrize");
    if (mark && tk_token_is(mark + 1, "(") &&
        !tk_span_find((TkSpan){mark + 1, keyword}, "parametrize"))
        read_rows(removal, mark + 1);
    return NULL;
}

/* A second definition in its scope would take its place. One in another class is a namesake. */
static const char *find_use(const TkRemoval *removal, const TkToken *parent) {
    g_autofree char *name = tk_token_text(removal->name);
    g_autofree char *module = tk_removal_stem(removal->file);
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, name);
    for (guint number = 0; number < files->len; number++) {
        const TkPatchFile *file = files->pdata[number];
        if (file != removal->file && !tk_removal_file_holds(file, module))
            continue;
        if (!file->tokens)
            return tk_objection_named(file, NULL);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, name);
        for (guint index = 0; index < mentions->len; index++) {
            const TkToken *token = mentions->pdata[index];
            const TkToken *start = start_of_statement(file, token);
            gboolean is_namesake = start < token && tk_token_is(token - 1, "def") &&
                                   (file != removal->file || parent_of(file, start) != parent);
            if (!is_namesake && !(file == removal->file && tk_span_holds(removal->whole, token)))
                return tk_objection_named(file, token);
        }
    }
    return NULL;
}

/* Whether a class still has a test, or may get one from a base or by an assignment. */
static gboolean may_hold_tests(const TkPatchFile *file, const TkToken *class, TkSpan whole) {
    if (tk_token_is(class + 2, "(") && class[2].span > 1 &&
        !tk_token_is(class + 1 + class[2].span, "TestCase IsolatedAsyncioTestCase object"))
        return TRUE;
    for (const TkToken *token = class + 2; token < whole.end; token = tk_token_skip(token)) {
        gboolean is_defined = tk_token_is(token - 1, "def") || starts_statement(file, token);
        if (!tk_is_cut(file, token) &&
            (tk_token_is(token, "class") || (is_defined && g_str_has_prefix(token->text, "test"))))
            return TRUE;
    }
    return FALSE;
}

/* A class goes with its last test, where that is plain. */
static const char *cut_member(TkRemoval *removal, TkSpan member) {
    TkPatchFile *file = removal->file;
    const TkToken *class = parent_of(file, member.first);
    tk_cut_statement(removal->cuts, file, member);
    if (!class)
        return NULL;
    TkSpan whole = statement_of(file, class);
    if (tk_token_is(class, "class") && !may_hold_tests(file, class, whole) &&
        tk_is_unused(file, class + 1, whole) && !is_in_other_file(removal, class + 1))
        return cut_member(removal, whole);
    const TkToken *colon = tk_span_find((TkSpan){class, whole.end}, ":");
    return colon && tk_patch_file_from(file, colon + 1) < whole.end ? NULL : TK_OBJECTION_LAST;
}

static const char *remove_test(TkRemoval *removal) {
    const char *objection = find_use(removal, parent_of(removal->file, removal->whole.first));
    return objection ? objection : cut_member(removal, removal->whole);
}

/* pytest finds a fixture by its name, also for another fixture. */
static gboolean is_fixture(const TkRemoval *removal, const TkToken *word) {
    for (guint index = 0; index < removal->tests->len; index++) {
        const char *fixtures = tk_removal_test(removal, index)->definition.fixtures;
        if (fixtures && tk_token_is(word, fixtures))
            return TRUE;
    }
    return FALSE;
}

/* `import a.b` may be there for what it does. */
static void cut_import(TkRemoval *removal, TkSpan statement, const TkToken *word) {
    TkPatchFile *file = removal->file;
    const TkToken *keyword = tk_span_find(statement, "import");
    if (!keyword || word <= keyword || tk_span_find(statement, "; \\") ||
        tk_token_is(word - 1, ".") || tk_token_is(word + 1, ". as"))
        return;
    TkSpan item = {word, word + 1};
    while (!tk_token_is(item.first - 1, "import , ("))
        item.first--;
    tk_cut_item(removal->cuts, file, item, TRUE);
    const TkToken *rest = tk_patch_file_from(file, keyword + 1 + tk_token_is(keyword + 1, "("));
    if (rest >= statement.end || rest->kind != TK_TOKEN_WORD)
        tk_cut_statement(removal->cuts, file, statement);
}

static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    const TkToken *start = start_of_statement(file, word);
    if (indent_of(file, start) > 0 || is_fixture(removal, word) ||
        g_ascii_strncasecmp(word->text, "test", strlen("test")) == 0)
        return;
    TkSpan statement = statement_of(file, word);
    gboolean is_import = tk_token_is(start, "import from");
    gboolean is_helper = statement.first == word - 1 && tk_token_is(start, "def");
    gboolean is_table = start == word && tk_tokens_match(word, "WORD = [|(|{|LITERAL") &&
                        tk_token_skip(word + 2) == statement.end;
    if (!(is_import || is_helper || is_table) || !tk_is_unused(file, word, statement) ||
        is_in_other_file(removal, word))
        return;
    if (is_import)
        cut_import(removal, statement, word);
    else
        tk_cut_statement(removal->cuts, file, statement);
}

/* A file goes if only its docstring and its imports from the future are left. */
static const char *finish(TkRemoval *removal) {
    const TkPatchFile *file = removal->file;
    const TkToken *token = tk_patch_file_from(file, tk_patch_file_all(file).first);
    while ((token->kind == TK_TOKEN_LITERAL && !strstr(token->text, ">>>")) ||
           tk_tokens_match(token, "from __future__") || tk_tokens_match(token, "import pytest"))
        token = tk_patch_file_from(file, statement_of(file, token).end);
    if (token->kind == TK_TOKEN_END && tk_removal_may_delete_file(removal))
        tk_cut_file(removal->cuts, removal->file);
    return NULL;
}

const TkRemover tk_python_remover = {read_test, remove_test, cut_unused, finish};
