#include "verify/kills.h"

#include "advise/keepers.h"
#include "util/stage.h"
#include "verify/catalogue.h"

static GPtrArray *select_untried(const GPtrArray *mutants, const TkTest *test) {
    GPtrArray *untried = g_ptr_array_new();
    for (guint index = 0; index < mutants->len; index++) {
        if (tk_test_status(test, mutants->pdata[index]) == TK_MUTANT_UNTRIED)
            g_ptr_array_add(untried, mutants->pdata[index]);
    }
    return untried;
}

static GPtrArray *list_untried(TkVerifier *verifier, guint test) {
    g_autoptr(GPtrArray) mutants = tk_verifier_mutants(verifier, test);
    return select_untried(mutants, tk_suite_test(tk_verifier_suite(verifier), test));
}

static gboolean is_incomplete(const TkVerifier *verifier, guint test) {
    const TkTest *own = tk_suite_test(tk_verifier_suite(verifier), test);
    return !tk_test_is_whole(own) && !tk_test_problem(own) && tk_verifier_can_judge(verifier, test);
}

static void mark_if_whole(TkVerifier *verifier, guint test) {
    g_autoptr(GPtrArray) untried =
        is_incomplete(verifier, test) ? list_untried(verifier, test) : NULL;
    if (untried && untried->len == 0 && is_incomplete(verifier, test))
        tk_verifier_mark_whole(verifier, test);
}

static gboolean run_untried(TkVerifier *verifier, const GArray *tests, GError **error) {
    for (guint first = 0, end = 0; first < tests->len;) {
        for (; end < tests->len && !tk_verifier_is_full(verifier); end++) {
            guint test = g_array_index(tests, guint, end);
            if (!is_incomplete(verifier, test))
                continue;
            g_autoptr(GPtrArray) untried = list_untried(verifier, test);
            tk_verifier_queue(verifier, test, TK_NO_TEST, untried);
        }
        tk_verifier_expect(verifier, tests->len - end);
        if (!tk_verifier_run(verifier, error))
            return FALSE;
        for (; first < end; first++)
            mark_if_whole(verifier, g_array_index(tests, guint, first));
    }
    return TRUE;
}

/* The second round is for the mutants that tests have borrowed in the first. */
gboolean tk_kills_complete(TkVerifier *verifier, const GArray *tests, GError **error) {
    for (guint round = 0; round < 2; round++) {
        if (!run_untried(verifier, tests, error))
            return FALSE;
    }
    return tk_verifier_save(verifier, error);
}

static void note_kills(const GPtrArray *mutants, const TkTest *test, GHashTable *killed) {
    for (guint index = 0; index < mutants->len; index++) {
        if (tk_is_kill(tk_test_status(test, mutants->pdata[index])))
            g_hash_table_add(killed, mutants->pdata[index]);
    }
}

/* The first round only looks at what is stored. */
gboolean tk_kills_seek(TkVerifier *verifier, TkMutantFilter filter, gconstpointer data,
                       GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    guint count = tk_suite_size(suite);
    g_autoptr(GHashTable) killed = g_hash_table_new(NULL, NULL);
    for (guint turn = 0; count > 0 && turn < 2 * count; turn++) {
        guint number = turn % count;
        if (!tk_verifier_can_judge(verifier, number))
            continue;
        g_autoptr(GPtrArray) mutants = tk_verifier_mutants(verifier, number);
        for (guint index = mutants->len; index-- > 0;) {
            if (!filter(mutants->pdata[index], data) ||
                g_hash_table_contains(killed, mutants->pdata[index]))
                g_ptr_array_remove_index_fast(mutants, index);
        }
        g_autoptr(GPtrArray) untried = select_untried(mutants, tk_suite_test(suite, number));
        tk_verifier_expect(verifier, count - number - 1);
        if (turn >= count && tk_verifier_queue(verifier, number, TK_NO_TEST, untried) &&
            !tk_verifier_run(verifier, error))
            return FALSE;
        note_kills(mutants, tk_suite_test(suite, number), killed);
    }
    return tk_verifier_save(verifier, error);
}

/* Of the statuses of two tests, the suite has the one with more weight. */
static int weight_of(TkMutantStatus status) {
    static const int weights[TK_MUTANT_STATUS_COUNT] = {
        [TK_MUTANT_NOT_REACHED] = 0,     [TK_MUTANT_SURVIVED] = 1,
        [TK_MUTANT_CHANGED_OUTPUT] = 2,  [TK_MUTANT_FAILED_SETUP] = 3,
        [TK_MUTANT_UNSTEADY] = 4,        [TK_MUTANT_NOT_RUN] = 5,
        [TK_MUTANT_UNTRIED] = 6,         [TK_MUTANT_KILLED_BY_BOUND] = 7,
        [TK_MUTANT_KILLED_BY_CRASH] = 8, [TK_MUTANT_KILLED_BY_CHECK] = 9};
    return weights[status];
}

static void clear_row(gpointer row) {
    g_array_unref(((TkMutantRow *)row)->killers);
}

static int compare_rows(gconstpointer first, gconstpointer second) {
    return tk_mutant_compare(((const TkMutantRow *)first)->mutant,
                             ((const TkMutantRow *)second)->mutant);
}

static void add_statuses(GArray *rows, const TkSuite *suite) {
    g_autoptr(TkCatalogue) catalogue = tk_catalogue_new(suite);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        g_autoptr(GPtrArray) reached = tk_catalogue_find(catalogue, &test->profile, FALSE);
        for (guint index = 0; index < reached->len; index++) {
            const TkMutant *mutant = reached->pdata[index];
            TkMutantRow *row = &g_array_index(rows, TkMutantRow, mutant->number);
            TkMutantStatus status = tk_test_status(test, mutant);
            row->reached_by++;
            row->status = weight_of(status) > weight_of(row->status) ? status : row->status;
            if (tk_is_kill(status))
                g_array_append_val(row->killers, number);
        }
    }
}

GArray *tk_kills_by_mutant(TkVerifier *verifier) {
    TK_STAGE("listing the mutants");
    const TkSuite *suite = tk_verifier_suite(verifier);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_verifier_standing(verifier, test) >= TK_STANDING_ELSEWHERE)
            g_ptr_array_unref(tk_verifier_mutants(verifier, test));
    }
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TkMutantRow));
    g_array_set_clear_func(rows, clear_row);
    for (guint number = 0; number < suite->mutants->all->len; number++) {
        TkMutantRow row = {suite->mutants->all->pdata[number], TK_MUTANT_NOT_REACHED,
                           .killers = g_array_new(FALSE, FALSE, sizeof(guint))};
        g_array_append_val(rows, row);
    }
    add_statuses(rows, suite);
    /* The store also has mutants of code that has since changed. */
    for (guint index = rows->len; index-- > 0;) {
        const TkMutantRow *row = &g_array_index(rows, TkMutantRow, index);
        if (row->reached_by == 0 && !row->mutant->is_listed)
            g_array_remove_index_fast(rows, index);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

static int compare_mutants(gconstpointer first, gconstpointer second) {
    return tk_mutant_compare(*(const TkMutant *const *)first, *(const TkMutant *const *)second);
}

GPtrArray *tk_kills_alone(TkVerifier *verifier, guint test, guint other) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    const TkTest *own = tk_suite_test(suite, test);
    if (tk_verifier_standing(verifier, test) >= TK_STANDING_ELSEWHERE)
        g_ptr_array_unref(tk_verifier_mutants(verifier, test));
    g_autoptr(TkCatalogue) catalogue = tk_catalogue_new(suite);
    GPtrArray *mutants = tk_catalogue_find(catalogue, &own->profile, FALSE);
    for (guint index = mutants->len; index-- > 0;) {
        TkMutantStatus others = tk_test_status(tk_suite_test(suite, other), mutants->pdata[index]);
        if (!tk_is_kill(tk_test_status(own, mutants->pdata[index])) || tk_is_kill(others) ||
            others == TK_MUTANT_UNTRIED)
            g_ptr_array_remove_index_fast(mutants, index);
    }
    g_ptr_array_sort(mutants, compare_mutants);
    return mutants;
}
