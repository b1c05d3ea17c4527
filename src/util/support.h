/* The files that testkin needs beside the program. */
#pragma once

#include <glib.h>

/* The path of one in lib/testkin. The caller frees it. */
char *tk_support_file(const char *name, GError **error);
