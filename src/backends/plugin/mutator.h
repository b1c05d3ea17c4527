/* The operations of a TkMutator for a plugin that serves mutants from a warm process.
 *
 * The order `open` names a test, with the `seconds` that it may take, `is_late`, and any `address`
 * and earlier `control`. The reply has a `problem`; or `is_too_late` if runs cannot start after the
 * set-up; or the `functions` and `mutants` that it came to, `has_children`, `varies` and a
 * `control`.
 *
 * The order `mutant` has a key. The reply has its `status`, and `is_doubtful` after a time-out.
 *
 * With any reply, `is_spoilt` asks for a new sandbox. */
#pragma once

#include "backends/plugin/kinds.h"
#include "backends/plugin/plugin.h"
#include "verify/mutator.h"

gpointer tk_plugin_mutator_start(const TkPlugin *plugin, TkSuite *suite);

void tk_plugin_mutator_stop(gpointer state);
gboolean tk_plugin_mutator_list(gpointer state, const TkTest *test, gboolean will_run,
                                GError **error);
gpointer tk_plugin_bench_open(gpointer state, const TkBenchSetup *setup, GError **error);
gboolean tk_plugin_bench_try(gpointer data, const TkMutant *mutant, TkMutantStatus *status,
                             GError **error);
gboolean tk_plugin_bench_varies(gpointer bench);
void tk_plugin_bench_close(gpointer bench);

/* All of it but `understands` and `start`. */
#define TK_PLUGIN_MUTATOR                                                                          \
    .stop = tk_plugin_mutator_stop, .list = tk_plugin_mutator_list, .open = tk_plugin_bench_open,  \
    .try_mutant = tk_plugin_bench_try, .varies = tk_plugin_bench_varies,                           \
    .close = tk_plugin_bench_close, .describe_kind = tk_plugin_describe_kind
