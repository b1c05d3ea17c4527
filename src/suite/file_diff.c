#include "suite/file_diff.h"

#include "util/strings.h"

#include <string.h>

#define NOWHERE G_MAXUINT

static void clear_hunk(gpointer hunk) {
    g_ptr_array_unref(((TkHunk *)hunk)->lines);
}

static void free_diff(gpointer data) {
    TkFileDiff *diff = data;
    g_free(diff->path);
    g_free(diff->text);
    g_array_unref(diff->hunks);
    g_free(diff);
}

GPtrArray *tk_file_diffs_new(void) {
    return g_ptr_array_new_with_free_func(free_diff);
}

TkFileDiff *tk_file_diffs_add(GPtrArray *diffs, const char *path, gboolean is_opaque) {
    TkFileDiff *diff = g_new(TkFileDiff, 1);
    *diff = (TkFileDiff){g_strdup(path), is_opaque, g_array_new(FALSE, FALSE, sizeof(TkHunk))};
    g_array_set_clear_func(diff->hunks, clear_hunk);
    g_ptr_array_add(diffs, diff);
    return diff;
}

TkHunk *tk_file_diff_add_hunk(TkFileDiff *diff, guint start) {
    g_array_append_vals(diff->hunks, &(TkHunk){start, tk_strings_new()}, 1);
    return &g_array_index(diff->hunks, TkHunk, diff->hunks->len - 1);
}

static gboolean are_alike(const char *first, const char *second) {
    for (; *first && *first == *second; first++)
        second++;
    return !first[strspn(first, " \t\r")] && !second[strspn(second, " \t\r")];
}

static gboolean fits(const TkHunk *hunk, const GPtrArray *lines, guint position) {
    for (guint index = 0; index < hunk->lines->len; index++) {
        const char *line = hunk->lines->pdata[index];
        if (line[0] != '+' &&
            (position >= lines->len || !are_alike(line + 1, lines->pdata[position++])))
            return FALSE;
    }
    return position <= lines->len;
}

static guint locate(const TkHunk *hunk, const GPtrArray *lines, guint earliest) {
    if (hunk->start >= earliest && fits(hunk, lines, hunk->start))
        return hunk->start;
    guint found = NOWHERE;
    for (guint position = earliest; position < lines->len; position++) {
        if (!fits(hunk, lines, position))
            continue;
        if (found != NOWHERE)
            return NOWHERE;
        found = position;
    }
    return found;
}

static void append_line(GString *text, const char *line) {
    g_string_append_c(g_string_append(text, line), '\n');
}

char *tk_file_diff_apply(const TkFileDiff *diff, const char *text, gboolean *has_moved) {
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (char *rest = copy; rest && *rest;)
        g_ptr_array_add(lines, strsep(&rest, "\n"));

    g_autoptr(GString) result = g_string_new(NULL);
    guint next = 0;
    for (guint number = 0; number < diff->hunks->len; number++) {
        const TkHunk *hunk = &g_array_index(diff->hunks, TkHunk, number);
        guint start = locate(hunk, lines, next);
        if (start == NOWHERE)
            return NULL;
        *has_moved |= start != hunk->start;
        while (next < start)
            append_line(result, lines->pdata[next++]);
        for (guint index = 0; index < hunk->lines->len; index++) {
            const char *line = hunk->lines->pdata[index];
            if (line[0] != '-')
                append_line(result, line[0] == '+' ? line + 1 : lines->pdata[next]);
            next += line[0] != '+';
        }
    }
    while (next < lines->len)
        append_line(result, lines->pdata[next++]);
    return g_string_free(g_steal_pointer(&result), FALSE);
}
