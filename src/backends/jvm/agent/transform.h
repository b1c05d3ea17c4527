/* Rewrites one class as it loads. What cannot be rewritten is left as it is, and logged. */
#pragma once

#include "backends/jvm/agent/roles.h"

typedef struct {
    const char *name; /* with dots */
    const char *location;
    TkClassRole role; /* one of TK_CLASS_OTHER only gets the hooks of test frameworks */
    TkCursor bytes;
} TkLoadingClass;

/* Appends the new class file and returns true, or else changes nothing. */
bool tk_transform(TkLoadingClass loading, TkBuffer *output);
/* One more than the highest slot that any rewritten class uses. */
uint32_t tk_transform_slot_count(void);
