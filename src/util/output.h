/* The parts of a command's output that are worth keeping or showing. Both are valid UTF-8 without
 * colours, and the caller frees them. */
#pragma once

#include <glib.h>

/* Its end, short enough to store. */
char *tk_output_tail(const char *text, gsize length);
/* The first few lines that tell of a failure, or else the last few; long ones are cut. */
GStrv tk_output_excerpt(const char *text);

/* Of all that it has printed, without the times that frameworks give. */
guint64 tk_output_digest(const GString *output);
