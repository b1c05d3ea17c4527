/* Keeps analyses in testkin/ under $XDG_CACHE_HOME, by build id. It only saves time: an entry that
 * cannot be read or written is worked out again. */
#pragma once

#include "backends/native/binary/program.h"

/* The path of an image's entry; NULL if it has no build id. The caller frees it. */
char *tk_cache_entry(const TkImage *image);
/* NULL if the entry is missing or damaged. */
TkProgram *tk_cache_load(const char *entry);
/* Also removes the entries that have not been used for a month. */
void tk_cache_save(const char *entry, const TkProgram *program);
