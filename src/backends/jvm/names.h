/* The names of a class file, as Java's users write them. The caller frees each. */
#pragma once

#include "backends/jvm/classfile/class.h"
#include "suite/java_names.h"

char *tk_java_type_name(TkCursor type);
char *tk_java_method_name(TkCursor class_name, TkCursor method_name);
/* Of a local at an offset in the code; NULL if the class file does not tell. */
char *tk_java_local_name(const TkClass *class, const TkJavaMethod *method, guint local,
                         guint offset);
