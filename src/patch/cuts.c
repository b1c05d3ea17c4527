#include "patch/cuts.h"

#include "util/patterns.h"

#include <string.h>

void tk_cuts_keep(TkCuts *cuts) {
    g_array_set_size(cuts->made, 0);
    cuts->number++;
}

void tk_cuts_undo(TkCuts *cuts) {
    for (guint index = 0; index < cuts->made->len; index++) {
        TkCut cut = g_array_index(cuts->made, TkCut, index);
        for (gsize offset = cut.start; offset < cut.end; offset++)
            cut.file->cuts[offset] *= cut.file->cuts[offset] != cuts->number;
        cut.file->deletion *= cut.file->deletion != cuts->number;
    }
    tk_cuts_keep(cuts);
}

static void cut_bytes(TkCuts *cuts, TkPatchFile *file, gsize start, gsize end) {
    for (gsize offset = start; offset < end; offset++)
        file->cuts[offset] = file->cuts[offset] ? file->cuts[offset] : cuts->number;
    g_array_append_vals(cuts->made, &(TkCut){file, start, end}, 1);
}

void tk_cut_file(TkCuts *cuts, TkPatchFile *file) {
    cut_bytes(cuts, file, 0, file->size);
    file->deletion = cuts->number;
}

/* The next line that is not cut, where `step` is 1 or -1. It is 0 beyond either end. */
static guint neighbour(const TkPatchFile *file, guint number, int step) {
    do
        number += step;
    while (number > 0 && number < file->lines->len &&
           file->cuts[tk_patch_line(file, number)->end - 1]);
    return number < file->lines->len ? number : 0;
}

static TkLineKind kind_of(const TkPatchFile *file, guint number) {
    return tk_patch_line(file, number)->kind;
}

/* Such as "# --- parsing ---", which heads more than what follows it at once. */
static gboolean is_banner(const TkPatchFile *file, guint number) {
    const TkPatchLine *line = tk_patch_line(file, number);
    g_autofree char *text = g_strndup(file->bytes + line->start, line->end - line->start);
    return tk_matches("([-=#~/*])\\1{3}|[-=]{3}|\\b(end)?region\\b|-(dis|en)able\\s", text,
                      G_REGEX_RAW);
}

/* The first line of the comments just above a line. Those at the top of a file are the file's. */
static guint top_of_comments(const TkPatchFile *file, guint first) {
    guint top = first;
    guint number = neighbour(file, first, -1);
    for (gboolean has_banner = FALSE; kind_of(file, number) == TK_LINE_COMMENT;
         number = neighbour(file, number, -1)) {
        has_banner |= is_banner(file, number);
        if (!has_banner && !tk_patch_line(file, number)->is_in_comment)
            top = number;
    }
    return number == 0 && top <= 1 ? first : top;
}

/* Returns how many there are beside a line. `beyond` gets the line after them. */
static guint count_blanks(const TkPatchFile *file, guint number, int step, guint *beyond) {
    guint count = 0;
    for (*beyond = neighbour(file, number, step); kind_of(file, *beyond) == TK_LINE_BLANK; count++)
        *beyond = neighbour(file, *beyond, step);
    return count;
}

static gboolean is_outer(const TkPatchFile *file, guint number, guint indent) {
    return number == 0 || tk_patch_line(file, number)->indent < indent;
}

/* In a run of short items, a comment above one also speaks of those that follow it. */
static void cut_lines(TkCuts *cuts, TkPatchFile *file, TkLineRange lines, gboolean is_short) {
    guint indent = tk_patch_line(file, lines.first)->indent;
    guint next = neighbour(file, lines.last, 1);
    for (; kind_of(file, next) == TK_LINE_COMMENT &&
           (tk_patch_line(file, next)->indent > indent || tk_patch_line(file, next)->is_in_comment);
         next = neighbour(file, next, 1))
        lines.last = next;
    if (!is_short || kind_of(file, next) != TK_LINE_CODE || is_outer(file, next, indent))
        lines.first = top_of_comments(file, lines.first);

    guint above = 0;
    guint below = 0;
    guint blanks_above = count_blanks(file, lines.first, -1, &above);
    guint blanks_below = count_blanks(file, lines.last, 1, &below);
    gboolean is_first = is_outer(file, above, indent) ||
                        (blanks_above == 0 && kind_of(file, above) == TK_LINE_COMMENT);
    if (is_outer(file, below, indent) || (!is_first && blanks_above < blanks_below))
        lines.first = above + 1;
    else
        lines.last = below - 1;
    cut_bytes(cuts, file, MAX(tk_patch_line(file, lines.first)->start, file->text_start),
              tk_patch_line(file, lines.last)->end);
}

static gboolean has_own_lines(const TkPatchFile *file, TkSpan span) {
    const TkToken *after = tk_patch_file_from(file, span.end);
    return tk_patch_file_starts_line(file, span.first) &&
           !tk_patch_line(file, span.first->line)->is_in_comment &&
           (after->kind == TK_TOKEN_END || after->line > span.end[-1].last_line);
}

/* It takes the spaces after it, or those before it where they would end a line or a list. */
static void cut_within_lines(TkCuts *cuts, TkPatchFile *file, TkSpan span) {
    gsize start = span.first->text - file->bytes;
    gsize end = span.end[-1].text + span.end[-1].length - file->bytes;
    gsize next = end;
    while (next < file->size && (file->cuts[next] || strchr(" \t", file->bytes[next])))
        next++;
    if (!strchr("\r\n)]};,", file->bytes[next]) || tk_patch_file_starts_line(file, span.first))
        end = next;
    else
        while (start > 0 && (file->cuts[start - 1] || strchr(" \t", file->bytes[start - 1])))
            start--;
    cut_bytes(cuts, file, start, end);
}

static void cut_span(TkCuts *cuts, TkPatchFile *file, TkSpan span, gboolean is_item) {
    /* The ends that pad a file's tokens have no place in its text. */
    TkSpan all = tk_patch_file_all(file);
    span = (TkSpan){MAX(span.first, all.first), MIN(span.end, all.end)};
    if (span.first >= span.end)
        return;
    /* A literal that is never closed takes the last line's end with it. */
    TkLineRange lines = {span.first->line, MIN(span.end[-1].last_line, file->lines->len - 1)};
    if (has_own_lines(file, span))
        cut_lines(cuts, file, lines, is_item || lines.first == lines.last);
    else
        cut_within_lines(cuts, file, span);
}

void tk_cut_statement(TkCuts *cuts, TkPatchFile *file, TkSpan span) {
    cut_span(cuts, file, span, FALSE);
}

void tk_cut_item(TkCuts *cuts, TkPatchFile *file, TkSpan span, gboolean takes_comma) {
    gboolean has_comma = tk_token_is(span.end, ",") && !tk_is_cut(file, span.end);
    const TkToken *before = tk_patch_file_before(file, span.first);
    span.end += has_comma;
    cut_span(cuts, file, span, TRUE);
    if (!has_comma && takes_comma && tk_token_is(before, ","))
        cut_bytes(cuts, file, before->text - file->bytes, before->text - file->bytes + 1);
}

void tk_cut_line(TkCuts *cuts, TkPatchFile *file, guint number) {
    cut_lines(cuts, file, (TkLineRange){number, number}, TRUE);
}
