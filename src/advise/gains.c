/* An element's worth changes only a few times, and each time the tests that have it are told
 * through the inverted index, once for all the elements that come with it. So a whole order costs a
 * few passes over the profiles, and no pairs. */
#include "advise/gains.h"

#include <string.h>

enum {
    FIRST_FADING_SHIFT = 3,
    LATER_FADING_SHIFT = 2,
    TESTS_IN_THE_TIME_OF_A_POSTING = 4,
};

struct TkGains {
    const TkOverlap *overlap;
    TkFading fading;
    guint64
        *fresh_worths; /* for each element: that of its whole group for a representative, else 0 */
    guint64 *gains;
    guint64 *fresh_gains;
    guint32 *takers;
    guint *spare;
    GArray *losses; /* of the common elements of the test in hand */
};

typedef struct {
    guint64 amount;
    guint32 element;
} Loss;

static guint64 worth(const TkGains *gains, guint32 element, guint32 takers) {
    guint64 fresh = gains->fresh_worths[element];
    if (takers == 0 || gains->fading == TK_FADE_AT_ONCE)
        return takers == 0 ? fresh : 0;
    return fresh >> (FIRST_FADING_SHIFT + LATER_FADING_SHIFT * (g_bit_storage(takers) - 1));
}

TkGains *tk_gains_new(const TkOverlap *overlap, const guint32 *weights, TkFading fading) {
    const TkElements *elements = overlap->shrunk->elements;
    guint element_count = tk_elements_count(elements);
    TkGains *gains = g_new(TkGains, 1);
    *gains = (TkGains){overlap,
                       fading,
                       g_new0(guint64, element_count + 1),
                       g_new(guint64, elements->test_count + 1),
                       g_new0(guint64, elements->test_count + 1),
                       g_new0(guint32, element_count + 1),
                       g_new(guint, elements->test_count + TK_PANEL_TESTS),
                       g_array_new(FALSE, FALSE, sizeof(Loss))};
    for (guint element = 0; element < element_count; element++)
        gains->fresh_worths[overlap->shrunk->representatives[element]] += (guint64)weights[element]
                                                                          << TK_FRESH_SHIFT;
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint test = 0; test < elements->test_count; test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        guint64 sum = 0;
        for (guint index = 0; index < count; index++)
            sum += gains->fresh_worths[held[index]];
        gains->fresh_gains[test] = sum;
    }
    tk_gains_restart(gains);
    return gains;
}

void tk_gains_free(TkGains *gains) {
    g_free(gains->fresh_worths);
    g_free(gains->gains);
    g_free(gains->fresh_gains);
    g_free(gains->takers);
    g_free(gains->spare);
    g_array_unref(gains->losses);
    g_free(gains);
}

const guint64 *tk_gains_of_tests(const TkGains *gains) {
    return gains->gains;
}

const guint32 *tk_gains_takers(const TkGains *gains) {
    return gains->takers;
}

static void tell_holders(const TkGains *gains, Loss loss) {
    guint64 *of_tests = gains->gains;
    TkTests postings = tk_index_postings(gains->overlap->index, loss.element, 0, gains->spare);
    for (guint place = 0; place < postings.count; place++)
        of_tests[postings.tests[place]] -= loss.amount;
}

/* For equal losses. If they have many holders, it is quicker to add up their columns. */
static void tell_holders_of_all(const TkGains *gains, const Loss *losses, guint count) {
    const TkIndex *index = gains->overlap->index;
    g_autofree guint32 *elements = g_new(guint32, count);
    guint64 postings = 0;
    for (guint place = 0; place < count; place++) {
        elements[place] = losses[place].element;
        postings += index->counts[elements[place]];
    }
    if (postings < index->size / TESTS_IN_THE_TIME_OF_A_POSTING) {
        for (guint place = 0; place < count; place++)
            tell_holders(gains, losses[place]);
        return;
    }
    guint64 *of_tests = gains->gains;
    guint32 *held = gains->spare;
    guint64 amount = losses[0].amount;
    tk_index_count_held(index, (TkHolding){elements, count}, held);
    for (guint test = 0, size = index->size; test < size; test++)
        of_tests[test] -= amount * held[test];
}

static int compare_losses(gconstpointer first, gconstpointer second) {
    guint64 left = ((const Loss *)first)->amount;
    guint64 right = ((const Loss *)second)->amount;
    return (left > right) - (left < right);
}

static void tell_common_losses(const TkGains *gains) {
    g_array_sort(gains->losses, compare_losses);
    const Loss *losses = (const void *)gains->losses->data;
    for (guint start = 0, end = 0; start < gains->losses->len; start = end) {
        while (end < gains->losses->len && losses[end].amount == losses[start].amount)
            end++;
        tell_holders_of_all(gains, losses + start, end - start);
    }
    g_array_set_size(gains->losses, 0);
}

void tk_gains_take(TkGains *gains, guint test) {
    guint32 last = gains->fading == TK_FADE_AT_ONCE ? 1 : TK_LAST_FADING_TAKER;
    guint count = 0;
    const guint32 *held = tk_elements_of(gains->overlap->shrunk->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        guint32 element = held[index];
        guint32 takers = ++gains->takers[element];
        if (takers > last || (takers & (takers - 1)) != 0 || gains->fresh_worths[element] == 0)
            continue;
        Loss loss = {worth(gains, element, takers - 1) - worth(gains, element, takers), element};
        if (gains->overlap->index->columns[element] == TK_NO_COLUMN)
            tell_holders(gains, loss);
        else
            g_array_append_val(gains->losses, loss);
    }
    tell_common_losses(gains);
}

void tk_gains_restart(TkGains *gains) {
    const TkElements *elements = gains->overlap->shrunk->elements;
    memcpy(gains->gains, gains->fresh_gains, elements->test_count * sizeof(guint64));
    memset(gains->takers, 0, tk_elements_count(elements) * sizeof(guint32));
}
