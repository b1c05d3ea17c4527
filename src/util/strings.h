/* Strings, and lists of them. */
#pragma once

#include <glib.h>
#include <string.h>

#define TK_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline int tk_compare_strings(gconstpointer first, gconstpointer second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* `prefixes` ends with NULL. */
static inline gboolean tk_has_any_prefix(const char *text, const char *const *prefixes) {
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static inline const char *tk_plural(guint count) {
    return count == 1 ? "" : "s";
}

/* The one copy of a text, which may be NULL, that lasts as long as the program. */
const char *tk_intern_text(const char *text);

/* An empty list that owns its strings. */
GPtrArray *tk_strings_new(void);
/* The same for a set, or for a table whose values it does not own. */
GHashTable *tk_string_table_new(void);
void tk_strings_add(GPtrArray *strings, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a copy to a list that is in order and without repeats, and keeps it so. */
void tk_strings_add_sorted(GPtrArray *strings, const char *text);
/* Both lists, as a new one; NULL if both are NULL. */
GStrv tk_strings_join(GStrv first, GStrv second);

/* `choices` are split by spaces. */
gboolean tk_is_one_of(const char *text, gsize length, const char *choices);
/* "a, b or c". The caller frees it. */
char *tk_strings_as_choices(const GPtrArray *strings, const char *last_separator);
/* Appends an item to "a, b, c". */
void tk_list_append(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy of valid UTF-8, cut to a length that suits a message. */
char *tk_shorten_line(const char *line);

/* Whether it starts with %XX, which spells a byte. */
static inline gboolean tk_starts_escape(const char *text) {
    return text[0] == '%' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
}

/* In place. Returns FALSE if some `%` was not followed by two hexadecimal digits, or spelt NUL;
 * those are left as they were. */
gboolean tk_unescape(char *text);

/* A name matches a glob, or is that very text, as it is or as a table spells it: names may hold
 * brackets. */
gboolean tk_name_matches(const char *glob, const char *name);
/* `globs` may be NULL. */
gboolean tk_name_matches_any(const char *const *globs, const char *name);
