/* The class files of a module, from its folders and jars. */
#pragma once

#include "backends/jvm/classfile/class.h"
#include "backends/jvm/module.h"

typedef struct {
    char *name; /* with slashes */
    GBytes *bytes;
    TkClass class;
    gboolean is_test_code;
} TkClassFile;

typedef struct {
    const TkJavaModule *module;
    GPtrArray *own;      /* of the tests and the application, by name; then any that are adopted */
    GHashTable *by_name; /* owns them; NULL for one that is known to be missing */
    GHashTable *libraries; /* the place of each of their classes; NULL until one is needed */
    GPtrArray *unreadable; /* paths */
} TkClassFiles;

/* Of two classes of one name, the first counts, as on a class path. */
TkClassFiles *tk_class_files_read(const TkJavaModule *module, GError **error);
void tk_class_files_free(TkClassFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkClassFiles, tk_class_files_free)

/* It looks in the libraries too. NULL if there is none, as for those of the JDK. */
TkClassFile *tk_class_files_find(TkClassFiles *files, TkCursor name);
/* Takes a library's class as test code. */
void tk_class_files_adopt(TkClassFiles *files, TkClassFile *file);
