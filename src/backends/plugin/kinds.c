#include "backends/plugin/kinds.h"

#include "backends/plugin/wire/log.h"

#include <string.h>

/* The names of sites are made of these words, so they may never change. */
char *tk_plugin_kind_label(const char *type, guint shape, const char *role) {
    static const char *const shapes[TK_PLUGIN_SHAPE_MASK + 1] = {
        [TK_SHAPE_FALSE] = "false",
        [TK_SHAPE_TRUE] = "true",
        [TK_SHAPE_ZERO] = "0",
        [TK_SHAPE_ONE] = "1",
        [TK_SHAPE_8_BITS] = "2 to 255",
        [TK_SHAPE_32_BITS] = "9 to 32 bits",
        [TK_SHAPE_53_BITS] = "33 to 53 bits",
        [TK_SHAPE_HUGE] = "over 53 bits",
        [TK_SHAPE_INFINITE] = "infinite",
        [TK_SHAPE_NAN] = "NaN",
        [TK_SHAPE_EMPTY] = "empty",
        [TK_SHAPE_SINGLE] = "of length 1",
        [TK_SHAPE_SEVERAL] = "of length 2 or more",
        [TK_SHAPE_LETTER] = "a letter",
        [TK_SHAPE_DIGIT] = "a digit",
        [TK_SHAPE_CLASS] = "the class itself",
        [TK_SHAPE_NIL] = "nil"};
    const char *traits[] = {shape & TK_PLUGIN_IS_NEGATIVE ? "negative" : NULL,
                            shapes[shape & TK_PLUGIN_SHAPE_MASK],
                            shape & TK_PLUGIN_IS_BLANK ? "only spaces" : NULL,
                            shape & TK_PLUGIN_IS_NOT_ASCII ? "not ASCII" : NULL,
                            shape & TK_PLUGIN_IS_NOT_PRINTABLE ? "not printable" : NULL};
    GString *label = g_string_new(type);
    gboolean has_trait = FALSE;
    for (gsize index = 0; index < G_N_ELEMENTS(traits); index++) {
        if (traits[index])
            g_string_append_printf(label, "%s%s", has_trait ? ", " : " (", traits[index]);
        has_trait |= traits[index] != NULL;
    }
    g_string_append_printf(label, "%s as %s", has_trait ? ")" : "", role);
    return g_string_free(label, FALSE);
}

const char *tk_plugin_describe_kind(const TkSite *site, G_GNUC_UNUSED guint32 detail) {
    g_autofree char *start =
        site->function ? tk_site_name(site->function, TK_PART_VALUE, 0, "") : NULL;
    const char *dot = start && strlen(site->name) > strlen(start)
                          ? strchr(site->name + strlen(start), '.')
                          : NULL;
    return dot ? dot + 1 : "a kind of value";
}
