/* Where the source of a class lies. A class file gives only its package and its file's name. */
#pragma once

#include "backends/jvm/classfile/class.h"

#include <glib.h>

/* `location` is the path, as in a URL, of the folder or jar that the class loads from. The result
 * lies in the class's module under `root`, whether or not the file is there, so that the copies of
 * one class in two modules stay two. The caller frees it. */
char *tk_java_source_path(const TkClass *class, TkCursor location, const char *root,
                          gboolean is_test);
