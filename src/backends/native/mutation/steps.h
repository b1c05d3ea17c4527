/* Reads the instructions of a function that `testkin cc` built, with their source lines. */
#pragma once

#include "backends/native/mutation/function.h"

/* Keeps the lines of the suite's source files. */
typedef struct TkSourceLines TkSourceLines;

TkSourceLines *tk_source_lines_new(const TkSites *sites);
void tk_source_lines_free(TkSourceLines *lines);

/* Gives the function its steps and blocks. `address` is that of its description. The caller clears
 * them even if it fails, as it does if the file is damaged. */
gboolean tk_steps_read(TkMutatedFunction *function, guint64 address, TkSourceLines *lines);
void tk_steps_clear(TkMutatedFunction *function);
