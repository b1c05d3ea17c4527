/* The mutants of a suite by the block that holds them, as the back ends come to list them. */
#pragma once

#include "suite/suite.h"

typedef struct TkCatalogue TkCatalogue;

/* It follows the mutants that the suite gains. */
TkCatalogue *tk_catalogue_new(const TkSuite *suite);
void tk_catalogue_free(TkCatalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCatalogue, tk_catalogue_free)

/* Each TkMutant that a profile reaches and, with `must_matter`, that is listed and may matter to
 * it. */
GPtrArray *tk_catalogue_find(TkCatalogue *catalogue, const TkProfile *profile,
                             gboolean must_matter);
