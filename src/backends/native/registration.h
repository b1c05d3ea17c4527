/* Where a test function in C is declared, and handed to its runner. */
#pragma once

#include "patch/removal.h"

/* The first token of a function or a declaration, after any macros that have no semicolon. */
const TkToken *tk_native_start_of(const TkNode *node);
/* The prototype that declares only this word; it is empty if there is none. */
TkSpan tk_native_prototype(const TkPatchFile *file, const TkToken *word);

/* For a test whose definition has been cut: cuts its prototypes and the one place that registers
 * it, or objects. With a `group`, that is a call with both words. */
const char *tk_native_unregister(TkRemoval *removal, const TkToken *name, const TkToken *group);
