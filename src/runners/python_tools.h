/* Commands that start a program of Python's. */
#pragma once

#include <glib.h>

/* The number of words up to the options of a program whose name a regular expression matches; 0 if
 * the command does not start it. It may come after `python -m`, `uv run` and the like. */
guint tk_python_program_length(const char *const *command, const char *program);
