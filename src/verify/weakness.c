#include "verify/weakness.h"

#include "advise/eligibility.h"
#include "advise/keepers.h"
#include "measure/facts/assertions.h"
#include "source/assertions.h"
#include "source/test_text.h"
#include "util/strings.h"
#include "verify/pair.h"

enum {
    FIRST_BATCH = 8,
    BATCH_GROWTH = 4,
};

/* Without their classes and modules. */
static GHashTable *names_of_functions(const TkSites *sites, const TkTest *test) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function = tk_sites_function_of(sites, blocks->features[index]);
        const char *name = function ? function->name + strlen(function->name) : NULL;
        while (name && name > function->name && !strchr(".: ", name[-1]))
            name--;
        if (name)
            g_hash_table_add(names, (char *)name);
    }
    return names;
}

/* A whole program has no definition. Its text is that of all test code that it ran. */
static gboolean has_idle_program(const TkSites *sites, const TkTest *test, GHashTable *names) {
    const TkFeatureSet *functions = test->profile.sets[TK_KIND_TEST_CODE];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (gsize index = 0; index < tk_feature_set_size(functions); index++) {
        const TkFunction *function = tk_sites_function_of(sites, functions->features[index]);
        const TkSource *source =
            function ? g_hash_table_lookup(tk_sites_sources(sites), function->file) : NULL;
        const TkLanguage *language = source ? tk_language_of(source->file) : NULL;
        if (!language ||
            (g_hash_table_add(seen, (gpointer)source) &&
             tk_text_asserting(source->text->str, language, names) == TK_ASSERTS_SOMETHING))
            return FALSE;
    }
    return functions != NULL;
}

/* Its back end may know of assertions that have none of the usual words, as in a doctest. */
static gboolean seems_idle(const TkSites *sites, const TkTest *test) {
    g_autoptr(GHashTable) names = names_of_functions(sites, test);
    if (!test->definition.file)
        return has_idle_program(sites, test, names);
    const TkLanguage *language = tk_language_of(test->definition.file);
    g_autofree char *text = language ? tk_test_text(sites, test) : NULL;
    if (!text || tk_text_asserting(text, language, names) == TK_ASSERTS_SOMETHING)
        return FALSE;
    g_autoptr(GPtrArray) assertions = tk_assertions_of(test, NULL);
    g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < assertions->len; index++) {
        g_autofree char *call = g_strconcat("test() ", assertions->pdata[index], NULL);
        if (tk_text_asserting(call, language, none) == TK_ASSERTS_NOTHING)
            return FALSE;
    }
    return TRUE;
}

/* An empty profile only counts where the test's own code was seen to run. */
static TkWeakness judge_source(const TkSuite *suite, const TkTest *test) {
    TkEligibility eligibility = tk_eligibility(test);
    if (eligibility == TK_INELIGIBLE_EMPTY && !test->profile.sets[TK_KIND_BORROWED] &&
        (test->definition.file || test->profile.sets[TK_KIND_TEST_CODE]))
        return TK_WEAKNESS_RUNS_NO_CODE;
    return eligibility == TK_ELIGIBLE && seems_idle(suite->sites, test) ? TK_WEAKNESS_SUSPECTED
                                                                        : TK_WEAKNESS_NONE;
}

/* Somebody may compare what it prints. Queues some of the runs that are missing. */
static TkWeakness judge_results(TkVerifier *verifier, guint number, guint batch) {
    const TkTest *test = tk_suite_test(tk_verifier_suite(verifier), number);
    g_autoptr(GPtrArray) mutants = tk_verifier_mutants(verifier, number);
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    for (guint index = 0; index < mutants->len; index++) {
        TkMutantStatus status = tk_test_status(test, mutants->pdata[index]);
        if (status == TK_MUTANT_KILLED_BY_CHECK ||
            (status == TK_MUTANT_CHANGED_OUTPUT && !test->definition.file))
            return TK_WEAKNESS_NONE;
        if (status == TK_MUTANT_UNTRIED && untried->len < batch)
            g_ptr_array_add(untried, mutants->pdata[index]);
    }
    if (untried->len == 0 && !tk_test_problem(test))
        return TK_WEAKNESS_ASSERTS_NOTHING;
    tk_verifier_queue(verifier, number, TK_NO_TEST, untried);
    return TK_WEAKNESS_SUSPECTED;
}

TkWeakness *tk_weaknesses_find(TkVerifier *verifier, const GArray *tests, GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    g_autofree TkWeakness *found = g_new0(TkWeakness, tests->len + 1);
    for (guint index = 0; index < tests->len; index++)
        found[index] =
            judge_source(suite, tk_suite_test(suite, g_array_index(tests, guint, index)));
    guint64 news = 0;
    guint batch = FIRST_BATCH;
    do {
        news = tk_verifier_news(verifier);
        for (guint index = 0; index < tests->len; index++) {
            guint test = g_array_index(tests, guint, index);
            if (found[index] == TK_WEAKNESS_SUSPECTED && tk_verifier_can_judge(verifier, test))
                found[index] = judge_results(verifier, test, batch);
        }
        if (!tk_verifier_run(verifier, error))
            return NULL;
        batch = MIN(batch, G_MAXUINT / BATCH_GROWTH) * BATCH_GROWTH;
    } while (news != tk_verifier_news(verifier));
    return tk_verifier_save(verifier, error) ? g_steal_pointer(&found) : NULL;
}

const char *tk_weakness_reason(TkWeakness weakness) {
    static const char *const reasons[] = {
        [TK_WEAKNESS_SUSPECTED] = "it seems to assert nothing, but was not run on all its mutants",
        [TK_WEAKNESS_RUNS_NO_CODE] = "it runs no application code",
        [TK_WEAKNESS_ASSERTS_NOTHING] =
            "it asserts nothing, and only a crash or a hang makes it fail"};
    return reasons[weakness];
}

GPtrArray *tk_mutants_passed(TkVerifier *verifier, guint number, const guint32 *runners) {
    const TkTest *test = tk_suite_test(tk_verifier_suite(verifier), number);
    GPtrArray *mutants = tk_verifier_can_judge(verifier, number)
                             ? tk_verifier_mutants(verifier, number)
                             : g_ptr_array_new();
    for (guint index = mutants->len; index-- > 0;) {
        TkMutantStatus status = tk_test_status(test, mutants->pdata[index]);
        if (status != TK_MUTANT_SURVIVED && status != TK_MUTANT_CHANGED_OUTPUT)
            g_ptr_array_remove_index_fast(mutants, index);
    }
    tk_mutants_sort_by_rarity(mutants, runners);
    return mutants;
}
