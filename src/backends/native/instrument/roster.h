/* Unity, cmocka and Check cannot list their tests, but a program hands them its test functions.
 * A call just before tells the runtime which those are: see backends/native/runtime/roster.c. */
#pragma once

#include "backends/native/instrument/assembly.h"

/* The list of TkWireRosterEntry for a file that runs Unity's tests; else NULL. */
char *tk_roster_of_unity(const TkAssembly *assembly);
/* Writes what must come before a line, if anything. It changes %r11. */
void tk_roster_write_call(GString *output, const TkLine *line, gboolean has_unity_roster);
