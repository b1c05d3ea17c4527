/* Removes Go's tests: functions, calls of t.Run with a literal name, and rows of a table. */
#include "backends/go/language.h"
#include "backends/go/unused.h"
#include "patch/removal.h"
#include "util/strings.h"

#include <stdlib.h>

/* From a token to the end of its statement. */
static TkSpan statement_at(const TkToken *keyword) {
    TkSpan span = {keyword, keyword + 1};
    while (span.end->kind != TK_TOKEN_END && span.end->line == span.end[-1].last_line)
        span.end = tk_token_skip(span.end);
    return span;
}

/* As a subtest's name has it. It is empty unless the literal is plain. */
static char *name_in(const TkToken *literal) {
    gboolean is_plain = literal->kind == TK_TOKEN_LITERAL && strchr("\"`", *literal->text) &&
                        !memchr(literal->text, '\\', literal->length);
    return is_plain ? g_strdelimit(tk_token_unquoted(literal), " ", '_') : g_strdup("");
}

/* What follows the function in a subtest's name; NULL for any other test. */
static const char *subtest_of(const TkTest *test) {
    const char *function = strchr(test->name, ':');
    const char *slash = function ? strchr(function, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

/* Go numbers the rows that repeat a name. Returns whether every test has found its row. */
static gboolean match_rows(TkRemoval *removal, const GPtrArray *names) {
    g_autoptr(GHashTable) rows = tk_string_table_new();
    for (guint row = 0; row < names->len; row++) {
        const char *plain = names->pdata[row];
        char *name = g_strdup(plain);
        for (guint count = 1; g_hash_table_contains(rows, name); count++) {
            g_free(name);
            name = g_strdup_printf("%s#%02u", plain, count);
        }
        g_hash_table_insert(rows, name, GUINT_TO_POINTER(row + 1));
    }
    for (guint index = 0; index < removal->tests->len; index++) {
        const char *subtest = subtest_of(tk_removal_test(removal, index));
        guint row = subtest ? GPOINTER_TO_UINT(g_hash_table_lookup(rows, subtest)) : 0;
        removal->row_numbers[index] = row - 1;
        if (row == 0)
            return FALSE;
    }
    return TRUE;
}

/* Where a field stands in a row that does not name its fields; TK_NO_ROW if that is not known. */
static guint position_of_field(const TkToken *table, const TkToken *field,
                               const TkPatchFile *file) {
    const TkToken *fields =
        tk_token_is(table - 1, "}") ? tk_patch_file_opener(file, table - 1) : NULL;
    if (table[-1].kind == TK_TOKEN_WORD) {
        g_autofree char *type = tk_token_text(table - 1);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, type);
        for (guint index = 0; index < mentions->len; index++) {
            const TkToken *name = mentions->pdata[index];
            fields = name < table && tk_tokens_match(name, "WORD struct {") ? name + 2 : fields;
        }
    }
    guint position = 0;
    for (const TkToken *token = fields ? fields + 1 : NULL; fields && token < fields + fields->span;
         token = tk_token_skip(token)) {
        if (!tk_token_is(token - 1, "{ , ;") && token[-1].last_line == token->line)
            continue;
        if (token->hash == field->hash)
            return position;
        position++;
    }
    return TK_NO_ROW;
}

/* `field` is NULL where the key of a map is the name. */
static char *name_of_row(TkSpan row, const TkToken *field, guint position) {
    if (!field)
        return tk_tokens_match(row.first, "LITERAL :") ? name_in(row.first) : g_strdup("");
    const TkToken *brace = tk_span_find(row, "{");
    g_autoptr(GArray) values = brace ? tk_tokens_split(brace) : NULL;
    for (guint index = 0; values && index < values->len; index++) {
        TkSpan value = tk_span_at(values, index);
        gboolean is_keyed = tk_tokens_match(value.first, "WORD :");
        if ((is_keyed ? value.first->hash == field->hash : index == position) &&
            value.end == value.first + (is_keyed ? 3 : 1))
            return name_in(value.end - 1);
    }
    return g_strdup("");
}

/* The brace of the literal that a loop goes through, there or in a variable of its own. */
static const TkToken *find_table(const TkRemoval *removal, const TkToken *range,
                                 const TkToken *body) {
    const TkPatchFile *file = removal->file;
    if (tk_token_is(body - 1, "}"))
        return tk_patch_file_opener(file, body - 1);
    if (body != range + 2)
        return NULL;
    g_autofree char *word = tk_token_text(range + 1);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, word);
    const TkToken *name = NULL;
    for (guint index = 0; index < mentions->len; index++) {
        const TkToken *token = mentions->pdata[index];
        if (token == range + 1 || token->kind != TK_TOKEN_WORD ||
            !tk_span_holds(removal->whole, token))
            continue;
        if (name)
            return NULL;
        name = token;
    }
    if (!name || !(tk_tokens_match(name + 1, ": = [|map") || tk_tokens_match(name + 1, "= [|map")))
        return NULL;
    const TkToken *last = statement_at(name).end - 1;
    return tk_token_is(last, "}") ? tk_patch_file_opener(file, last) : NULL;
}

/* For `for _, row := range TABLE { ... t.Run(row.field, ...) }`, or with the key of a map. */
static void read_table(TkRemoval *removal, const TkToken *run) {
    const TkToken *body = tk_patch_file_opener(removal->file, run);
    const TkToken *outer = tk_patch_file_opener(removal->file, body);
    const TkToken *loop = NULL;
    for (const TkToken *token = outer; outer && token < body;
         token = token == outer ? token + 1 : tk_token_skip(token))
        loop = tk_token_is(token, "for") ? token : loop;
    if (!loop || tk_token_skip(outer) != removal->whole.end ||
        !tk_tokens_match(loop, "for WORD , WORD : = range") ||
        statement_at(loop).end != tk_token_skip(body))
        return;
    const TkToken *argument = run + 2;
    gboolean is_by_key = tk_tokens_match(argument, "WORD ,") && argument->hash == loop[1].hash;
    gboolean is_by_field = tk_tokens_match(argument, "WORD . WORD ,") &&
                           argument->hash == loop[3].hash && tk_token_is(loop + 1, "_");
    const TkToken *table = is_by_key || is_by_field ? find_table(removal, loop + 6, body) : NULL;
    if (!table)
        return;
    const TkToken *field = is_by_field ? argument + 2 : NULL;
    guint position = field ? position_of_field(table, field, removal->file) : 0;
    g_autoptr(GArray) rows = tk_tokens_split(table);
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint row = 0; row < rows->len; row++)
        g_ptr_array_add(names, name_of_row(tk_span_at(rows, row), field, position));
    removal->rows = match_rows(removal, names) ? g_steal_pointer(&rows) : NULL;
}

static void read_subtests(TkRemoval *removal) {
    const TkToken *body = tk_patch_file_opener(removal->file, removal->whole.end - 1);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(TkSpan));
    g_autoptr(GPtrArray) names = tk_strings_new();
    const TkToken *latest = NULL;
    guint count = 0;
    for (const TkToken *token = body; token && token < removal->whole.end; token++) {
        if (!tk_tokens_match(token, "WORD . Run (") || token->hash != removal->name[2].hash)
            continue;
        latest = token + 2;
        count++;
        if (tk_patch_file_opener(removal->file, token) != body ||
            !tk_patch_file_starts_line(removal->file, token) ||
            !tk_tokens_match(token + 4, "LITERAL ,"))
            continue;
        g_array_append_vals(calls, &(TkSpan){token, tk_token_skip(token + 3)}, 1);
        g_ptr_array_add(names, name_in(token + 4));
    }
    removal->are_statements = count > 0 && calls->len == count;
    if (removal->are_statements && match_rows(removal, names))
        removal->rows = g_steal_pointer(&calls);
    else if (count == 1 && calls->len == 0)
        read_table(removal, latest);
}

static const char *read_test(TkRemoval *removal) {
    const TkToken *keyword =
        tk_tokens_at_line(removal->file->tokens, removal->definition->first_line);
    if (!tk_tokens_match(keyword, "func WORD (") || !strchr(tk_removal_test(removal, 0)->name, ':'))
        return TK_OBJECTION_MADE;
    removal->name = keyword + 1;
    removal->whole = statement_at(keyword);
    if (!g_str_has_prefix(removal->name->text, "Test"))
        return "an example or a fuzz target is more than a test";
    if (tk_span_find(removal->whole, ";"))
        return "it shares its lines with other code";
    removal->is_complete = !subtest_of(tk_removal_test(removal, 0));
    if (!removal->is_complete)
        read_subtests(removal);
    return NULL;
}

/* In the package's folder, and outside a declaration. */
static const char *find_use(const TkRemoval *removal, const TkToken *name, TkSpan declaration) {
    g_autofree char *word = tk_token_text(name);
    g_autofree char *folder = g_path_get_dirname(removal->file->name);
    g_autoptr(GPtrArray) files = tk_removal_holders(removal, word);
    for (guint number = 0; number < files->len; number++) {
        const TkPatchFile *file = files->pdata[number];
        g_autofree char *own_folder = g_path_get_dirname(file->name);
        if (!g_str_equal(folder, own_folder))
            continue;
        if (!file->tokens)
            return tk_objection_named(file, NULL);
        g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, word);
        for (guint index = 0; index < mentions->len; index++) {
            if (file != removal->file || !tk_span_holds(declaration, mentions->pdata[index]))
                return tk_objection_named(file, mentions->pdata[index]);
        }
    }
    return NULL;
}

static const char *remove_test(TkRemoval *removal) {
    tk_cut_statement(removal->cuts, removal->file, removal->whole);
    return find_use(removal, removal->name, removal->whole);
}

static void cut_unused(TkRemoval *removal, TkPatchFile *file, const TkToken *word) {
    if (word == tk_patch_file_all(file).first || tk_patch_file_opener(file, word) ||
        !tk_token_is(word - 1, "func") || !g_ascii_islower(*word->text) ||
        tk_token_is(word, "init main"))
        return;
    TkSpan function = statement_at(word - 1);
    if (!tk_span_find(function, ";") && !find_use(removal, word, function))
        tk_cut_statement(removal->cuts, file, function);
}

const TkRemover tk_go_remover = {read_test, remove_test, cut_unused, tk_go_finish_removal};
