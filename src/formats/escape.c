#include "formats/escape.h"

#include <string.h>

typedef enum {
    ESCAPE_NO_PERCENT,
    ESCAPE_AMBIGUOUS_PERCENT,
    ESCAPE_EVERY_PERCENT,
} PercentRule;

/* They reorder or break a line as it is shown. */
static gboolean is_layout_control(gunichar character) {
    const gunichar separators_and_overrides[] = {0x2028, 0x202e};
    const gunichar isolates[] = {0x2066, 0x2069};
    return (character >= separators_and_overrides[0] && character <= separators_and_overrides[1]) ||
           (character >= isolates[0] && character <= isolates[1]);
}

static gboolean is_plain(const char *text, const char *syntax, PercentRule rule) {
    const gunichar byte_order_mark = 0xfeff;
    if (*text == '%')
        return rule == ESCAPE_NO_PERCENT ||
               (rule == ESCAPE_AMBIGUOUS_PERCENT && !tk_starts_escape(text));
    gunichar character = g_utf8_get_char_validated(text, -1);
    return g_unichar_validate(character) && !g_unichar_iscntrl(character) &&
           character != byte_order_mark && !is_layout_control(character) && !strchr(syntax, *text);
}

static GString *append_escaped(GString *output, const char *text, const char *syntax,
                               PercentRule rule) {
    while (*text) {
        if (is_plain(text, syntax, rule)) {
            const char *next = g_utf8_next_char(text);
            while (text < next)
                g_string_append_c(output, *text++);
        } else {
            g_string_append_printf(output, "%%%02X", (guchar)*text++);
        }
    }
    return output;
}

void tk_escape_append(GString *output, const char *text, const char *syntax) {
    append_escaped(output, text, syntax, ESCAPE_EVERY_PERCENT);
}

char *tk_escape_cell(const char *text) {
    return g_string_free(append_escaped(g_string_new(NULL), text, "", ESCAPE_AMBIGUOUS_PERCENT),
                         FALSE);
}

char *tk_escape_data_cell(const char *text) {
    g_autofree char *cell = tk_escape_cell(text);
    gboolean is_number = *cell == '-' && !cell[1 + strspn(cell + 1, G_CSET_DIGITS ".")];
    return *cell && strchr("\"=+-@", *cell) && !is_number
               ? g_strdup_printf("%%%02X%s", *cell, cell + 1)
               : g_steal_pointer(&cell);
}

char *tk_escape_markdown_cell(const char *text) {
    g_autofree char *plain = tk_escape_cell(text);
    if (!plain[strspn(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " ,'%")])
        return g_steal_pointer(&plain);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(plain, fence->str))
        g_string_append_c(fence, '`');
    /* Renderers differ on a backslash before an escaped bar. */
    g_autoptr(GString) cell = g_string_new(plain);
    g_string_replace(cell, "\\|", "%5C|", 0);
    g_string_replace(cell, "|", "\\|", 0);
    const char *padding = fence->len > 1 ? " " : "";
    return g_strconcat(fence->str, padding, cell->str, padding, fence->str, NULL);
}

char *tk_escape_controls(const char *text) {
    return g_string_free(append_escaped(g_string_new(NULL), text, "", ESCAPE_NO_PERCENT), FALSE);
}

/* XML has no way to spell control characters, or these two. */
void tk_escape_append_xml(GString *xml, const char *text) {
    g_autoptr(GString) allowed = append_escaped(g_string_new(NULL), text, "", ESCAPE_NO_PERCENT);
    g_string_replace(allowed, "\xef\xbf\xbe", "%EF%BF%BE", 0);
    g_string_replace(allowed, "\xef\xbf\xbf", "%EF%BF%BF", 0);
    g_autofree char *escaped = g_markup_escape_text(allowed->str, -1);
    g_string_append(xml, escaped);
}

gboolean tk_find_escaped_test(const TkSuite *suite, char *name, guint *number) {
    if (tk_suite_find(suite, name, number))
        return TRUE;
    tk_unescape(name);
    return tk_suite_find(suite, name, number);
}
