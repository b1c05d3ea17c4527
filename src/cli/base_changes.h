/* What has changed in the checkout since a base was recorded, as far as its stored texts tell. */
#pragma once

#include "suite/suite.h"

typedef struct TkBaseChanges TkBaseChanges;

/* The base has its sources, and must outlive it. */
TkBaseChanges *tk_base_changes_new(const TkSuite *base, const char *root);
void tk_base_changes_free(TkBaseChanges *changes);

/* Whether a test of the base ran code of a file that has changed, or is written in one. */
gboolean tk_base_changes_outdate(const TkBaseChanges *changes, const TkTest *test);
/* Whether a test of another suite runs application code that the base had in another form. */
gboolean tk_base_changes_reach(const TkBaseChanges *changes, const TkSuite *suite,
                               const TkTest *test);
/* Whether such a test is one of the base's under another name: it has the text of one that is gone,
 * or is a case of an unchanged function, as when its name holds the time. */
gboolean tk_base_changes_rename(const TkBaseChanges *changes, const TkTest *test);
