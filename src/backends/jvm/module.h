/* Where one module's classes lie. */
#pragma once

#include <glib.h>

/* Each list holds the absolute paths of folders and jars. */
typedef struct {
    char *folder; /* that its tests run in */
    GPtrArray *tests;
    GPtrArray *application;
    GPtrArray *libraries;
} TkJavaModule;

TkJavaModule *tk_java_module_new(const char *folder);
void tk_java_module_free(TkJavaModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaModule, tk_java_module_free)

/* Adds a place to one of its lists. A last part * stands for the jars in that folder. */
gboolean tk_java_module_add(GPtrArray *list, const char *place, GError **error);
GStrv tk_java_module_class_path(const TkJavaModule *module);
