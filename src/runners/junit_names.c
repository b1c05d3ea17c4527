#include "runners/junit_names.h"

#include "exec/job.h"
#include "util/patterns.h"
#include "util/strings.h"

#define WORD "[\\w$\\x80-\\xff]"

/* Imported names may have a dot or # before the method. */
char *tk_junit_key_of(const TkTest *test) {
    GRegex *regex =
        tk_pattern("^((?:" WORD "+[./])*?[A-Z]" WORD "*)(?:(?:[:#]|\\.(?![A-Z]))([^[(]+)"
                   "(?:[[(].*)?|(?:\\[#\\d+\\])?)$",
                   G_REGEX_RAW | G_REGEX_DOTALL);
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

GPtrArray *tk_junit_exclusions(TkSelection *selection,
                               gboolean (*can_exclude)(const char *key, GHashTable *kept),
                               GError **error) {
    TkExclusionRule rule = {tk_junit_key_of, protect, can_exclude, "org.acme.ShopTest:method"};
    return tk_selection_exclusions(selection, &rule, NULL, error);
}

/* For a name as the agent gives it. A method whose name would be syntax in a filter is left to its
 * whole class. */
static char *selector_of_name(const char *name) {
    int class_length = (int)strcspn(name, ":[");
    const char *rest = name + class_length + (name[class_length] == ':');
    g_autofree char *method = g_strndup(rest, strcspn(rest, "["));
    return tk_matches("^[\\w$]+$", method, 0)
               ? g_strdup_printf("%.*s#%s", class_length, name, method)
               : g_strndup(name, class_length);
}

gpointer tk_junit_open(const TkJob *job, const TkSuite *suite, G_GNUC_UNUSED GPtrArray *unknown,
                       G_GNUC_UNUSED GError **error) {
    TkJunitMethods *methods = g_new(TkJunitMethods, 1);
    *methods = (TkJunitMethods){job, tk_string_table_new()};
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_test_own_name(tk_suite_test(suite, number));
        if (strchr(name, '['))
            g_hash_table_add(methods->repeated, selector_of_name(name));
    }
    return methods;
}

/* A build that failed outside its tests is stored under the job's own name. */
char *tk_junit_selector_of(gpointer state, const TkTest *test) {
    const TkJunitMethods *methods = state;
    return g_str_equal(test->name, methods->job->name) ? NULL
                                                       : selector_of_name(tk_test_own_name(test));
}

/* Filters miss some methods, as those of a parameterized class within another. The outermost class
 * can still run whole. */
char *tk_junit_fallback_of(G_GNUC_UNUSED gpointer state, const TkTest *test, char **setup) {
    const char *name = tk_test_own_name(test);
    *setup = g_strndup(test->name, name - test->name + strcspn(name, ":"));
    return g_strndup(name, strcspn(name, "$:["));
}

void tk_junit_close(gpointer state) {
    g_hash_table_unref(((TkJunitMethods *)state)->repeated);
    g_free(state);
}

TkJob *tk_junit_job(const TkJunitMethods *methods) {
    TkJob *part = tk_job_from_launch(methods->job->name, &methods->job->launch);
    part->is_anonymous = methods->job->is_anonymous;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (GStrv word = part->launch.command; *word; word++) {
        if (!g_str_has_prefix(*word, "-Dtest="))
            g_strv_builder_add(words, *word);
    }
    tk_launch_set_command(&part->launch, g_strv_builder_end(words));
    return part;
}

TkJob *tk_junit_job_without(const TkJunitMethods *methods, const TkSuite *suite, char **path,
                            GError **error) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree gboolean *is_chosen = g_new0(gboolean, tk_suite_size(suite));
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) notes = tk_strings_new();
    TkSelection selection = {suite, order, is_chosen, .text = text, .notes = notes};
    gboolean is_written = tk_runner_of(&methods->job->launch)->write_selection(&selection, error);
    g_free(selection.usage);
    return is_written ? tk_job_with_file(methods->job, "exclusions", text->str, path, error) : NULL;
}
