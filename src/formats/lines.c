#include "formats/lines.h"

#include "formats/input.h"
#include "util/error.h"
#include "util/strings.h"

#include <string.h>

enum {
    CHUNK_SIZE = 1 << 16
};

struct TkLines {
    TkInput *input;
    guint64 number;
    GString *line;
    gboolean is_at_end;
    gsize chunk_start;
    gsize chunk_end;
    char chunk[CHUNK_SIZE + 1]; /* with a NUL at its end */
};

TkLines *tk_lines_open(const char *path, GError **error) {
    TkInput *input = tk_input_open(path, error);
    if (!input)
        return NULL;
    TkLines *lines = g_new0(TkLines, 1);
    lines->input = input;
    lines->line = g_string_new(NULL);
    return lines;
}

void tk_lines_close(TkLines *lines) {
    tk_input_close(lines->input);
    g_string_free(lines->line, TRUE);
    g_free(lines);
}

char *tk_lines_locate(const TkLines *lines, const char *message) {
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT ": %s", tk_input_name(lines->input),
                           lines->number, message);
}

gboolean tk_lines_fail(const TkLines *lines, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *message = tk_lines_locate(lines, cause);
    return tk_fail(error, "%s", message);
}

static gboolean read_line(TkLines *lines, GError **error) {
    g_string_truncate(lines->line, 0);
    lines->number++;
    while (!lines->is_at_end) {
        const char *start = lines->chunk + lines->chunk_start;
        gsize available = lines->chunk_end - lines->chunk_start;
        const char *newline = memchr(start, '\n', available);
        gsize length = newline ? (gsize)(newline - start) : available;
        if (lines->line->len + length > (gsize)TK_LONGEST_LINE_MIB << 20)
            return tk_lines_fail(lines, error, "the line is longer than the limit of %d MiB",
                                 TK_LONGEST_LINE_MIB);
        g_string_append_len(lines->line, start, (gssize)length);
        if (newline) {
            lines->chunk_start += length + 1;
            break;
        }
        gssize size = tk_input_read(lines->input, lines->chunk, CHUNK_SIZE, error);
        if (size < 0)
            return FALSE;
        lines->chunk_start = 0;
        lines->chunk_end = size;
        lines->chunk[size] = '\0';
        lines->is_at_end = size == 0;
    }
    return TRUE;
}

/* Most lines lie whole in the chunk, are printable ASCII, and start with a word. They need no
 * copy and no further check. Returns NULL for any other. */
static char *take_plain_line(TkLines *lines) {
    char *start = lines->chunk + lines->chunk_start;
    char *end = start;
    while ((signed char)*end >= ' ' || *end == '\t')
        end++;
    gsize ending = end[0] == '\n' ? 1 : end[0] == '\r' && end[1] == '\n' ? 2 : 0;
    if (ending == 0 || *start <= '#')
        return NULL;
    *end = '\0';
    lines->chunk_start += end - start + ending;
    lines->number++;
    return start;
}

char *tk_lines_next(TkLines *lines, GError **error) {
    char *plain = take_plain_line(lines);
    if (plain)
        return plain;
    GString *line = lines->line;
    while (!lines->is_at_end && read_line(lines, error)) {
        while (line->len > 0 && line->str[line->len - 1] == '\r')
            g_string_truncate(line, line->len - 1);
        if (!g_utf8_validate_len(line->str, line->len, NULL)) {
            tk_lines_fail(lines, error, TK_NOT_UTF8);
            return NULL;
        }
        if (strchr(line->str, '\r')) {
            tk_lines_fail(lines, error,
                          "a carriage return within a line: end lines with LF or CRLF");
            return NULL;
        }
        /* Files that were joined have a mark in the middle too. */
        char *text = line->str;
        if (g_str_has_prefix(text, TK_BYTE_ORDER_MARK))
            text += strlen(TK_BYTE_ORDER_MARK);
        if (text[strspn(text, " \t\"")] && text[strspn(text, " \"")] != '#')
            return text;
    }
    return NULL;
}
