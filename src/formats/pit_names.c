#include "formats/pit_names.h"

#include "formats/escape.h"

#include <string.h>

/* A bar is not escaped, but can only lie within the brackets of a JUnit 4 invocation. */
#define ENTRY_PATTERN                                                                              \
    "\\G(?:[^|[]+?\\.(?<id>\\[engine:[^|]*)"                                                       \
    "|(?<class>[^|[(]+)\\.(?<method>[^|[(.]+(?:\\[.*?\\])?)\\(\\k<class>\\)"                       \
    "|(?<plain>[^|]+))(?:\\||$)"

struct TkPitNames {
    GHashTable *tests; /* by name, or by the start of one: a GArray of numbers */
    GRegex *entry;
};

static void add_name(TkPitNames *names, const char *name, gsize length, guint test) {
    g_autofree char *key = g_strndup(name, length);
    GArray *tests = g_hash_table_lookup(names->tests, key);
    if (!tests) {
        tests = g_array_new(FALSE, FALSE, sizeof(guint));
        g_hash_table_insert(names->tests, g_steal_pointer(&key), tests);
    }
    g_array_append_val(tests, test);
}

/* Overloaded methods have one name, and only the JUnit Platform's ids tell their tests apart. */
static void add_unique_id(TkPitNames *names, const TkRecipe *recipe, guint test) {
    for (GStrv word = recipe ? recipe->words : NULL; word && *word; word++) {
        if (g_str_has_prefix(*word, "[engine:"))
            add_name(names, *word, strlen(*word), test);
    }
}

TkPitNames *tk_pit_names_new(const TkSuite *suite) {
    TkPitNames *names = g_new(TkPitNames, 1);
    *names = (TkPitNames){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        g_regex_new(ENTRY_PATTERN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL)};
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const char *name = tk_suite_test(suite, test)->name;
        const char *end_of_job = g_strrstr_len(name, (gssize)strcspn(name, ":"), "/");
        name = end_of_job ? end_of_job + 1 : name;
        for (const char *end = strpbrk(name, "$:["); end; end = strpbrk(end + 1, "$:["))
            add_name(names, name, end - name, test);
        add_name(names, name, strlen(name), test);
        add_unique_id(names, tk_suite_test(suite, test)->recipe, test);
    }
    return names;
}

void tk_pit_names_free(TkPitNames *names) {
    g_hash_table_unref(names->tests);
    g_regex_unref(names->entry);
    g_free(names);
}

/* As [engine:junit-jupiter]/[class:a.B]/[test-template:c(int)]/[test-template-invocation:#2]. */
static char *name_of_unique_id(const char *id) {
    GString *name = g_string_new(NULL);
    g_autoptr(GString) numbers = g_string_new(NULL);
    g_auto(GStrv) segments = g_strsplit(id, "/", -1);
    for (GStrv segment = segments; *segment; segment++) {
        char *value = *segment + strcspn(*segment, ":");
        value += *value == ':';
        value[strcspn(value, "]")] = '\0';
        tk_unescape(value);
        char *bracket = strrchr(value, '(');
        if (bracket)
            *bracket = '\0';
        if (g_str_has_prefix(*segment, "[test:")) { /* JUnit 4's method(class), or a container */
            if (bracket)
                g_string_printf(name, "%.*s:%s", (int)strcspn(bracket + 1, ")"), bracket + 1,
                                value);
            continue;
        }
        if (*value == '#')
            g_string_append_printf(numbers, "[%s]", value + 1);
        else if (g_str_has_prefix(*segment, "[class") || g_str_has_prefix(*segment, "[runner"))
            g_string_assign(name, value);
        else if (g_str_has_prefix(*segment, "[nested-class"))
            g_string_append_printf(name, "$%s", value);
        else if (!g_str_has_prefix(*segment, "[engine"))
            g_string_append_printf(name, ":%s", value);
    }
    return g_string_free(g_string_append(name, numbers->str), FALSE);
}

static char *name_of_entry(const TkPitNames *names, const GMatchInfo *match) {
    g_autofree char *id = g_match_info_fetch_named(match, "id");
    if (id && *id)
        return g_hash_table_contains(names->tests, id) ? g_steal_pointer(&id)
                                                       : name_of_unique_id(id);
    g_autofree char *class = g_match_info_fetch_named(match, "class");
    g_autofree char *method = g_match_info_fetch_named(match, "method");
    if (class && *class)
        return g_strconcat(class, ":", method, NULL);
    char *plain = g_match_info_fetch_named(match, "plain");
    char *dot = strrchr(plain, '.');
    if (dot && !g_hash_table_contains(names->tests, plain))
        *dot = ':';
    return plain;
}

GArray *tk_pit_names_find(const TkPitNames *names, const char *list, GHashTable *unknown) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(names->entry, list, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = name_of_entry(names, match);
        const GArray *tests = g_hash_table_lookup(names->tests, name);
        if (tests)
            g_array_append_vals(found, tests->data, tests->len);
        else
            g_hash_table_add(unknown, g_steal_pointer(&name));
    }
    return found;
}
