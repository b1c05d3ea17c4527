/* What a server of mutants needs in the classes of the application and of the tests: counted steps,
 * and calls that tell TestkinState what it has to put back after a run. */
#pragma once

#include "backends/jvm/agent/calls.h"

/* Before any mutants are put in. */
void tk_serving_insert(TkCaller *caller, TkPatch *patch);
/* For a library's method that makes something once, for many tests. */
void tk_serving_insert_cache(TkCaller *caller, TkPatch *patch);
