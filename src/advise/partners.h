/* Finds the tests that are most like one, among those that are still free. */
#pragma once

#include "measure/elements.h"

/* The least Jaccard similarity of a partner, apart from what all the free tests had at first. */
#define TK_LEAST_SIMILARITY 0.25

typedef struct TkPartners TkPartners;

/* `elements` must outlive it. */
TkPartners *tk_partners_new(const TkElements *elements, const gboolean *is_free);
void tk_partners_free(TkPartners *partners);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPartners, tk_partners_free)

/* Of guint: `first`, and then at most `most` partners, the most similar first and of equals the
 * lowest. None of them is free afterwards. It is empty if `first` was not. */
GArray *tk_partners_take(TkPartners *partners, guint first, guint most);
