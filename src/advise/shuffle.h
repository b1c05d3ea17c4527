/* Seeded random orders. */
#pragma once

#include <glib.h>

/* Fills `order` with the numbers below `count`. */
static inline void tk_shuffle(guint *order, guint count, GRand *random) {
    for (guint number = 0; number < count; number++) {
        guint position = g_rand_int_range(random, 0, (gint32)number + 1);
        order[number] = position < number ? order[position] : number;
        order[position] = number;
    }
}
