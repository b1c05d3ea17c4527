/* A pattern for `go test -skip`. It holds for every package, and must fit in one argument, so the
 * names are written as a tree of their common beginnings. */
#include "backends/go/commands.h"
#include "exec/listing.h"
#include "runners/go/go.h"
#include "util/strings.h"

enum {
    LONGEST_ARGUMENT = 131000, /* Linux's limit, less the flag */
    DEEPEST_GROUP = 200,       /* Go's limit is 1,000, and counts more than brackets */
};

/* The name of an imported test may start with its package or folder. */
static char *key_of(const TkTest *test) {
    if (g_strcmp0(test->launch.runner, TK_GO) == 0)
        return strchr(test->name, ':') ? g_strdup(strchr(test->name, ':') + 1) : NULL;
    for (const char *part = test->name; !test->launch.runner && *part;) {
        if (g_str_has_prefix(part, "Test") || g_str_has_prefix(part, "Example") ||
            g_str_has_prefix(part, "Fuzz"))
            return g_strdup(part);
        part += strcspn(part, "/.:");
        part += *part != '\0';
    }
    return NULL;
}

/* A key with a slash at its end says that all below it must run. */
static void protect(const char *key, GHashTable *kept) {
    for (const char *slash = key; (slash = strchr(slash, '/')); slash++)
        g_hash_table_add(kept, g_strndup(key, slash - key));
    g_hash_table_add(kept, g_strdup(key));
    g_hash_table_add(kept, g_strconcat(key, "/", NULL));
}

static gboolean can_exclude(const char *key, GHashTable *kept) {
    for (const char *slash = key; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *above = g_strndup(key, slash + 1 - key);
        if (g_hash_table_contains(kept, above))
            return FALSE;
    }
    return g_utf8_validate(key, -1, NULL);
}

/* A new test must not be skipped for having the name of one in another package. */
static void protect_new_tests(TkSelection *selection, const TkLaunch *launch, GHashTable *kept) {
    g_auto(GStrv) command = tk_go_command(launch->command, (const char *[]){"-list=.", NULL});
    g_autoptr(GError) cause = NULL;
    g_autofree char *answer =
        tk_listing_ask(&(TkLaunch){.command = command, .folder = launch->folder}, &cause);
    if (!answer)
        tk_selection_note(selection,
                          "%s; so a new test is skipped if another package has one of its name",
                          cause->message);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        if (tk_suite_test(selection->suite, number)->job)
            g_hash_table_add(known, tk_suite_test(selection->suite, number)->job);
    }
    /* A package's tests come before its line: ok, its path and a time, split by tabs. A name may
     * follow what TestMain has printed. */
    for (char *rest = answer, *end = NULL; rest && (end = strstr(rest, "\nok  \t"));) {
        *end = '\0';
        char *package = end + strlen("\nok  \t");
        g_autoptr(GPtrArray) names = tk_go_find_tests(rest, "", "$");
        for (guint index = 0; index < names->len; index++) {
            g_autofree char *job = g_strdup_printf("%.*s:%s", (int)strcspn(package, "\t\n"),
                                                   package, (const char *)names->pdata[index]);
            if (!g_hash_table_contains(known, job))
                protect(names->pdata[index], kept);
        }
        rest = package;
    }
}

static void append_escaped(GString *pattern, const char *text, gsize length) {
    g_autofree char *escaped = g_regex_escape_string(text, (int)length);
    g_string_append(pattern, escaped);
}

/* For sorted names that agree up to `start`. */
static void append_tree(GString *pattern, char *const *names, guint count, gsize start,
                        guint depth) {
    gsize end = start;
    while (names[0][end] && names[0][end] == names[count - 1][end])
        end++;
    while (end > start && (names[0][end] & 0xc0) == 0x80)
        end--;
    append_escaped(pattern, names[0] + start, end - start);
    for (guint first = 0, next = 0; count > 1 && first < count; first = next) {
        const char *rest = names[first] + end;
        gsize length = *rest ? g_utf8_next_char(rest) - rest : 1;
        for (next = first + 1; depth < DEEPEST_GROUP && next < count &&
                               strncmp(rest, names[next] + end, length) == 0;)
            next++;
        g_string_append_c(pattern, first == 0 ? '(' : '|');
        append_tree(pattern, names + first, next - first, end, depth + 1);
    }
    g_string_append(pattern, count > 1 ? ")" : "");
}

static gsize parent_length(const char *key) {
    return strrchr(key, '/') ? (gsize)(strrchr(key, '/') + 1 - key) : 0;
}

/* By parent, and the shallower first: Go takes the first alternative that fits, even in part. */
static int compare_keys(gconstpointer first, gconstpointer second) {
    const char *left = *(const char *const *)first;
    const char *right = *(const char *const *)second;
    int order = (int)parent_length(left) - (int)parent_length(right);
    return order != 0 ? order : strcmp(left, right);
}

static void write_pattern(GString *pattern, char *const *keys, guint count) {
    g_string_assign(pattern, count > 0 ? "" : "^$");
    for (guint first = 0, next = 0; first < count; first = next) {
        gsize length = parent_length(keys[first]);
        while (next < count && parent_length(keys[next]) == length &&
               strncmp(keys[first], keys[next], length) == 0)
            next++;
        g_autofree char *parent = g_strndup(keys[first], length);
        g_autofree char *above = tk_go_pattern(parent);
        g_string_append_printf(pattern, "%s%.*s", first > 0 ? "|" : "", (int)strlen(above) - 1,
                               above);
        append_tree(pattern, keys + first, next - first, length, 0);
        g_string_append_c(pattern, '$');
    }
}

gboolean tk_go_write_selection(TkSelection *selection, GError **error) {
    TkLaunch launch =
        tk_selection_launch(selection, TK_GO, (char *[]){"go", "test", "./...", NULL});
    g_autoptr(GHashTable) kept = tk_string_table_new();
    if (tk_selection_recorded_by(selection, TK_GO))
        protect_new_tests(selection, &launch, kept);
    tk_selection_set_usage(selection, launch.command, "-skip \"$(cat FILE)\"");
    tk_launch_clear(&launch);
    g_autoptr(GPtrArray) keys = tk_selection_exclusions(
        selection, &(TkExclusionRule){key_of, protect, can_exclude, "TestName", TK_GO}, kept,
        error);
    if (!keys)
        return FALSE;
    g_ptr_array_sort(keys, compare_keys);
    guint count = keys->len;
    for (write_pattern(selection->text, (char **)keys->pdata, count);
         selection->text->len > LONGEST_ARGUMENT;
         write_pattern(selection->text, (char **)keys->pdata, count))
        count = MIN(count - 1, (guint64)count * LONGEST_ARGUMENT / selection->text->len);
    if (count < keys->len)
        tk_selection_note(
            selection,
            "tests that run although they were not chosen, as the pattern must fit in "
            "one argument: %u",
            keys->len - count);
    g_string_append_c(selection->text, '\n');
    return TRUE;
}
