#include "util/patterns.h"

typedef struct {
    const char *pattern;
    GRegexCompileFlags flags;
} Key;

static guint hash_key(gconstpointer key) {
    return g_str_hash(((const Key *)key)->pattern);
}

static gboolean keys_equal(gconstpointer first, gconstpointer second) {
    const Key *left = first;
    const Key *right = second;
    return left->flags == right->flags && g_str_equal(left->pattern, right->pattern);
}

GRegex *tk_pattern(const char *pattern, GRegexCompileFlags flags) {
    static GMutex mutex;
    static GHashTable *compiled;
    g_mutex_lock(&mutex);
    if (!compiled)
        compiled = g_hash_table_new(hash_key, keys_equal);
    Key key = {pattern, flags};
    GRegex *regex = g_hash_table_lookup(compiled, &key);
    if (!regex) {
        regex = g_regex_new(pattern, flags, 0, NULL);
        g_assert(regex);
        key.pattern = g_regex_get_pattern(regex);
        g_hash_table_insert(compiled, g_memdup2(&key, sizeof key), regex);
    }
    g_mutex_unlock(&mutex);
    return regex;
}
