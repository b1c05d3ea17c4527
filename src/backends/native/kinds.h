/* How native profiles number their kinds of value. A comparison has those of its two operands. A
 * block has those of the result that it computes, and those of the loop that it heads. */
#pragma once

#include "suite/sites.h"

/* Each is followed by the bits of a mask: see backends/native/wire/recording.h. */
enum {
    TK_KINDS_OF_LEFT = 0,
    TK_KINDS_OF_RIGHT = 32,
    TK_KINDS_OF_RESULT = 64,
    TK_KINDS_OF_LOOP = 96, /* it turns never, once or more */
};

/* Such as "a negative operand". */
const char *tk_native_describe_kind(const TkSite *site, guint32 detail);
