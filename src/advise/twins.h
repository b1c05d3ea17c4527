/* One test of the source may be stored several times: built into two programs, or reached by two
 * commands. To delete it takes all those twins, so it is only redundant if each of them is. */
#pragma once

#include "suite/suite.h"

/* For each test, the first of its twins. The caller frees it. */
guint *tk_twins_find(const TkSuite *suite);
/* Unmarks each test that has a twin which is not marked. */
void tk_twins_spare(const guint *twins, guint count, gboolean *is_dropped);
