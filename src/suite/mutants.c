#include "suite/mutants.h"

#include "util/strings.h"

#include <string.h>

const char *tk_mutant_status_name(TkMutantStatus status) {
    static const char *const names[TK_MUTANT_STATUS_COUNT] = {
        "not run",  "not reached", "survived",          "changed the output", "failed a set-up",
        "unsteady", "not run",     "killed by a check", "killed by a crash",  "killed by a bound"};
    return names[status];
}

gboolean tk_mutant_status_covers(TkMutantStatus keeper, TkMutantStatus test) {
    if (!tk_is_noticed(test) || tk_is_kill(keeper))
        return TRUE;
    if (keeper == TK_MUTANT_FAILED_SETUP)
        return test == TK_MUTANT_FAILED_SETUP || test == TK_MUTANT_CHANGED_OUTPUT;
    return keeper == TK_MUTANT_CHANGED_OUTPUT && test == TK_MUTANT_CHANGED_OUTPUT;
}

gboolean tk_mutant_is_reached(const TkMutant *mutant, const TkProfile *profile) {
    TkFeature block = tk_feature(mutant->site, 0);
    return mutant->site != TK_NO_SITE &&
           (tk_feature_set_count(profile->sets[TK_KIND_BLOCK], block) > 0 ||
            tk_feature_set_count(profile->sets[TK_KIND_BORROWED], block) > 0);
}

gboolean tk_mutant_may_matter(const TkMutant *mutant, const TkProfile *profile) {
    TkMutantNeed need = mutant->need;
    if (need.kind == TK_KIND_BLOCK || !profile->sets[need.kind])
        return TRUE;
    for (; need.details; need.details &= need.details - 1) {
        guint32 detail = need.first + __builtin_ctzll(need.details);
        if (tk_feature_set_count(profile->sets[need.kind], tk_feature(need.site, detail)) > 0)
            return TRUE;
    }
    return FALSE;
}

char *tk_mutant_describe(const TkMutant *mutant) {
    return g_strdup_printf("%s:%u: %s", mutant->place.file, mutant->place.line, mutant->change);
}

int tk_mutant_compare(const TkMutant *first, const TkMutant *second) {
    int order = strcmp(first->place.file, second->place.file);
    if (order == 0)
        order = (first->place.line > second->place.line) - (first->place.line < second->place.line);
    return order != 0 ? order : strverscmp(first->name, second->name);
}

static void free_mutant(gpointer data) {
    TkMutant *mutant = data;
    g_free(mutant->name);
    g_free(mutant->change);
    g_free(mutant);
}

TkMutants *tk_mutants_new(void) {
    TkMutants *mutants = g_new(TkMutants, 1);
    *mutants = (TkMutants){g_ptr_array_new_with_free_func(free_mutant),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    return mutants;
}

void tk_mutants_free(TkMutants *mutants) {
    g_hash_table_unref(mutants->by_name);
    g_ptr_array_unref(mutants->all);
    g_free(mutants);
}

TkMutant *tk_mutants_put(TkMutants *mutants, const TkMutant *mutant) {
    TkMutant *own = g_hash_table_lookup(mutants->by_name, mutant->name);
    if (!own) {
        own = g_new(TkMutant, 1);
        *own = (TkMutant){mutants->all->len, g_strdup(mutant->name)};
        g_ptr_array_add(mutants->all, own);
        g_hash_table_insert(mutants->by_name, own->name, own);
    }
    own->site = mutant->site;
    own->place = (TkPlace){tk_intern_text(mutant->place.file), mutant->place.line};
    own->need = mutant->need;
    g_free(own->change);
    own->change = g_strdup(mutant->change);
    return own;
}

TkResults *tk_results_new(void) {
    TkResults *results = g_new0(TkResults, 1);
    results->statuses = g_hash_table_new(NULL, NULL);
    return results;
}

void tk_results_free(TkResults *results) {
    g_hash_table_unref(results->statuses);
    g_free(results->problem);
    g_free(results);
}

void tk_results_put(TkResults *results, guint32 mutant, TkMutantStatus status) {
    if (status != TK_MUTANT_UNTRIED ||
        !g_hash_table_contains(results->statuses, GUINT_TO_POINTER(mutant)))
        g_hash_table_insert(results->statuses, GUINT_TO_POINTER(mutant), GUINT_TO_POINTER(status));
}

void tk_results_set_problem(TkResults *results, const char *problem) {
    g_free(results->problem);
    results->problem = g_strdup(problem);
    if (!problem)
        return;
    g_hash_table_remove_all(results->statuses);
    results->is_whole = FALSE;
}

TkMutantStatus tk_results_status(const TkResults *results, const TkProfile *profile,
                                 const TkMutant *mutant) {
    TkMutantStatus status = results ? GPOINTER_TO_UINT(g_hash_table_lookup(
                                          results->statuses, GUINT_TO_POINTER(mutant->number)))
                                    : TK_MUTANT_UNTRIED;
    if (status != TK_MUTANT_UNTRIED)
        return status;
    if (!tk_mutant_is_reached(mutant, profile))
        return TK_MUTANT_NOT_REACHED;
    return (results && results->is_whole) || !tk_mutant_may_matter(mutant, profile)
               ? TK_MUTANT_SURVIVED
               : TK_MUTANT_UNTRIED;
}
