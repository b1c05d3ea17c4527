/* The work that one process does once, for all the tests that need it: that of a wide fixture, or
 * of filling a cache. The first test to need it must not seem to be the only one.
 *
 * Where it is known what a later test gets, that test's profile gains the work, as if it had run
 * alone. That holds for a fixture, and for a cache with one result. Of any other cache the test
 * only borrows the blocks: a change to them reaches it, and it is run on their mutants. */
#pragma once

#include "backends/plugin/code.h"

typedef struct TkOwners TkOwners;

TkOwners *tk_owners_new(TkPluginCode *code, TkSites *sites);
void tk_owners_free(TkOwners *owners);

/* For any owner but the test. */
void tk_owners_add(TkOwners *owners, guint64 number, const TkWork *work);
void tk_owners_start_test(TkOwners *owners);
/* `uses` holds the owners (guint64) that the plugin knows the test to use. It also uses each cache
 * whose function it runs. Adds to `work`, and the sites that it borrows to a set. */
void tk_owners_share(TkOwners *owners, const GArray *uses, TkWork *work, GHashTable *borrowed);

/* Of the functions that have run outside tests and fixtures so far, as during imports. */
guint64 tk_owners_outside_hash(const TkOwners *owners);
