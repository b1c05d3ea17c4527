/* Recipes, mutants and results in the store. A test's results are rows that add up, so that storing
 * more never rewrites what is there. They all belong to its present fingerprint. */
#pragma once

#include "store/database.h"

/* These work within a transaction. */

/* `recipe` may be NULL. Results that no longer hold are deleted. */
void tk_save_recipe(TkStore *store, gint64 test_id, const TkRecipe *recipe);
/* Returns its id; G_MAXUINT32 if the store lacks its site. */
guint32 tk_save_mutant(TkStore *store, const TkSites *sites, const TkMutant *mutant);
/* Does nothing unless the test has that fingerprint. */
void tk_save_results(TkStore *store, gint64 test_id, guint64 fingerprint, const TkResults *results,
                     const TkSuite *suite);

/* Gives the suite, which has its sites, its mutants. */
void tk_load_mutants(TkStore *store, TkSuite *suite);
/* Gives a test its recipe and its results, if it has any. */
void tk_load_results(TkStore *store, gint64 test_id, const TkMutants *mutants, TkTest *test);
/* NULL if it has none. */
TkRecipe *tk_load_recipe(TkStore *store, gint64 test_id);
