/* Failures of one cause need not be alike: they only have the faulty code in common. So groups are
 * not found by distance, but by the feature that best tells the failures from the passing tests. */
#include "advise/failures.h"

#include "advise/eligibility.h"
#include "measure/signature.h"
#include "util/stage.h"
#include "util/strings.h"

typedef struct {
    guint test;
    guint size; /* in elements */
    TkSignature signature;
    guint suspect;      /* the number, from 1, of the feature that explains it; 0 for none */
    gboolean is_strong; /* that feature is good evidence */
    char *key;          /* of its group */
    gboolean is_by_message;
} Failure;

typedef struct {
    const TkSuite *suite;
    const TkElements *elements;
    GArray *failures;
    const guint32 *passing_postings;
    guint passing;
} Grouper;

static Failure *failure_at(const Grouper *grouper, guint index) {
    return &g_array_index(grouper->failures, Failure, index);
}

static void clear_failure(gpointer failure) {
    tk_signature_clear(&((Failure *)failure)->signature);
    g_free(((Failure *)failure)->key);
}

/* If the test has the element, its postings no longer count, for any element. */
static gboolean take_posting(const TkElements *elements, guint test, guint32 element,
                             guint32 *posting_counts) {
    guint count = 0;
    const guint32 *held = tk_elements_of(elements, test, &count);
    guint position = 0;
    while (position < count && held[position] != element)
        position++;
    for (guint index = 0; position < count && index < count; index++)
        posting_counts[held[index]]--;
    return position < count;
}

static void mask_tokens(const Grouper *grouper) {
    g_autofree TkSignature **signatures = g_new(TkSignature *, grouper->failures->len);
    for (guint index = 0; index < grouper->failures->len; index++)
        signatures[index] = &failure_at(grouper, index)->signature;
    tk_signatures_mask_tokens(signatures, grouper->failures->len);
}

static void find_suspects(const Grouper *grouper, const gboolean *has_failed) {
    const guint32 *passing = grouper->passing_postings;
    g_autofree guint32 *failing = tk_elements_count_postings(grouper->elements, has_failed);
    for (guint suspect = 1; TRUE; suspect++) {
        guint32 best = 0;
        double best_score = 0;
        for (guint32 element = 0; element < tk_elements_count(grouper->elements); element++) {
            double score =
                failing[element] ? tk_distinctiveness(failing[element], passing[element]) : 0;
            best = score > best_score ? element : best;
            best_score = MAX(score, best_score);
        }
        if (best_score == 0)
            return;
        gboolean is_strong =
            failing[best] > 1 && failing[best] >= passing[best] && passing[best] < grouper->passing;
        for (guint index = 0; index < grouper->failures->len; index++) {
            Failure *failure = failure_at(grouper, index);
            if (failure->suspect || !take_posting(grouper->elements, failure->test, best, failing))
                continue;
            failure->suspect = suspect;
            failure->is_strong = is_strong;
        }
    }
}

/* Takes `key`, and returns its count. */
static guint add_count(GHashTable *counts, char *key, guint more) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + more;
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    return count;
}

static char *suspect_and_message(const Failure *failure) {
    return g_strdup_printf("%u %s", failure->suspect,
                           failure->signature.text ? failure->signature.text : "");
}

/* The tests of a suspect part ways where several have one message. Under strong evidence all of
 * them must, since one fault often shows in different words. */
static void key_by_suspect(const Grouper *grouper) {
    guint count = grouper->failures->len;
    g_autoptr(GHashTable) counts = tk_string_table_new();
    g_autofree gboolean *has_lone_message = g_new0(gboolean, count + 1); /* by suspect */
    for (guint index = 0; index < count; index++)
        add_count(counts, suspect_and_message(failure_at(grouper, index)), 1);
    for (guint index = 0; index < count; index++) {
        const Failure *failure = failure_at(grouper, index);
        has_lone_message[failure->suspect] |=
            add_count(counts, suspect_and_message(failure), 0) == 1;
    }
    for (guint index = 0; index < count; index++) {
        Failure *failure = failure_at(grouper, index);
        gboolean parts = failure->is_strong
                             ? !has_lone_message[failure->suspect]
                             : add_count(counts, suspect_and_message(failure), 0) > 1;
        if (!failure->suspect)
            failure->key = g_strdup_printf("test %u", failure->test);
        else
            failure->key =
                parts ? suspect_and_message(failure) : g_strdup_printf("%u", failure->suspect);
    }
}

/* A test without strong evidence joins the first one that has its message, a strong one if any. */
static void join_by_message(const Grouper *grouper) {
    g_autoptr(GHashTable) representatives = g_hash_table_new(g_str_hash, g_str_equal);
    for (int is_strong = TRUE; is_strong >= FALSE; is_strong--) {
        for (guint index = 0; index < grouper->failures->len; index++) {
            Failure *failure = failure_at(grouper, index);
            if (failure->is_strong != is_strong || !failure->signature.is_telling)
                continue;
            Failure *representative = g_hash_table_lookup(representatives, failure->signature.text);
            if (!representative)
                g_hash_table_insert(representatives, failure->signature.text, failure);
            if (!representative || is_strong)
                continue;
            if (!representative->is_strong && !representative->is_by_message) {
                g_free(representative->key);
                representative->key = g_strconcat("message ", representative->signature.text, NULL);
                representative->is_by_message = TRUE;
            }
            g_free(failure->key);
            failure->key = g_strdup(representative->key);
            failure->is_by_message = representative->is_by_message;
        }
    }
}

/* The one that does least is the easiest to debug. Sorting is stable, so ties stay by name. */
static int compare_failures(gconstpointer first, gconstpointer second) {
    guint left = ((const Failure *)first)->size - 1; /* and one without a profile comes last */
    guint right = ((const Failure *)second)->size - 1;
    return (left > right) - (left < right);
}

static int compare_groups(gconstpointer first, gconstpointer second) {
    return (int)((const TkFailureGroup *)second)->tests->len -
           (int)((const TkFailureGroup *)first)->tests->len;
}

static void clear_group(gpointer data) {
    TkFailureGroup *group = data;
    g_array_unref(group->tests);
    g_array_unref(group->clues);
    g_free(group->signature);
}

static GArray *gather_groups(const Grouper *grouper) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(TkFailureGroup));
    g_array_set_clear_func(groups, clear_group);
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < grouper->failures->len; index++) {
        const Failure *failure = failure_at(grouper, index);
        if (!g_hash_table_contains(members, failure->key)) {
            TkFailureGroup group = {g_array_new(FALSE, FALSE, sizeof(guint)),
                                    g_strdup(failure->signature.text), NULL,
                                    failure->is_by_message};
            g_array_append_val(groups, group);
            g_hash_table_insert(members, failure->key, group.tests);
        }
        g_array_append_val(g_hash_table_lookup(members, failure->key), failure->test);
    }
    for (guint index = 0; index < groups->len; index++) {
        TkFailureGroup *group = &g_array_index(groups, TkFailureGroup, index);
        group->clues =
            tk_clues_find(grouper->suite, grouper->elements, group->tests,
                          (TkClueRule){grouper->passing_postings, .most = TK_CLUES_OF_A_FAILURE});
    }
    g_array_sort(groups, compare_groups);
    return groups;
}

GArray *tk_failures_group(const TkSuite *suite, const TkElements *elements) {
    TK_STAGE("grouping the failures");
    guint count = tk_suite_size(suite);
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    g_array_set_clear_func(failures, clear_failure);
    g_autofree gboolean *has_failed = g_new(gboolean, count);
    g_autofree gboolean *has_passed = g_new(gboolean, count);
    Grouper grouper = {suite, elements, failures};
    for (guint number = 0; number < count; number++) {
        const TkTest *test = tk_suite_test(suite, number);
        has_failed[number] = tk_eligibility(test) == TK_INELIGIBLE_FAILING;
        has_passed[number] =
            tk_test_latest_run(test)->outcome == TK_OUTCOME_PASSED && tk_has_usable_profile(test);
        grouper.passing += has_passed[number];
        if (!has_failed[number])
            continue;
        Failure failure = {number, .signature = tk_signature_of(test)};
        tk_elements_of(elements, number, &failure.size);
        g_array_append_val(failures, failure);
    }
    g_array_sort(failures, compare_failures);
    g_autofree guint32 *passing_postings = tk_elements_count_postings(elements, has_passed);
    grouper.passing_postings = passing_postings;
    mask_tokens(&grouper);
    find_suspects(&grouper, has_failed);
    key_by_suspect(&grouper);
    join_by_message(&grouper);
    return gather_groups(&grouper);
}

char *tk_failures_describe_clue(const TkFailureGroup *group, const TkElements *elements,
                                TkClue clue) {
    static const char *const deeds[TK_FAMILY_COUNT] = {
        "run it", "run it this often", "compare such values there", "compare such values there",
        "use what is defined there"};
    return g_strdup_printf("%u of these %u and %u passing test%s %s", clue.members,
                           group->tests->len, clue.others, tk_plural(clue.others),
                           deeds[tk_elements_family(elements, clue.element)]);
}
