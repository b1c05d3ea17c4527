/* Where a patched method's instructions come to lie, and its tables of offsets moved to match. */
#pragma once

#include "backends/jvm/classfile/patch.h"

/* The arrays have one more entry, for the end of the code. The code for unwinding lies there. */
typedef struct {
    const TkPatch *patch;
    uint32_t *labels;    /* for each operation: where what comes before it begins */
    uint32_t *positions; /* and where it lies itself */
    /* And where the one before it ends. What comes after that one must be covered by the same
     * handlers as this one: it may hold a monitor that it has just entered, and sees its locals. */
    uint32_t *bounds;
    TkPatchConstants constants;
} TkLayout;

/* These fail `output` where a table is damaged. */
void tk_layout_write_handlers(const TkLayout *layout, TkBuffer *output);
void tk_layout_write_attributes(const TkLayout *layout, TkBuffer *output);
