/* Runs one test on mutants, in the quickest way that gives what its whole command would. */
#pragma once

#include "backends/native/mutation/station.h"

/* What the benches of one test share: what its runs without a mutant have shown. */
typedef struct TkControls TkControls;

/* Takes the subject. */
TkControls *tk_controls_new(TkWireSubject *subject);
void tk_controls_free(TkControls *controls);

typedef struct TkNativeBench TkNativeBench;

/* The first bench of a test runs its controls, so calls must not overlap. `functions` are those
 * that the test ran when it was recorded. See TkMutator for the errors. */
TkNativeBench *tk_native_bench_open(const TkBenchSetup *setup, TkControls *controls,
                                    const GPtrArray *functions, GError **error);
void tk_native_bench_close(TkNativeBench *bench);

/* `patches` holds TkWirePatch rows. */
gboolean tk_native_bench_try(TkNativeBench *bench, const GArray *patches, TkMutantStatus *status,
                             GError **error);
gboolean tk_native_bench_varies(const TkNativeBench *bench);
