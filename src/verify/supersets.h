/* Finds the tests that could be a test's keeper: those with all its blocks, arcs and kinds of
 * value.
 *
 * Such a keeper is at least as large as the test. So if the larger tests are judged first, a keeper
 * has mostly been judged before any verdict rests on it. */
#pragma once

#include "measure/containment.h"

static const TkKind tk_contained_kinds[] = {TK_KIND_ARC, TK_KIND_BLOCK, TK_KIND_VALUE_KIND};

typedef struct TkSupersets TkSupersets;

/* Among the tests that `takes_part` marks. `elements` are containment's. Of two tests that are
 * otherwise equal, one that `is_precious` is the better to keep. */
TkSupersets *tk_supersets_new(const TkSuite *suite, const TkElements *elements,
                              const gboolean *takes_part, const gboolean *is_precious);
void tk_supersets_free(TkSupersets *supersets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSupersets, tk_supersets_free)

/* Of guint: the order in which to judge them. */
const GArray *tk_supersets_order(const TkSupersets *supersets);

/* The number of its blocks, arcs and kinds. Peers have the same ones. */
guint tk_supersets_size(const TkSupersets *supersets, guint test);
guint tk_supersets_first_peer(const TkSupersets *supersets, guint test);

/* Of guint: those not dropped that cost at most `threshold`, nearest first. Of very many it only
 * looks at some, an equal test among them. It then appends those to `crowd`, which may be NULL:
 * with one of them dropped, it would have looked at another. */
GArray *tk_supersets_find(const TkSupersets *supersets, guint test, const gboolean *is_dropped,
                          double threshold, GArray *crowd);
