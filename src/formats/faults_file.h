/* Reads a faults file: one TEST<TAB>FAULT line for each fault that a test reveals, or else
 * PIT's report. */
#pragma once

#include "suite/faults.h"
#include "suite/suite.h"

/* Lines about tests that the suite lacks are left out, with one of `warnings`; if that is all of
 * them, it is an error. */
TkFaults *tk_faults_file_read(const char *path, const TkSuite *suite, GPtrArray *warnings,
                              GError **error);
