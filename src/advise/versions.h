/* The versions in which some tests ran each function. */
#pragma once

#include "suite/suite.h"

typedef struct TkVersions TkVersions;

/* `is_counted` is NULL for all tests. `suite` must outlive it. */
TkVersions *tk_versions_new(const TkSuite *suite, const gboolean *is_counted);
void tk_versions_free(TkVersions *versions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkVersions, tk_versions_free)

typedef struct {
    gboolean has_same;
    gboolean has_other;
} TkVersionMatch;

/* `function` may be another suite's. */
TkVersionMatch tk_versions_match(const TkVersions *versions, const TkFunction *function);
