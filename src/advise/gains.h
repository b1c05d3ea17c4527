/* What each test would add to those taken so far, kept exact as more are taken. */
#pragma once

#include "measure/search/overlap.h"

typedef enum {
    /* An element is worth nothing once a taken test has it. */
    TK_FADE_AT_ONCE,
    /* It is then worth an eighth, as a test can run a fault without showing it; and a quarter of
     * that each time that its takers double, up to TK_LAST_FADING_TAKER. */
    TK_FADE_GRADUALLY,
} TkFading;

enum {
    TK_LAST_FADING_TAKER = 256,
    TK_FRESH_SHIFT = 19, /* an element that no taken test has gives its weight << this */
};

typedef struct TkGains TkGains;

/* `weights` has one for each element, below 2^20. `overlap` must outlive the result. */
TkGains *tk_gains_new(const TkOverlap *overlap, const guint32 *weights, TkFading fading);
void tk_gains_free(TkGains *gains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkGains, tk_gains_free)

/* For each test. They never rise, but for a restart. */
const guint64 *tk_gains_of_tests(const TkGains *gains);
/* For each element, how many taken tests have it. */
const guint32 *tk_gains_takers(const TkGains *gains);

void tk_gains_take(TkGains *gains, guint test);
/* As if none had been taken. */
void tk_gains_restart(TkGains *gains);
