/* The names that facts and class files have, as Java's users write them. The caller frees each. */
#pragma once

#include <glib.h>

/* Of a/b/Outer$Inner or a.b.Outer$Inner: Outer.Inner. */
char *tk_java_simple_name(const char *class_name);
/* Of the type that a descriptor starts with, such as [Ljava/lang/String;: String[]. It is passed.
 */
char *tk_java_read_type_name(const char **descriptor);
/* Such as "Price.of", "new Price" or "a lambda in Price.of". */
char *tk_java_member_name(const char *class_name, const char *method_name);
/* Of shop/Price:of:(I[J)V: Price.of(int, long[]). Any other text stays as it is. */
char *tk_java_callee_name(const char *callee);
