/* An element's worth changes only a few times, and each time the tests that have it are told
 * through the inverted index, once for all the elements that come with it. So a whole order costs a
 * few passes over the profiles, and no pairs. */
#include "advise/gains.h"

#include <string.h>

enum {
    FIRST_FADING_SHIFT = 3,
    LATER_FADING_SHIFT = 2,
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
};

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
                       g_new(guint, elements->test_count + 1)};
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
    g_free(gains);
}

const guint64 *tk_gains_of_tests(const TkGains *gains) {
    return gains->gains;
}

const guint32 *tk_gains_takers(const TkGains *gains) {
    return gains->takers;
}

void tk_gains_take(TkGains *gains, guint test) {
    guint32 last = gains->fading == TK_FADE_AT_ONCE ? 1 : TK_LAST_FADING_TAKER;
    guint64 *of_tests = gains->gains;
    guint count = 0;
    const guint32 *held = tk_elements_of(gains->overlap->shrunk->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        guint32 element = held[index];
        guint32 takers = ++gains->takers[element];
        if (takers > last || (takers & (takers - 1)) != 0 || gains->fresh_worths[element] == 0)
            continue;
        guint64 loss = worth(gains, element, takers - 1) - worth(gains, element, takers);
        TkTests postings = tk_index_postings(gains->overlap->index, element, 0, gains->spare);
        for (guint place = 0; place < postings.count; place++)
            of_tests[postings.tests[place]] -= loss;
    }
}

void tk_gains_restart(TkGains *gains) {
    const TkElements *elements = gains->overlap->shrunk->elements;
    memcpy(gains->gains, gains->fresh_gains, elements->test_count * sizeof(guint64));
    memset(gains->takers, 0, tk_elements_count(elements) * sizeof(guint32));
}
