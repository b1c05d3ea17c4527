/* Where an image's functions lie. Symbols and unwinding tables say so, and stripping leaves the
 * latter. Code that neither covers is cut wherever control cannot go on. */
#pragma once

#include "backends/native/binary/debug_info.h"

/* TkExtent rows in order of address, which do not overlap. The source owns their names. A part that
 * the compiler split off, such as `parse.cold`, is a function of its own. */
GArray *tk_extents_find(const TkImage *image, const TkDebugInfo *source);
