/* Surefire's file of exclusions, and an init script for Gradle. A key is CLASS#METHOD, or a class
 * alone. Neither tool can pick one invocation of a method. */
#include "filters/filters.h"
#include "suite/strings.h"

#define WORD "[\\w$\\x80-\\xff]"

enum {
    LONGEST_GROOVY_STRING = 20000 /* a class file's limit is 65,535 bytes */
};

/* Imported names may have a dot or # before the method. */
static char *key_of(const TkTest *test) {
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new("^((?:" WORD "+[./])*?[A-Z]" WORD "*)(?:(?:[:#]|\\.(?![A-Z]))([^[(]+)"
                            "(?:[[(].*)?|(?:\\[#\\d+\\])?)$",
                            G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, tk_test_own_name(test), 0, &match))
        return NULL;
    g_autofree char *class = g_strdelimit(g_match_info_fetch(match, 1), "/", '.');
    g_autofree char *method = g_match_info_fetch(match, 2);
    return g_strconcat(class, method && *method ? "#" : NULL, method, NULL);
}

/* A pattern also matches a class of that name in any package that ends so, and its inner classes.
 */
static void protect(const char *key, GHashTable *kept) {
    const char *method = key + strcspn(key, "#");
    for (const char *start = key; start < method; start += strcspn(start, ".#") + 1) {
        for (const char *end = start; end < method;) {
            end += 1 + strcspn(end + 1, "$#");
            g_hash_table_add(kept, g_strndup(start, end - start));
            g_hash_table_add(kept, g_strdup_printf("%.*s%s", (int)(end - start), start, method));
        }
    }
}

static gboolean is_plain_for_maven(const char *key, G_GNUC_UNUSED GHashTable *kept) {
    return !strpbrk(key, "*?+,!%\n\r") && strchr(key, '#') == strrchr(key, '#');
}

/* Gradle runs a nested class's method unless it is excluded from each class around it too. */
static GPtrArray *gradle_keys(const char *key) {
    GPtrArray *keys = tk_strings_new();
    const char *method = key + strcspn(key, "#");
    for (const char *end = key; *method && (end = memchr(end, '$', method - end)); end++)
        g_ptr_array_add(keys, g_strdup_printf("%.*s%s", (int)(end - key), key, method));
    g_ptr_array_add(keys, g_strdup(key));
    return keys;
}

static gboolean is_plain_for_gradle(const char *key, GHashTable *kept) {
    g_autoptr(GPtrArray) keys = gradle_keys(key);
    for (guint index = 0; index < keys->len; index++) {
        if (g_hash_table_contains(kept, keys->pdata[index]))
            return FALSE;
    }
    return !strpbrk(key, "*\n\r") && g_utf8_validate(key, -1, NULL);
}

static void append_gradle_patterns(GString *text, const char *key) {
    g_autoptr(GPtrArray) keys = gradle_keys(key);
    for (guint index = 0; index < keys->len; index++) {
        g_autoptr(GString) pattern = g_string_new(keys->pdata[index]);
        g_string_replace(pattern, "#", ".", 1);
        g_string_replace(pattern, "\\", "\\\\", 0);
        g_string_replace(pattern, "'", "\\'", 0);
        g_string_append_printf(text, "%s\n", pattern->str);
    }
}

static GPtrArray *exclusions(TkFilter *filter, gboolean (*can_exclude)(const char *, GHashTable *),
                             GError **error) {
    return tk_filter_exclusions(
        filter, &(TkExclusionRule){key_of, protect, can_exclude, "org.acme.ShopTest:method"}, NULL,
        error);
}

static gboolean has_inner_classes(const TkSuite *suite) {
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_suite_test(suite, number)->name;
        if (name[strcspn(name, "$[")] == '$')
            return TRUE;
    }
    return FALSE;
}

gboolean tk_filter_maven(TkFilter *filter, GError **error) {
    g_autoptr(GPtrArray) keys = exclusions(filter, is_plain_for_maven, error);
    if (!keys)
        return FALSE;
    g_string_append(filter->text, "# The tests that testkin leaves out.\n");
    /* Any exclusion drops the default one of inner classes. The project may have dropped it too, to
     * run them. Only those that Surefire would now find are named, so that a new @Nested one runs.
     */
    if (keys->len > 0 && !has_inner_classes(filter->suite))
        g_string_append(filter->text, "**/*$*Test\n**/*$*Tests\n**/*$*TestCase\n**/Test*$*\n");
    for (guint index = 0; index < keys->len; index++) {
        const char *key = keys->pdata[index];
        const char *method = strchr(key, '#');
        g_string_append(filter->text, key);
        if (method)
            g_string_append_printf(filter->text, "+%s[*]", method + 1);
        g_string_append_c(filter->text, '\n');
    }
    tk_filter_note(filter, "the file needs Surefire 3.0.0-M6 or later, and -Dtest overrides it");
    filter->usage = g_strdup("mvn test -Dsurefire.excludesFile=\"$(realpath FILE)\"");
    return TRUE;
}

gboolean tk_filter_gradle(TkFilter *filter, GError **error) {
    g_autoptr(GPtrArray) keys = exclusions(filter, is_plain_for_gradle, error);
    if (!keys)
        return FALSE;
    GString *text = filter->text;
    g_string_append(text, "// The tests that testkin leaves out.\ndef leftOut = ['''\n");
    for (gsize index = 0, start = text->len; index < keys->len; index++) {
        if (text->len - start > LONGEST_GROOVY_STRING)
            start = g_string_append(text, "''', '''\n")->len;
        append_gradle_patterns(text, keys->pdata[index]);
    }
    g_string_append(text, "'''].collectMany { it.readLines() }.findAll()\n"
                          "allprojects {\n"
                          "    tasks.withType(Test).configureEach { task ->\n"
                          "        task.filter.failOnNoMatchingTests = false\n"
                          "        leftOut.each { task.filter.excludeTestsMatching(it) }\n"
                          "        leftOut.each { task.filter.excludeTestsMatching(it + '[*') }\n"
                          "    }\n"
                          "}\n");
    filter->usage = g_strdup("gradle test --init-script FILE");
    return TRUE;
}
