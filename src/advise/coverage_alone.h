/* The baseline that containment is measured against: cluster the sound tests by the Jaccard
 * distance of their blocks, and keep of each cluster the test with the most blocks. */
#pragma once

#include "suite/suite.h"

/* It holds a distance for every pair. */
enum {
    TK_COVERAGE_ALONE_LIMIT = 40000
};

typedef struct TkCoverageAlone TkCoverageAlone;

/* `suite` must outlive it. */
TkCoverageAlone *tk_coverage_alone_new(const TkSuite *suite, GError **error);
void tk_coverage_alone_free(TkCoverageAlone *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCoverageAlone, tk_coverage_alone_free)

/* `count` TkFlag rows, or as many as there can be. */
GArray *tk_coverage_alone_flags(const TkCoverageAlone *baseline, guint count);
