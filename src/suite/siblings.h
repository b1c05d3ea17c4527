/* The tests that are made of one function of the source: the cases of a table, the heirs of an
 * inherited test, or one test in several programs. */
#pragma once

#include "suite/suite.h"

typedef struct TkSiblings TkSiblings;

/* The suite must outlive it. */
TkSiblings *tk_siblings_new(const TkSuite *suite);
void tk_siblings_free(TkSiblings *siblings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSiblings, tk_siblings_free)

/* Of TkTest, in the suite's order and with the test itself. One that is gone, or whose place is not
 * known, stands alone. */
const GPtrArray *tk_siblings_of(const TkSiblings *siblings, guint test);
