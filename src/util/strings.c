#include "util/strings.h"

#include <fnmatch.h>

enum {
    TEXT_BLOCK_SIZE = 65536
};

/* g_intern_string() leaks its whole table each time that grows. */
const char *tk_intern_text(const char *text) {
    static GMutex mutex;
    static GStringChunk *texts;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&mutex);
    if (!texts)
        texts = g_string_chunk_new(TEXT_BLOCK_SIZE);
    return text ? g_string_chunk_insert_const(texts, text) : NULL;
}

GPtrArray *tk_strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

GHashTable *tk_string_table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void tk_strings_add(GPtrArray *strings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(strings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void tk_strings_add_sorted(GPtrArray *strings, const char *text) {
    guint position = strings->len;
    while (position > 0 && strcmp(strings->pdata[position - 1], text) > 0)
        position--;
    if (position == 0 || !g_str_equal(strings->pdata[position - 1], text))
        g_ptr_array_insert(strings, (int)position, g_strdup(text));
}

GStrv tk_strings_join(GStrv first, GStrv second) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (first)
        g_strv_builder_addv(builder, (const char **)first);
    if (second)
        g_strv_builder_addv(builder, (const char **)second);
    return first || second ? g_strv_builder_end(builder) : NULL;
}

void tk_list_append(GString *list, const char *format, ...) {
    if (list->len > 0)
        g_string_append(list, ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

char *tk_shorten_line(const char *line) {
    const glong longest = 300;
    if (g_utf8_strlen(line, -1) <= longest)
        return g_strdup(line);
    g_autofree char *start = g_utf8_substring(line, 0, longest);
    return g_strconcat(start, "...", NULL);
}

gboolean tk_unescape(char *text) {
    gboolean is_well_formed = TRUE;
    const char *source = text = strchr(text, '%');
    if (!source)
        return TRUE;
    while (*source) {
        int byte = tk_starts_escape(source)
                       ? g_ascii_xdigit_value(source[1]) * 16 + g_ascii_xdigit_value(source[2])
                       : 0;
        is_well_formed &= byte != 0 || *source != '%';
        *text++ = (char)(byte ? byte : *source);
        source += byte ? strlen("%XX") : 1;
    }
    *text = '\0';
    return is_well_formed;
}

gboolean tk_name_matches(const char *glob, const char *name) {
    g_autofree char *unescaped = strchr(glob, '%') ? g_strdup(glob) : NULL;
    if (unescaped)
        tk_unescape(unescaped);
    return g_str_equal(glob, name) || g_strcmp0(unescaped, name) == 0 ||
           fnmatch(glob, name, 0) == 0;
}

gboolean tk_name_matches_any(const char *const *globs, const char *name) {
    for (; globs && *globs; globs++) {
        if (tk_name_matches(*globs, name))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_is_one_of(const char *text, gsize length, const char *choices) {
    while (*choices) {
        gsize size = strcspn(choices, " ");
        if (size == length && memcmp(choices, text, length) == 0)
            return TRUE;
        choices += size + (choices[size] == ' ');
    }
    return FALSE;
}

char *tk_strings_as_choices(const GPtrArray *strings, const char *last_separator) {
    GString *text = g_string_new(NULL);
    for (guint index = 0; index < strings->len; index++) {
        if (index > 0)
            g_string_append(text, index + 1 < strings->len ? ", " : last_separator);
        g_string_append(text, strings->pdata[index]);
    }
    return g_string_free(text, FALSE);
}
