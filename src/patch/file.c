#include "patch/file.h"

#include "source/text_lines.h"
#include "util/strings.h"

gsize tk_next_word(const char **text, const char *end) {
    while (*text < end && !tk_is_word_character(**text))
        (*text)++;
    gsize length = 0;
    while (*text + length < end && tk_is_word_character((*text)[length]))
        length++;
    return length;
}

static void index_words(TkPatchFile *file) {
    file->words =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    const char *text = file->bytes + file->text_start;
    for (gsize length = 0; (length = tk_next_word(&text, file->bytes + file->size)) > 0;
         text += length) {
        g_autofree char *word = g_strndup(text, length);
        GArray *offsets = g_hash_table_lookup(file->words, word);
        if (!offsets) {
            offsets = g_array_new(FALSE, FALSE, sizeof(gsize));
            g_hash_table_insert(file->words, g_steal_pointer(&word), offsets);
        }
        g_array_append_vals(offsets, &(gsize){text - file->bytes}, 1);
    }
}

static void split_lines(TkPatchFile *file) {
    g_array_append_vals(file->lines, &(TkPatchLine){.kind = TK_LINE_CODE}, 1);
    for (gsize start = 0; start < file->size;) {
        const char *text = file->bytes + start;
        gsize length = strcspn(text, "\n");
        TkLineKind filled = file->tokens ? TK_LINE_COMMENT : TK_LINE_CODE;
        TkPatchLine line = {start, start + length + (text[length] == '\n'), strspn(text, " \t"),
                            strspn(text, " \t\r\f") >= length ? TK_LINE_BLANK : filled};
        g_array_append_val(file->lines, line);
        start = line.end;
    }
}

static TkPatchLine *line_at(const TkPatchFile *file, guint number) {
    return &g_array_index(file->lines, TkPatchLine, MIN(number, file->lines->len - 1));
}

/* Between two tokens there are only spaces and comments. */
static void mark_block_comments(const TkPatchFile *file, const char *text, const char *end,
                                guint line) {
    const TkLineSyntax *syntax = file->language->lines;
    const char *comment_end = text;
    for (; text < end; text++) {
        gboolean is_free = text >= comment_end;
        if (is_free && (!syntax || syntax->has_block_comments) && g_str_has_prefix(text, "/*")) {
            comment_end = tk_skip_comment(text, syntax && syntax->nests_comments);
            comment_end = comment_end ? comment_end : end;
            is_free = FALSE;
        } else if (is_free && !g_ascii_isspace(*text)) {
            comment_end = text + strcspn(text, "\n");
        }
        if (*text != '\n')
            continue;
        line++;
        if (!is_free) {
            line_at(file, line)->is_in_comment = TRUE;
            line_at(file, line)->kind = TK_LINE_COMMENT;
        }
    }
}

static void mark_lines(const TkPatchFile *file) {
    TkSpan all = tk_patch_file_all(file);
    const char *gap = file->bytes + file->text_start;
    guint line = 1;
    for (const TkToken *token = all.first; token <= all.end; token++) {
        mark_block_comments(file, gap, token < all.end ? token->text : file->bytes + file->size,
                            line);
        line = token->last_line;
        for (guint own = token->line; token < all.end && own <= line; own++)
            line_at(file, own)->kind = TK_LINE_CODE;
        gap = token->kind == TK_TOKEN_DIRECTIVE ? file->bytes + line_at(file, line)->end - 1
                                                : token->text + token->length;
    }
}

/* An entry is 1 + a position, or 0. */
static void find_openers(TkPatchFile *file) {
    const TkToken *tokens = tk_patch_file_all(file).first;
    file->openers = g_new0(guint, file->tokens->len);
    for (guint index = 0, open = 0; index < file->tokens->len; index++) {
        file->openers[index] = open;
        if (tokens[index].span > 0)
            open = index + 1;
        else if (open > 0 && open - 1 + tokens[open - 1].span == index)
            open = file->openers[open - 1];
    }
}

static void pad_tokens(TkPatchFile *file) {
    const guint margin = 4;
    guint count = file->padded->len;
    TkToken end = g_array_index(file->padded, TkToken, count - 1);
    TkToken start = {TK_TOKEN_END, ""};
    for (guint index = 0; index < margin; index++) {
        g_array_prepend_val(file->padded, start);
        g_array_append_val(file->padded, end);
    }
    file->view = (GArray){(char *)&g_array_index(file->padded, TkToken, margin), count};
    file->tokens = &file->view;
}

TkPatchFile *tk_patch_file_new(const char *name, char *bytes, const TkLanguage *language) {
    TkPatchFile *file = g_new(TkPatchFile, 1);
    *file =
        (TkPatchFile){g_strdup(name),
                      bytes,
                      strlen(bytes),
                      g_str_has_prefix(bytes, TK_BYTE_ORDER_MARK) ? strlen(TK_BYTE_ORDER_MARK) : 0,
                      .language = language,
                      .lines = g_array_new(FALSE, FALSE, sizeof(TkPatchLine))};
    file->hash = tk_hash_source(bytes + file->text_start, file->size - file->text_start);
    file->cuts = g_new0(guint32, file->size + 1);
    file->padded = language ? tk_tokens_of(bytes + file->text_start, language) : NULL;
    if (file->padded)
        pad_tokens(file);
    split_lines(file);
    if (language && file->tokens) {
        mark_lines(file);
        find_openers(file);
        index_words(file);
        file->outline = language->tokens ? tk_outline(file->tokens, language->tokens) : NULL;
    }
    return file;
}

void tk_patch_file_free(TkPatchFile *file) {
    g_clear_pointer(&file->outline, tk_node_free);
    g_clear_pointer(&file->words, g_hash_table_unref);
    g_clear_pointer(&file->padded, g_array_unref);
    g_array_unref(file->lines);
    g_free(file->openers);
    g_free(file->cuts);
    g_free(file->bytes);
    g_free(file->name);
    g_free(file);
}

TkSpan tk_patch_file_span(const TkPatchFile *file, guint first_line, guint last_line) {
    return (TkSpan){tk_tokens_at_line(file->tokens, first_line),
                    tk_tokens_at_line(file->tokens, MAX(first_line, last_line) + 1)};
}

const TkToken *tk_patch_file_opener(const TkPatchFile *file, const TkToken *token) {
    const TkToken *first = tk_patch_file_all(file).first;
    if (token < first || token > tk_patch_file_all(file).end)
        return NULL;
    return file->openers[token - first] ? first + file->openers[token - first] - 1 : NULL;
}

const TkToken *tk_patch_file_before(const TkPatchFile *file, const TkToken *token) {
    TkSpan all = tk_patch_file_all(file);
    while (token > all.first && tk_is_cut(file, token - 1))
        token--;
    return token > all.first ? token - 1 : all.end;
}

const TkToken *tk_patch_file_from(const TkPatchFile *file, const TkToken *token) {
    while (tk_is_cut(file, token))
        token++;
    return token;
}

gboolean tk_patch_file_starts_line(const TkPatchFile *file, const TkToken *token) {
    const TkToken *before = tk_patch_file_before(file, token);
    return before->kind == TK_TOKEN_END || before->last_line < token->line;
}

gboolean tk_patch_file_holds(const TkPatchFile *file, TkSpan span, const char *choices) {
    for (const TkToken *token = span.first; token < span.end; token++) {
        if (!tk_is_cut(file, token) && tk_token_is(token, choices))
            return TRUE;
    }
    return FALSE;
}

/* NULL within a comment. The text of a directive is only its name. */
static const TkToken *token_at(const TkPatchFile *file, gsize offset) {
    TkSpan range = tk_patch_file_all(file);
    const char *place = file->bytes + offset;
    while (range.end - range.first > 1) {
        const TkToken *middle = range.first + (range.end - range.first) / 2;
        range = middle->text <= place ? (TkSpan){middle, range.end} : (TkSpan){range.first, middle};
    }
    const TkToken *token = range.first;
    if (token->kind == TK_TOKEN_END || place < token->text)
        return NULL;
    const char *end = token->kind == TK_TOKEN_DIRECTIVE
                          ? file->bytes + line_at(file, token->last_line)->end
                          : token->text + token->length;
    return place < end ? token : NULL;
}

GPtrArray *tk_patch_file_mentions(const TkPatchFile *file, const char *word) {
    GPtrArray *tokens = g_ptr_array_new();
    const GArray *offsets = g_hash_table_lookup(file->words, word);
    for (guint index = 0; offsets && index < offsets->len; index++) {
        gsize offset = g_array_index(offsets, gsize, index);
        const TkToken *token = file->cuts[offset] ? NULL : token_at(file, offset);
        if (token)
            g_ptr_array_add(tokens, (gpointer)token);
    }
    return tokens;
}

guint tk_patch_file_count(const TkPatchFile *file, const TkToken *word, TkSpan within,
                          TkSpan outside) {
    g_autofree char *text = tk_token_text(word);
    g_autoptr(GPtrArray) mentions = tk_patch_file_mentions(file, text);
    guint count = 0;
    for (guint index = 0; index < mentions->len; index++)
        count += tk_span_holds(within, mentions->pdata[index]) &&
                 !tk_span_holds(outside, mentions->pdata[index]);
    return count;
}
