/* A selection for a program that takes the names of the cases to run. */
#pragma once

#include "runners/frameworks/program.h"

/* Lists the one program of this runner's that the store has, or that --in names. `chosen` gets the
 * cases that must run: those that are chosen or new. */
TkCaseProgram *tk_selection_program(TkSelection *selection, const TkRunner *runner,
                                    GPtrArray *chosen, GError **error);
/* Sets the usage: `before`, the program's command without its filters, and `after`. Either may be
 * NULL. */
void tk_selection_set_program_usage(TkSelection *selection, const TkCaseProgram *program,
                                    const char *before, const char *after);
