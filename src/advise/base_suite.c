#include "advise/base_suite.h"

#include "advise/versions.h"
#include "measure/facts/assertions.h"

typedef struct {
    TkSites *sites;
    const TkSites *base_sites;
    guint32 *numbers; /* for each site of the base, 1 + its number here; or 0 */
} Translator;

static guint32 translate(guint32 base_number, gpointer data) {
    Translator *translator = data;
    if (!translator->numbers[base_number]) {
        const TkSite *site = tk_sites_get(translator->base_sites, base_number);
        guint32 number = tk_sites_intern(translator->sites, site->name);
        if (site->function)
            tk_sites_get(translator->sites, number)->function =
                tk_sites_intern_function(translator->sites, site->function);
        translator->numbers[base_number] = number + 1;
    }
    return translator->numbers[base_number] - 1;
}

static void borrow(TkSuite *suite, const TkTest *original, Translator *translator) {
    TkTest *test = tk_suite_ensure(suite, original->name);
    test->is_unconfirmed = original->is_unconfirmed;
    test->root = original->root;
    test->scope = original->scope;
    test->priority = original->priority;
    for (guint index = 0; index < original->tags->len; index++)
        tk_test_add_tag(test, original->tags->pdata[index]);
    for (guint index = 0; index < original->runs->len; index++) {
        TkRun run = g_array_index(original->runs, TkRun, index);
        tk_test_add_run(test, run.outcome, run.seconds, NULL);
    }
    g_autoptr(GPtrArray) assertions = tk_assertions_of(original, NULL);
    g_ptr_array_add(assertions, NULL);
    if (tk_assertions_are_known(original))
        test->facts = tk_facts_from_source((const char **)assertions->pdata);
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
        if (original->profile.sets[kind])
            test->profile.sets[kind] =
                tk_feature_set_renumber(original->profile.sets[kind], kind, translate, translator);
    }
}

static void count_functions(const TkSuite *suite, const TkSuite *base, const gboolean *is_new,
                            TkBaseMatch *match) {
    g_autoptr(TkVersions) versions = tk_versions_new(base, NULL);
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, is_new);
    for (guint index = 0; index < functions->len; index++) {
        TkVersionMatch found = tk_versions_match(versions, functions->pdata[index]);
        match->unchanged_functions += found.has_same;
        match->changed_functions += !found.has_same && found.has_other;
        match->other_functions += !found.has_same && !found.has_other;
    }
}

static const char *suite_of(const TkTest *test) {
    return test->suite ? test->suite : "";
}

TkBaseMatch tk_base_join(TkSuite *suite, const TkSuite *base, const TkBaseRole *roles,
                         const gboolean *is_new) {
    TkBaseMatch match = {0};
    count_functions(suite, base, is_new, &match);
    g_autoptr(GHashTable) recorded_again = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0, own = 0; number < tk_suite_size(base); number++) {
        const TkTest *test = tk_suite_test(base, number);
        if (tk_suite_find(suite, test->name, &own) && test->suite &&
            g_strcmp0(test->suite, tk_suite_test(suite, own)->suite) == 0)
            g_hash_table_add(recorded_again, test->suite);
    }
    g_autofree guint32 *numbers = g_new0(guint32, tk_sites_count(base->sites) + 1);
    Translator translator = {suite->sites, base->sites, numbers};
    for (guint number = 0, own = 0; number < tk_suite_size(base); number++) {
        const TkTest *test = tk_suite_test(base, number);
        if (tk_suite_find(suite, test->name, &own))
            continue;
        gboolean is_deleted = roles[number] == TK_BASE_GONE ||
                              (roles[number] == TK_BASE_UNKNOWN &&
                               g_hash_table_contains(recorded_again, suite_of(test)));
        match.deleted += is_deleted;
        match.borrowed += !is_deleted;
        if (!is_deleted)
            borrow(suite, test, &translator);
    }
    return match;
}
