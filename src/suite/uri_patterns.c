#include "suite/uri_patterns.h"

#include "util/error.h"
#include "util/strings.h"

typedef struct {
    GRegex *expression;
    char *source;
    char *name;
    char *place;
} Pattern;

struct TkUriPatterns {
    GArray *patterns;
    GHashTable *names; /* by URI; NULL for one that matches none */
};

static void clear_pattern(gpointer data) {
    Pattern *pattern = data;
    g_regex_unref(pattern->expression);
    g_free(pattern->source);
    g_free(pattern->name);
    g_free(pattern->place);
}

TkUriPatterns *tk_uri_patterns_new(void) {
    TkUriPatterns *patterns = g_new(TkUriPatterns, 1);
    *patterns = (TkUriPatterns){g_array_new(FALSE, FALSE, sizeof(Pattern)), tk_string_table_new()};
    g_array_set_clear_func(patterns->patterns, clear_pattern);
    return patterns;
}

void tk_uri_patterns_free(TkUriPatterns *patterns) {
    g_array_unref(patterns->patterns);
    g_hash_table_unref(patterns->names);
    g_free(patterns);
}

static gboolean is_anchored(const char *expression) {
    int depth = 0;
    for (const char *next = expression; *next; next++) {
        if (*next == '\\' && next[1])
            next++;
        else if (*next == '|' && depth <= 0)
            return FALSE;
        else
            depth += (*next == '(') - (*next == ')');
    }
    return expression[0] == '^' && depth == 0;
}

gboolean tk_uri_patterns_add(TkUriPatterns *patterns, const char *expression, const char *name,
                             const char *place, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *valid = g_utf8_make_valid(expression, -1);
    g_autoptr(GRegex) plain = g_regex_new(valid, 0, 0, &cause);
    if (!plain)
        return tk_fail(error, "%s: %s", place, cause->message);
    /* The limit counts afresh wherever a match may start, so there must be one such place. */
    g_autofree char *limited = g_strdup_printf("(*LIMIT_MATCH=%d)%s(?:%s)", TK_MOST_PATTERN_STEPS,
                                               is_anchored(valid) ? "" : "\\A(?s:.*?)", valid);
    Pattern pattern = {g_regex_new(limited, 0, 0, NULL)};
    if (!pattern.expression)
        return tk_fail(error, "%s: a pattern cannot start with (*VERB) or end in a comment", place);
    pattern.source = g_steal_pointer(&valid);
    pattern.name = g_strdup(name);
    pattern.place = g_strdup(place);
    g_array_append_val(patterns->patterns, pattern);
    return TRUE;
}

const char *tk_uri_patterns_find(TkUriPatterns *patterns, const char *uri, GError **error) {
    char *name = NULL;
    if (g_hash_table_lookup_extended(patterns->names, uri, NULL, (gpointer *)&name))
        return name ? name : uri;
    g_autofree char *valid = g_utf8_make_valid(uri, -1);
    for (guint index = 0; !name && index < patterns->patterns->len; index++) {
        const Pattern *pattern = &g_array_index(patterns->patterns, Pattern, index);
        g_autoptr(GError) cause = NULL;
        if (g_regex_match_full(pattern->expression, valid, -1, 0, 0, NULL, &cause))
            name = pattern->name;
        if (cause) {
            tk_fail(error,
                    "%s: the pattern takes more than the limit of %d steps on \"%.200s\": avoid "
                    "nested repeats such as (a+)+",
                    pattern->place, TK_MOST_PATTERN_STEPS, uri);
            return NULL;
        }
    }
    g_hash_table_insert(patterns->names, g_strdup(uri), name);
    return name ? name : uri;
}

gboolean tk_uri_patterns_get(const TkUriPatterns *patterns, guint index, const char **expression,
                             const char **name) {
    if (!patterns || index >= patterns->patterns->len)
        return FALSE;
    *expression = g_array_index(patterns->patterns, Pattern, index).source;
    *name = g_array_index(patterns->patterns, Pattern, index).name;
    return TRUE;
}
