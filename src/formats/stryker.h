/* Reads a report in Stryker's mutation-testing-report-schema. */
#pragma once

#include "formats/lines.h"
#include "suite/suite.h"

/* As tk_pit_read(). */
guint tk_stryker_read(TkLines *lines, char *first_line, const TkSuite *suite, GPtrArray *items,
                      GPtrArray *warnings, GError **error);
