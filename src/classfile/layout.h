/* Where a patched method's instructions come to lie, and its tables of offsets moved to match. */
#pragma once

#include "classfile/bytecode.h"

/* Both have one more entry, for the end of the code. */
typedef struct {
    const TkBytecode *code;
    uint32_t *labels;    /* for each operation: where what comes before it begins */
    uint32_t *positions; /* and where it lies itself */
} TkLayout;

/* These fail `output` where a table is damaged. */
void tk_layout_write_handlers(const TkLayout *layout, TkBuffer *output);
void tk_layout_write_attributes(const TkLayout *layout, TkBuffer *output);
