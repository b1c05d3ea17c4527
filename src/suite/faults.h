/* Which tests of a suite reveal which known faults. */
#pragma once

#include "suite/features.h"

typedef struct {
    GPtrArray *revealed; /* for each test a TkFeatureSet, whose features are fault numbers */
    guint count;         /* of the faults that some test reveals */
} TkFaults;

static inline void tk_faults_free(TkFaults *faults) {
    g_ptr_array_unref(faults->revealed);
    g_free(faults);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkFaults, tk_faults_free)
