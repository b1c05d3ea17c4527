/* Takes out of XML the characters that it forbids, as bytes or as references, and the colour codes
 * that they start. */
#pragma once

#include <glib.h>

/* Takes the start of `pending`, which is text in an encoding that extends ASCII. Unless it
 * `is_whole`, an end that may be half of a code stays there. Returns what was taken, cleaned. */
GString *tk_xml_take_clean(GString *pending, gboolean is_whole);
