/* Some of a suite's tests, by their numbers. */
#pragma once

#include <glib.h>

typedef struct {
    const guint *tests;
    guint count;
} TkTests;

enum {
    /* How many tests to measure against how many in one call: enough to use each panel and vector
     * several times, and few enough for the results to stay in the cache. */
    TK_TILE_ROWS = 32,
    TK_TILE_OTHERS = 16384,
};

/* `array` is of guint, and must not change meanwhile. */
static inline TkTests tk_tests_of(const GArray *array) {
    return (TkTests){(const guint *)(const void *)array->data, array->len};
}

/* At most `most` of them, from position `start` on. */
static inline TkTests tk_tests_slice(TkTests all, guint start, guint most) {
    return (TkTests){start > 0 ? all.tests + start : all.tests, MIN(most, all.count - start)};
}

/* Of ascending tests, those from `first` on. */
static inline TkTests tk_tests_from(TkTests all, guint first) {
    guint low = 0;
    for (guint high = first > 0 ? all.count : 0; low < high;) {
        guint middle = low + (high - low) / 2;
        if (all.tests[middle] < first)
            low = middle + 1;
        else
            high = middle;
    }
    return tk_tests_slice(all, low, G_MAXUINT);
}

/* 0, 1, 2, ... as a GArray of guint. */
GArray *tk_tests_all(guint count);
/* Makes a GArray of guint ascend strictly. */
void tk_tests_sort(GArray *array);
