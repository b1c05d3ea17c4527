/* Reads the full mutation matrix of PIT, from its mutations.xml. */
#pragma once

#include "formats/lines.h"
#include "suite/suite.h"

/* `first_line` is the one that `lines` gave last. Adds each killed mutant's number to the `items`
 * of the tests that killed it, and returns how many there are; 0 with `error` set. */
guint tk_pit_read(TkLines *lines, char *first_line, const TkSuite *suite, GPtrArray *items,
                  GPtrArray *warnings, GError **error);
