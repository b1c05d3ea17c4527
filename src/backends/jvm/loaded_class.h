/* A class as a JVM has logged it. It points into the log. */
#pragma once

#include "backends/jvm/classfile/class.h"

#include <glib.h>

typedef struct {
    TkClass class;
    char *name;        /* with slashes */
    TkCursor location; /* the path of its folder or jar, as in a URL */
    TkCursor slots;    /* the first of each method, in 4 bytes */
    char *file;        /* the path of its class file, or of its jar */
} TkLoadedClass;

/* From the body of a record (backends/jvm/wire/java_log.h); NULL if that is damaged. */
TkLoadedClass *tk_loaded_class_read(TkCursor record);
void tk_loaded_class_free(TkLoadedClass *class);
/* In a table by name. `name` may have dots or slashes. NULL if there is none. */
const TkLoadedClass *tk_loaded_classes_find(GHashTable *classes, TkCursor name);
