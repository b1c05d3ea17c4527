/* Writes the cuts of a file as a diff in git's format. */
#pragma once

#include "patch/file.h"

/* It adds nothing for a file without cuts. */
void tk_patch_file_write(const TkPatchFile *file, GString *diff);
