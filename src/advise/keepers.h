/* The tests that are still kept, made ready for finding the nearest of them.
 *
 * Equal tests are known by the first of them, their original. Only originals that have a keeper are
 * indexed, with like ones side by side. */
#pragma once

#include "measure/search/shrink.h"

#define TK_NO_TEST G_MAXUINT

typedef struct {
    guint test; /* TK_NO_TEST if there is none */
    guint32 cost;
} TkNeighbour;

enum {
    TK_SHORTLIST_LENGTH = 12
};

/* How a shortlist orders keepers of equal cost. After that, the better rank comes first. */
typedef enum {
    TK_TIE_CLOSEST, /* the one that has less besides, as the rules of `redundant` want */
    TK_TIE_LARGEST, /* the one that has more, and so will probably be kept for longer */
    TK_TIE_COUNT,
} TkTie;

/* The nearest keepers of a test, itself among them, that cost at most `limit`. Nearest first. */
typedef struct {
    guint test;
    guint32 limit;
    guint length;
    guint32 costs[TK_SHORTLIST_LENGTH];
    guint keepers[TK_TIE_COUNT][TK_SHORTLIST_LENGTH];
} TkShortlist;

typedef struct TkKeepers TkKeepers;

/* The first two arguments must outlive the result. */
TkKeepers *tk_keepers_new(const TkShrunk *shrunk, const guint *ranks, const gboolean *is_keeper);
void tk_keepers_free(TkKeepers *keepers);

gboolean tk_keepers_have(const TkKeepers *keepers, guint test);
guint tk_keepers_original(const TkKeepers *keepers, guint test);
/* Of guint: every original that had a keeper at the start, with like ones side by side. */
const GArray *tk_keepers_originals(const TkKeepers *keepers);

/* Returns whether the index was made anew, as half of it had gone. */
gboolean tk_keepers_drop(TkKeepers *keepers, guint test);

/* Fills up to TK_TILE_ROWS lists, which have a test and a limit. It is quickest for
 * neighbours in tk_keepers_originals(). Safe on several threads. */
void tk_keepers_shortlist(const TkKeepers *keepers, TkShortlist *lists, guint count);
