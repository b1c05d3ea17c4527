/* Turns functions' descriptions (wire/description.h) into sites, once for each function. */
#pragma once

#include "record/scope.h"
#include "suite/sites.h"
#include "wire/description.h"

#define TK_NO_SITE G_MAXUINT32

/* A site is TK_NO_SITE where there is none, or it is out of scope. */
typedef struct {
    guint32 from;
    guint32 to;
} TkCounter;

typedef struct {
    TkWireDescription header;
    TkCounter *counters;
    guint32 *comparisons;
    gboolean has_sites; /* even out of scope, it may hold inlined code that is not */
} TkCatalogEntry;

typedef struct TkCatalog TkCatalog;

/* Both arguments must outlive the catalog. */
TkCatalog *tk_catalog_new(TkSites *sites, const TkScope *scope);
void tk_catalog_free(TkCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCatalog, tk_catalog_free)

/* From now on, a function of this name is test code in whatever file it is. */
void tk_catalog_add_test_function(TkCatalog *catalog, const char *name);

/* NULL if the bytes are no description. */
const TkCatalogEntry *tk_catalog_find(TkCatalog *catalog, const void *data, gsize size);

/* The files of one kind that held a function that ran, sorted. The array does not own them. */
GPtrArray *tk_catalog_files(const TkCatalog *catalog, TkSourceKind kind);
/* Whether some function of test code holds inlined code that is in scope. */
gboolean tk_catalog_has_inlined_code(const TkCatalog *catalog);
/* Whether some function in scope was compiled with optimisation. */
gboolean tk_catalog_has_optimised_code(const TkCatalog *catalog);
