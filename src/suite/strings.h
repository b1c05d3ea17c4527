/* Lists of strings. */
#pragma once

#include <glib.h>
#include <string.h>

static inline int tk_compare_strings(gconstpointer first, gconstpointer second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* An empty list that owns its strings. */
static inline GPtrArray *tk_strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

/* The same for a set, or for a table whose values it does not own. */
static inline GHashTable *tk_string_table_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}
