/* Finds the source files that a coverage report names, although it may come from another machine,
 * or name a file by its package. */
#pragma once

#include <glib.h>

typedef enum {
    TK_NAMED_BY_PATH,   /* or by the end of one: org/acme/Shop.java */
    TK_NAMED_BY_MODULE, /* example.com/shop/cart/cart.go */
} TkNaming;

typedef struct TkFinder TkFinder;

/* `root` is absolute, and must outlive it. */
TkFinder *tk_finder_new(const char *root);
void tk_finder_free(TkFinder *finder);

/* An absolute path, which the caller frees; where no file is found, that of none. */
char *tk_finder_find(TkFinder *finder, const char *name, TkNaming naming);
