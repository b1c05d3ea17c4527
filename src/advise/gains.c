/* An element's worth changes only a few times, and each time its holders are told through an
 * inverted index. So a whole order costs a few passes over the profiles, and no pairs. */
#include "advise/gains.h"

#include <string.h>

enum {
    FIRST_FADING_SHIFT = 3,
    LATER_FADING_SHIFT = 2,
};

struct TkGains {
    const TkElements *elements;
    const guint32 *weights;
    TkFading fading;
    guint64 *gains;
    guint64 *fresh_gains;
    guint32 *takers;
    gsize *first_holder; /* for each element and one more: where its list starts in `holders` */
    guint32 *holders;
};

static guint64 worth(const TkGains *gains, guint32 element, guint32 takers) {
    guint64 fresh = (guint64)gains->weights[element] << TK_FRESH_SHIFT;
    if (takers == 0 || gains->fading == TK_FADE_AT_ONCE)
        return takers == 0 ? fresh : 0;
    return fresh >> (FIRST_FADING_SHIFT + LATER_FADING_SHIFT * (g_bit_storage(takers) - 1));
}

TkGains *tk_gains_new(const TkElements *elements, const guint32 *weights, TkFading fading) {
    guint test_count = elements->of_test->len;
    guint element_count = elements->weights->len;
    TkGains *gains = g_new(TkGains, 1);
    *gains = (TkGains){elements,
                       weights,
                       fading,
                       g_new(guint64, test_count + 1),
                       g_new0(guint64, test_count + 1),
                       tk_elements_count_holders(elements, NULL),
                       g_new(gsize, element_count + 1)};
    gsize total = 0;
    for (guint element = 0; element <= element_count; element++) {
        total += element < element_count && weights[element] > 0 ? gains->takers[element] : 0;
        gains->first_holder[element] = total;
    }
    gains->holders = g_new(guint32, total + 1);
    for (guint test = 0; test < test_count; test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; index < count; index++) {
            gains->fresh_gains[test] += worth(gains, held[index], 0);
            if (weights[held[index]] > 0)
                gains->holders[--gains->first_holder[held[index]]] = test;
        }
    }
    tk_gains_restart(gains);
    return gains;
}

void tk_gains_free(TkGains *gains) {
    g_free(gains->gains);
    g_free(gains->fresh_gains);
    g_free(gains->takers);
    g_free(gains->first_holder);
    g_free(gains->holders);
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
    const guint32 *held = tk_elements_of(gains->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        guint32 element = held[index];
        guint32 takers = ++gains->takers[element];
        if (takers > last || (takers & (takers - 1)) != 0)
            continue;
        guint64 loss = worth(gains, element, takers - 1) - worth(gains, element, takers);
        gsize end = gains->first_holder[element + 1];
        for (gsize holder = gains->first_holder[element]; holder < end; holder++)
            of_tests[gains->holders[holder]] -= loss;
    }
}

void tk_gains_restart(TkGains *gains) {
    memcpy(gains->gains, gains->fresh_gains, gains->elements->of_test->len * sizeof(guint64));
    memset(gains->takers, 0, gains->elements->weights->len * sizeof(guint32));
}
