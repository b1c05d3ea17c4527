/* The classes that one JVM rewrote, and what their slots mean as sites. A method is only worked out
 * once it has run. */
#pragma once

#include "backends/jvm/classfile/bytes.h"
#include "record/draft.h"
#include "record/inventory.h"

typedef struct TkJavaClasses TkJavaClasses;

TkJavaClasses *tk_java_classes_new(TkInventory *inventory);
void tk_java_classes_free(TkJavaClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaClasses, tk_java_classes_free)

/* Both take the body of a record (backends/jvm/wire/java_log.h), and return FALSE if it is damaged.
 * That of a class must outlive `classes`. */
gboolean tk_java_classes_add(TkJavaClasses *classes, TkCursor record);
gboolean tk_java_classes_read_rows(TkJavaClasses *classes, TkCursor rows, TkDraft *draft);
