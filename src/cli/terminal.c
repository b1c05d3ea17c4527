#include "cli/terminal.h"

#include "formats/escape.h"

#include <string.h>
#include <sys/ioctl.h>

enum {
    NARROWEST = 20,
    FIELD_HANG = 2,
};

guint tk_terminal_width(FILE *output) {
    const char *columns = output == stdout ? g_getenv("COLUMNS") : NULL;
    guint64 width = 0;
    if (columns && g_ascii_string_to_unsigned(columns, 10, 1, TK_ANY_WIDTH, &width, NULL))
        return MAX(width, NARROWEST);
    struct winsize size = {0};
    return ioctl(fileno(output), TIOCGWINSZ, &size) == 0 && size.ws_col > 0
               ? MAX(size.ws_col, NARROWEST)
               : TK_ANY_WIDTH;
}

static guint width_of(const char *character) {
    gunichar code = g_utf8_get_char(character);
    return g_unichar_iszerowidth(code) ? 0 : 1 + g_unichar_iswide(code);
}

guint tk_text_width(const char *text) {
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += width_of(text);
    return width;
}

/* Where the first line ends. A word that fits on no line starts on this one. */
static const char *find_break(const char *text, guint room, guint next_room) {
    const char *space = NULL;
    const char *next = text;
    for (guint used = 0; *next && (used += width_of(next)) <= room; next = g_utf8_next_char(next))
        space = *next == ' ' ? next : space;
    g_autofree char *word = space ? g_strndup(space + 1, strcspn(space + 1, " ")) : NULL;
    return *next && *next != ' ' && word && tk_text_width(word) <= next_room ? space : next;
}

void tk_terminal_wrap(FILE *output, const char *text, guint hang) {
    guint width = tk_terminal_width(output);
    guint indent = strspn(text, " ");
    guint next_margin = MIN(indent + hang, width / 2);
    for (guint margin = MIN(indent, width / 2); TRUE; margin = next_margin) {
        text += strspn(text, " ");
        const char *end = find_break(text, width - margin, width - next_margin);
        int length = (int)(end - text);
        while (length > 0 && text[length - 1] == ' ')
            length--;
        fprintf(output, "%*s%.*s\n", length > 0 ? (int)margin : 0, "", length, text);
        text = end;
        if (!text[strspn(text, " ")])
            return;
    }
}

void tk_terminal_fill(const char *const *fields, guint indent, guint hang) {
    guint width = tk_terminal_width(stdout);
    g_autoptr(GString) line = g_string_new(NULL);
    for (; *fields; fields++) {
        g_autofree char *safe = tk_escape_controls(*fields);
        if (!*safe)
            continue;
        if (line->len > 0 && tk_text_width(line->str) + 2 + tk_text_width(safe) > width) {
            tk_terminal_wrap(stdout, line->str, FIELD_HANG);
            g_string_truncate(line, 0);
            indent += hang;
            hang = 0;
        }
        g_string_append_printf(line, "%*s%s", line->len > 0 ? 2 : (int)indent, "", safe);
    }
    if (line->len > 0)
        tk_terminal_wrap(stdout, line->str, FIELD_HANG);
}
