/* The text of class files and of the agent's logs, as valid UTF-8. */
#pragma once

#include "backends/jvm/classfile/bytes.h"

#include <glib.h>

/* The caller frees it. */
char *tk_java_text(TkCursor text);
/* Likewise: 4 bytes of length, and the text. */
char *tk_java_read_string(TkCursor *record);
