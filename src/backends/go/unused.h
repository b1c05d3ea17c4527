/* Go's compiler refuses an import or a variable that nothing uses, so a patch may leave none. */
#pragma once

#include "patch/removal.h"

/* Cuts such imports, and objects to such variables. See TkRemover. */
const char *tk_go_finish_removal(TkRemoval *removal);
