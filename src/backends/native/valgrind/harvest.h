/* Turns the trace of a test into its profile. */
#pragma once

#include "backends/native/valgrind/binaries.h"
#include "suite/test.h"

/* A file that cannot be analysed makes the profile partial. Sorts the trace's events. */
void tk_binary_harvest(TkBinaries *binaries, TkInventory *inventory, TkTrace *trace,
                       gboolean is_light, TkTest *test);
