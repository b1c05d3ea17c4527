/* Rewrites one class as it loads. What cannot be rewritten is left as it is, and logged. */
#pragma once

#include "agent/roles.h"

/* Appends the new class file and returns true, or else changes nothing. `name` has dots. A class of
 * the role TK_CLASS_OTHER only gets the hooks of test frameworks. */
bool tk_transform(const char *name, TkClassRole role, TkCursor bytes, TkBuffer *output);
/* One more than the highest slot that any rewritten class uses. */
uint32_t tk_transform_slot_count(void);
