#include "patch/excerpts.h"

#include "patch/removal.h"
#include "source/test_text.h"
#include "suite/siblings.h"
#include "util/strings.h"

#define ELLIPSIS "\xe2\x80\xa6"

struct TkExcerpts {
    const TkSuite *suite;
    TkProject *project; /* or NULL */
    TkSiblings *siblings;
    GHashTable *removals; /* by the list of siblings; none is carried out */
    GHashTable *rows;     /* 1 + the row of each TkTest that has one */
};

static void free_removal(gpointer removal) {
    tk_removal_clear(removal);
    g_free(removal);
}

TkExcerpts *tk_excerpts_new(const TkSuite *suite, const char *root) {
    gboolean is_here = root && g_file_test(root, G_FILE_TEST_IS_DIR);
    TkExcerpts excerpts = {
        suite, is_here ? tk_project_new(root, NULL) : NULL, tk_siblings_new(suite),
        g_hash_table_new_full(NULL, NULL, NULL, free_removal), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&excerpts, sizeof excerpts);
}

void tk_excerpts_free(TkExcerpts *excerpts) {
    g_hash_table_unref(excerpts->rows);
    g_hash_table_unref(excerpts->removals);
    tk_siblings_free(excerpts->siblings);
    g_clear_pointer(&excerpts->project, tk_project_free);
    g_free(excerpts);
}

static const TkRemoval *read_table(TkExcerpts *excerpts, const GPtrArray *tests) {
    TkRemoval *removal = g_hash_table_lookup(excerpts->removals, tests);
    if (removal)
        return removal;
    removal = g_new(TkRemoval, 1);
    *removal = (TkRemoval){excerpts->suite, excerpts->project, .tests = tests};
    g_hash_table_insert(excerpts->removals, (gpointer)tests, removal);
    gboolean has_rows = !tk_removal_read(removal) && removal->rows;
    for (guint index = 0; has_rows && index < tests->len; index++) {
        if (removal->row_numbers[index] < removal->rows->len)
            g_hash_table_insert(excerpts->rows, tests->pdata[index],
                                GUINT_TO_POINTER(removal->row_numbers[index] + 1));
    }
    return removal;
}

static const char *end_of(TkSpan span) {
    return span.end[-1].text + span.end[-1].length;
}

static void append_text(GString *text, const char *start, const char *end) {
    g_string_append_len(text, start, end - start);
}

/* From the start of its first line, and with only one of the rows if it holds them. */
static void append_span(GString *text, const TkRemoval *removal, TkSpan span, guint row) {
    const TkPatchFile *file = removal->file;
    const char *start = span.first->text - tk_patch_line(file, span.first->line)->indent *
                                               tk_patch_file_starts_line(file, span.first);
    TkSpan first = tk_span_at(removal->rows, 0);
    TkSpan last = tk_span_at(removal->rows, removal->rows->len - 1);
    TkSpan own = tk_span_at(removal->rows, row);
    if (tk_span_holds(span, first.first)) {
        append_text(text, start, first.first->text);
        g_string_append(text, row > 0 ? ELLIPSIS " " : "");
        append_text(text, own.first->text, end_of(own));
        g_string_append(text, own.first < last.first ? " " ELLIPSIS : "");
        start = end_of(last);
    }
    append_text(text, start, end_of(span));
    g_string_append_c(text, '\n');
}

static char *text_with_row(const TkRemoval *removal, guint row) {
    GString *text = g_string_new(NULL);
    TkSpan own = tk_span_at(removal->rows, row);
    if (!tk_span_holds(removal->whole, own.first)) {
        guint indent = removal->whole.first
                           ? tk_patch_line(removal->file, removal->whole.first->line)->indent
                           : 0;
        g_string_append_printf(text, "%*s" ELLIPSIS " ", (int)indent, "");
        append_text(text, own.first->text, end_of(own));
        g_string_append(text, " " ELLIPSIS "\n");
    }
    if (removal->whole.first)
        append_span(text, removal, removal->whole, row);
    return g_string_free(text, FALSE);
}

static char *text_of(TkExcerpts *excerpts, guint number) {
    const TkTest *test = tk_suite_test(excerpts->suite, number);
    const GPtrArray *siblings = tk_siblings_of(excerpts->siblings, number);
    const TkRemoval *removal =
        excerpts->project && siblings->len > 1 ? read_table(excerpts, siblings) : NULL;
    guint row = GPOINTER_TO_UINT(g_hash_table_lookup(excerpts->rows, test));
    return removal && row > 0 ? text_with_row(removal, row - 1)
                              : tk_test_text(excerpts->suite->sites, test);
}

static GStrv command_of(const TkTest *test) {
    return tk_test_is_whole_job(test) && !test->definition.file ? test->launch.command : NULL;
}

GStrv tk_excerpt_of(TkExcerpts *excerpts, guint test) {
    GStrv command = command_of(tk_suite_test(excerpts->suite, test));
    g_autofree char *text =
        command ? tk_command_quote((const char **)command) : text_of(excerpts, test);
    if (!text)
        return NULL;
    GStrv lines = g_strsplit(g_strchomp(text), "\n", -1);
    gsize indent = strspn(text, " \t");
    for (GStrv line = lines; *line; line++) {
        g_autofree char *whole = *line;
        g_autoptr(GString) own = g_string_new(whole + MIN(indent, strspn(whole, " \t")));
        g_string_replace(own, "\t", "    ", 0);
        *line = g_strdup(g_strchomp(own->str));
    }
    return lines;
}

static GPtrArray *list_values(TkExcerpts *excerpts, guint number) {
    const TkTest *test = tk_suite_test(excerpts->suite, number);
    GPtrArray *values = tk_strings_new();
    for (GStrv word = command_of(test); word && *word; word++)
        g_ptr_array_add(values, g_strdup(*word));
    const TkLanguage *language =
        test->definition.file ? tk_language_of(test->definition.file) : NULL;
    g_autofree char *text = language ? text_of(excerpts, number) : NULL;
    g_autoptr(GArray) tokens = text ? tk_tokens_of(text, language) : NULL;
    for (guint index = 0; tokens && index < tokens->len; index++) {
        const TkToken *token = &g_array_index(tokens, TkToken, index);
        gboolean is_negative = index > 1 && tk_token_is(token - 1, "-") &&
                               token[-2].kind == TK_TOKEN_SIGN && !tk_token_is(token - 2, ") ]");
        /* A docstring is no value. */
        if (tk_token_is_constant(token) && !g_str_has_prefix(token->text, "\"\"\""))
            tk_strings_add(values, "%s%.*s", is_negative ? "-" : "", (int)token->length,
                           token->text);
    }
    return values;
}

GPtrArray *tk_excerpt_own_values(TkExcerpts *excerpts, guint test, guint other) {
    g_autoptr(GPtrArray) all = list_values(excerpts, test);
    g_autoptr(GPtrArray) others = list_values(excerpts, other);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < others->len; index++)
        g_hash_table_add(seen, others->pdata[index]);
    GPtrArray *own = tk_strings_new();
    for (guint index = 0; others->len > 0 && index < all->len; index++) {
        if (g_hash_table_add(seen, all->pdata[index]))
            g_ptr_array_add(own, g_strdup(all->pdata[index]));
    }
    return own;
}
