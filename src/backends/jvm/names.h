/* The names of a class file, as Java's users write them. The caller frees each. */
#pragma once

#include "backends/jvm/classfile/class.h"

#include <glib.h>

/* Of a/b/Outer$Inner or a.b.Outer$Inner: Outer.Inner. */
char *tk_java_simple_name(const char *class_name);
/* Of a type in a descriptor, such as [Ljava/lang/String;: String[]. */
char *tk_java_type_name(TkCursor type);
/* Such as "Price.of", "new Price" or "a lambda in Price.of". */
char *tk_java_method_name(TkCursor class_name, TkCursor method_name);
/* Of a local at an offset in the code; NULL if the class file does not tell. */
char *tk_java_local_name(const TkClass *class, const TkJavaMethod *method, guint local,
                         guint offset);
