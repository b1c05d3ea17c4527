/* Who refers to a file's code labels, and so how control can reach them. */
#pragma once

#include "backends/native/instrument/assembly.h"

/* Fills in `arrivals` and `tail_called`. */
void tk_references_collect(TkAssembly *assembly);

/* Whether a data label is the compiler's own table for a switch. Nothing but one jump reads such
 * a table, so its entries can be redirected. */
gboolean tk_references_is_switch_table(const char *label);
