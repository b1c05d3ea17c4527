/* A test that was recorded with less code in scope looks like a part of the others. */
#pragma once

#include "suite/suite.h"

/* Marks tests as partial if their scope leaves out a file that gives features to tests which they
 * could be compared with. Returns how many. */
guint tk_scopes_mark_narrow(TkSuite *suite);
