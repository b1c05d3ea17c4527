/* How the environment wants pairs to be searched: by which kernels and path, and by which ranks. */
#pragma once

#include "cli/options.h"

/* Reads TESTKIN_KERNELS and TESTKIN_SEARCH. */
gboolean tk_engine_configure(GError **error);

/* Under mpirun, joins the other ranks. They must have loaded the same suite. From then on, only the
 * first rank has any output or notices. */
gboolean tk_engine_join_ranks(const TkOptions *options, const TkSuite *suite, GError **error);
