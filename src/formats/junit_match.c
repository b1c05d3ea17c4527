#include "formats/junit_match.h"

#include "runners/runner.h"
#include "util/strings.h"

#include <math.h>

/* From the strictest to the loosest. */
typedef enum {
    FORM_EXACT,
    FORM_DOTTED, /* any mark between the parts of a name is a dot */
    FORM_WORDS,  /* as lcov and many scripts write a name: any other character is _ */
    FORM_COUNT,
} Form;

struct TkMatcher {
    GHashTable *tests[FORM_COUNT]; /* the value is NULL where several have the same form */
    GHashTable *parents;           /* of subtests, dotted */
    GHashTable *classes;           /* for each name of a case; NULL if there are several */
};

static char *normalise(const char *name, Form form) {
    GString *text = g_string_new(name);
    if (form == FORM_EXACT)
        return g_string_free(text, FALSE);
    g_string_truncate(text, strcspn(name, "["));
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->file_separator)
            g_string_replace(text, (*runner)->file_separator, ".", 1);
    }
    g_string_replace(text, "::", ".", 0);
    g_strdelimit(text->str, ":#/", '.');
    g_string_append(text, name + strcspn(name, "["));
    if (form == FORM_WORDS)
        g_strcanon(text->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_string_free(text, FALSE);
}

TkMatcher *tk_matcher_new(const TkSuite *suite) {
    TkMatcher *matcher = g_new(TkMatcher, 1);
    *matcher =
        (TkMatcher){.parents = tk_string_table_new(),
                    .classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (Form form = 0; form < FORM_COUNT; form++) {
        GHashTable *tests = matcher->tests[form] = tk_string_table_new();
        for (guint number = 0; number < tk_suite_size(suite); number++) {
            char *key = normalise(tk_suite_test(suite, number)->name, form);
            g_hash_table_insert(
                tests, key, g_hash_table_contains(tests, key) ? NULL : suite->tests->pdata[number]);
        }
    }
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        g_autofree char *name = g_strdup(test->name);
        const TkRunner *runner = tk_runner_named(test->launch.runner);
        for (char *slash = NULL;
             runner && runner->reports_parents && (slash = strrchr(name, '/'));) {
            *slash = '\0';
            g_hash_table_add(matcher->parents, normalise(name, FORM_DOTTED));
        }
    }
    return matcher;
}

void tk_matcher_free(TkMatcher *matcher) {
    for (Form form = 0; form < FORM_COUNT; form++)
        g_hash_table_unref(matcher->tests[form]);
    g_hash_table_unref(matcher->parents);
    g_hash_table_unref(matcher->classes);
    g_free(matcher);
}

/* Without what tells a method's invocations, or a Go test's subtests, apart. */
static char *method_of(const TkCase *own) {
    return g_strndup(own->name,
                     strcspn(own->name, g_str_has_prefix(own->name, "Test") ? "([/" : "(["));
}

void tk_matcher_expect(TkMatcher *matcher, const GArray *cases) {
    for (guint index = 0; index < cases->len; index++) {
        const TkCase *own = &g_array_index(cases, TkCase, index);
        char *method = method_of(own);
        gboolean is_alone =
            !g_hash_table_contains(matcher->classes, method) ||
            g_strcmp0(g_hash_table_lookup(matcher->classes, method), own->class) == 0;
        g_hash_table_insert(matcher->classes, method, is_alone ? g_strdup(own->class) : NULL);
    }
}

/* A name is qualified by its class, by the last part of that, or not at all. */
static const TkTest *find_named(const TkMatcher *matcher, const TkCase *own, const char *name) {
    g_autofree char *method = method_of(own);
    gboolean is_unique = g_hash_table_lookup(matcher->classes, method) != NULL;
    const char *simple = own->class + strlen(own->class);
    while (simple > own->class && !strchr("./", simple[-1]))
        simple--;
    const char *classes[] = {own->class, simple, ""};
    const TkTest *found = NULL;
    for (guint qualifier = 0; !found && qualifier < (is_unique ? G_N_ELEMENTS(classes) : 1);
         qualifier++) {
        g_autofree char *whole =
            g_strconcat(classes[qualifier], *classes[qualifier] ? "." : "", name, NULL);
        for (Form form = 0; !found && form < FORM_COUNT; form++) {
            g_autofree char *key = normalise(whole, form);
            found = g_hash_table_lookup(matcher->tests[form], key);
        }
    }
    return found;
}

/* `is_counted` is FALSE if other cases say the same. */
static const TkTest *find_test(const TkMatcher *matcher, const TkCase *own, gboolean *is_counted) {
    const TkTest *found = find_named(matcher, own, own->name);
    g_autofree char *described = tk_case_describe(own);
    g_autofree char *dotted = normalise(described, FORM_DOTTED);
    *is_counted = found || !g_hash_table_contains(matcher->parents, dotted);
    if (found || !*is_counted)
        return found;
    /* Java's runners add the types of the parameters: method(int)[1]. */
    g_autofree char *method = method_of(own);
    const char *rest = own->name + strlen(method);
    const char *closer = *rest == '(' ? strchr(rest, ')') : NULL;
    g_autofree char *plain = g_strconcat(method, closer ? closer + 1 : rest, NULL);
    found = find_named(matcher, own, plain);
    *is_counted = found || *rest != '/';
    found = found ? found : find_named(matcher, own, method);
    *is_counted |= !found;
    return found;
}

static void join_run(TkRun *whole, const TkRun *part) {
    whole->seconds += part->seconds;
    if (tk_outcome_is_failure(whole->outcome) || part->outcome == TK_OUTCOME_SKIPPED)
        return;
    whole->outcome = part->outcome;
    g_free(whole->message);
    whole->message = g_strdup(part->message);
}

void tk_matcher_apply(const TkMatcher *matcher, const GArray *cases, TkSuite *results,
                      GPtrArray *unmatched) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < cases->len; index++) {
        const TkCase *own = &g_array_index(cases, TkCase, index);
        gboolean is_counted = TRUE;
        const TkTest *known = find_test(matcher, own, &is_counted);
        if (!known && is_counted)
            g_ptr_array_add(unmatched, (gpointer)own);
        if (!known || !is_counted)
            continue;
        TkTest *test = tk_suite_ensure(results, known->name);
        if (g_hash_table_add(seen, test))
            tk_test_add_run(test, own->run.outcome, own->run.seconds, own->run.message);
        else
            join_run(&g_array_index(test->runs, TkRun, test->runs->len - 1), &own->run);
        if (own->flake)
            g_array_insert_vals(test->runs, test->runs->len - 1,
                                &(TkRun){TK_OUTCOME_FAILED, NAN, g_strdup(own->flake)}, 1);
    }
}
