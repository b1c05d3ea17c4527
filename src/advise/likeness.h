/* Which tests are like one that has just failed, and so would mostly say the same. */
#pragma once

#include "advise/order.h"

#define TK_DEFAULT_LIKENESS 0.8

typedef struct {
    guint failure;   /* the failed test that it is most like */
    double likeness; /* 0 if it is like none */
} TkLikeness;

typedef struct TkLookalikes TkLookalikes;

/* `orderer` must outlive it. */
TkLookalikes *tk_lookalikes_new(const TkOrderer *orderer, double least_likeness);
void tk_lookalikes_free(TkLookalikes *lookalikes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkLookalikes, tk_lookalikes_free)

void tk_lookalikes_add_failure(TkLookalikes *lookalikes, guint test);
/* A test that is always run is like none. */
TkLikeness tk_lookalikes_find(const TkLookalikes *lookalikes, guint test);
