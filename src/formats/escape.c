#include "formats/escape.h"

#include <string.h>

static gboolean starts_escape(const char *text) {
    return text[0] == '%' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
}

static void append_escaped(GString *output, const char *text, const char *syntax,
                           gboolean spells_every_percent) {
    const gunichar byte_order_mark = 0xfeff;
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        gboolean is_plain = character < (gunichar)-2 && !g_unichar_iscntrl(character) &&
                            character != byte_order_mark && !strchr(syntax, *text) &&
                            !(spells_every_percent ? *text == '%' : starts_escape(text));
        if (is_plain) {
            const char *next = g_utf8_next_char(text);
            while (text < next)
                g_string_append_c(output, *text++);
        } else {
            g_string_append_printf(output, "%%%02X", (guchar)*text++);
        }
    }
}

void tk_escape_append(GString *output, const char *text, const char *syntax) {
    append_escaped(output, text, syntax, TRUE);
}

char *tk_escape_for_display(const char *text) {
    GString *output = g_string_new(NULL);
    append_escaped(output, text, "", FALSE);
    return g_string_free(output, FALSE);
}

gboolean tk_unescape(char *text) {
    gboolean is_well_formed = TRUE;
    const char *source = text = strchr(text, '%');
    if (!source)
        return TRUE;
    while (*source) {
        int byte = starts_escape(source)
                       ? g_ascii_xdigit_value(source[1]) * 16 + g_ascii_xdigit_value(source[2])
                       : 0;
        is_well_formed &= byte != 0 || *source != '%';
        *text++ = (char)(byte ? byte : *source);
        source += byte ? strlen("%XX") : 1;
    }
    *text = '\0';
    return is_well_formed;
}
