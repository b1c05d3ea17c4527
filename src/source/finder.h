/* Finds the source files that a coverage report names, although it may come from another machine,
 * or name a file by its package. */
#pragma once

#include <glib.h>

/* For a report that names files by their module, as in example.com/shop/cart/cart.go. Others give
 * a path, or the end of one: org/acme/Shop.java. */
typedef struct {
    const char *manifest; /* the name of the file at a module's top */
    const char *pattern;  /* a regular expression, whose group is the module's name in that */
} TkModuleNaming;

typedef struct TkFinder TkFinder;

/* `root` is absolute, and must outlive it. */
TkFinder *tk_finder_new(const char *root);
void tk_finder_free(TkFinder *finder);

/* An absolute path, which the caller frees; where no file is found, that of none. `naming` may be
 * NULL, and is the same in all calls where it is not. */
char *tk_finder_find(TkFinder *finder, const char *name, const TkModuleNaming *naming);

/* Where a name stood. */
typedef struct {
    const char *report; /* the absolute path of the file */
    const char *module; /* as that file calls the part of the project; or NULL */
    gboolean has_other_modules;
} TkNameOrigin;

/* The same for a relative name that files of several modules may have; else NULL. */
char *tk_finder_find_namesake(TkFinder *finder, const char *name, const TkNameOrigin *origin);
