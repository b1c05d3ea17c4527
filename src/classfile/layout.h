/* Where a patched method's instructions come to lie, and its tables of offsets moved to match. */
#pragma once

#include "classfile/patch.h"

/* Both arrays have one more entry, for the end of the code. The code for unwinding lies there. */
typedef struct {
    const TkBytecode *code;
    uint32_t *labels;    /* for each operation: where what comes before it begins */
    uint32_t *positions; /* and where it lies itself */
    TkUnwindingConstants constants;
} TkLayout;

/* These fail `output` where a table is damaged. */
void tk_layout_write_handlers(const TkLayout *layout, TkBuffer *output);
void tk_layout_write_attributes(const TkLayout *layout, TkBuffer *output);
