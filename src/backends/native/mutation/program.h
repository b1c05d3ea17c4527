/* The mutants of one program or library, and what to write into it for each. */
#pragma once

#include "backends/native/mutation/steps.h"

typedef struct TkMutatedProgram TkMutatedProgram;

/* The suite needs its places, sources and mutants. Both must outlive the result. */
TkMutatedProgram *tk_mutated_program_open(const char *path, TkSuite *suite, TkSourceLines *lines,
                                          GError **error);
void tk_mutated_program_close(TkMutatedProgram *program);

/* Adds a function's mutants to the suite's, once. Returns whether the program holds the function.
 */
gboolean tk_mutated_program_add(TkMutatedProgram *program, const TkFunction *function);
/* TkWirePatch rows, one for each copy of its function; NULL if there is none. */
const GArray *tk_mutated_program_patches(const TkMutatedProgram *program, const TkMutant *mutant);
