/* Linker symbols, as people know them. */
#pragma once

/* The name as the programmer wrote it: no parameters, and no `.part.0` from the optimiser. The
 * caller frees it. `symbol` must not be empty. */
char *tk_symbol_source_name(const char *symbol);
