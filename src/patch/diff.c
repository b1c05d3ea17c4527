#include "patch/diff.h"

#include <string.h>

enum {
    CONTEXT = 3
};

static gboolean is_touched(const TkPatchFile *file, guint number) {
    const TkPatchLine *line = tk_patch_line(file, number);
    gsize offset = line->start;
    while (offset < line->end && !file->cuts[offset])
        offset++;
    return offset < line->end;
}

/* Returns how many lines the text has. */
static guint append_lines(GString *hunk, char sign, const char *text, gsize size) {
    guint count = 0;
    for (const char *end = text + size; text < end; count++) {
        const char *ending = memchr(text, '\n', end - text);
        const char *next = ending ? ending + 1 : end;
        g_string_append_len(g_string_append_c(hunk, sign), text, next - text);
        g_string_append(hunk, ending ? "" : "\n\\ No newline at end of file\n");
        text = next;
    }
    return count;
}

/* The touched lines from `*number` on, which it moves past them. Returns how many they become. */
static guint append_change(const TkPatchFile *file, guint *number, GString *hunk) {
    g_autoptr(GString) rest = g_string_new(NULL);
    gsize start = tk_patch_line(file, *number)->start;
    gsize end = start;
    for (; *number < file->lines->len &&
           (is_touched(file, *number) || (rest->len > 0 && rest->str[rest->len - 1] != '\n'));
         (*number)++) {
        for (; end < tk_patch_line(file, *number)->end; end++) {
            if (!file->cuts[end])
                g_string_append_c(rest, file->bytes[end]);
        }
    }
    append_lines(hunk, '-', file->bytes + start, end - start);
    return append_lines(hunk, '+', rest->str, rest->len);
}

/* The number of lines if there is none. */
static guint next_touched(const TkPatchFile *file, guint number) {
    while (number < file->lines->len && !is_touched(file, number))
        number++;
    return number;
}

/* Returns the line after it. `removed` counts the lines that earlier hunks have taken away. */
static guint append_hunk(const TkPatchFile *file, guint touched, guint *removed, GString *diff) {
    g_autoptr(GString) hunk = g_string_new(NULL);
    guint first = touched > CONTEXT ? touched - CONTEXT : 1;
    guint number = first;
    guint kept = 0;
    for (gboolean is_last = FALSE; !is_last;) {
        is_last = touched == file->lines->len || touched - number > 2 * CONTEXT;
        for (guint end = is_last ? MIN(number + CONTEXT, touched) : touched; number < end;
             number++) {
            const TkPatchLine *line = tk_patch_line(file, number);
            kept += append_lines(hunk, ' ', file->bytes + line->start, line->end - line->start);
        }
        kept += is_last ? 0 : append_change(file, &number, hunk);
        touched = next_touched(file, number);
    }
    g_string_append_printf(diff, "@@ -%u,%u +%u,%u @@\n%s", first, number - first,
                           first - *removed - (kept == 0), kept, hunk->str);
    *removed += number - first - kept;
    return number;
}

/* Git reads a name in quotes as C does. */
static char *quote(const char *prefix, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    const char *mark = g_str_equal(escaped, name) && !strchr(name, ' ') ? "" : "\"";
    return g_strconcat(mark, prefix, escaped, mark, NULL);
}

void tk_patch_file_write(const TkPatchFile *file, GString *diff) {
    guint touched = next_touched(file, 1);
    if (touched == file->lines->len)
        return;
    g_autofree char *before = quote("a/", file->name);
    g_autofree char *after = quote("b/", file->name);
    g_string_append_printf(diff, "diff --git %s %s\n", before, after);
    if (file->deletion)
        g_string_append_printf(diff, "deleted file mode 100%s\n",
                               file->is_executable ? "755" : "644");
    g_string_append_printf(diff, "--- %s\n+++ %s\n", before, file->deletion ? "/dev/null" : after);
    for (guint removed = 0; touched < file->lines->len;)
        touched = next_touched(file, append_hunk(file, touched, &removed, diff));
}
