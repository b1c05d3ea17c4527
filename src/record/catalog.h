/* Turns functions' descriptions (wire/description.h) into sites, once for each function. */
#pragma once

#include "record/channel.h"
#include "record/inventory.h"
#include "record/probed_code.h"

/* A site is TK_NO_SITE where there is none, or it is out of scope. */
typedef struct {
    guint32 from;
    guint32 to;
} TkCounter;

typedef struct {
    TkWireDescription header;
    TkCounter *counters;
    guint32 *comparisons;
    gboolean has_sites;    /* even out of scope, it may hold inlined code that is not */
    char *unreadable_path; /* the file that its data flow could not be read from, or NULL */
} TkCatalogEntry;

typedef struct TkCatalog TkCatalog;

/* `inventory` must outlive the catalog. */
TkCatalog *tk_catalog_new(TkInventory *inventory);
void tk_catalog_free(TkCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCatalog, tk_catalog_free)

TkInventory *tk_catalog_inventory(const TkCatalog *catalog);

/* From now on, a function of this name is test code in whatever file it is. */
void tk_catalog_add_test_function(TkCatalog *catalog, const char *name);

/* NULL if the view holds no description. A new function's data flow is read through `code`, unless
 * that is NULL. */
const TkCatalogEntry *tk_catalog_find(TkCatalog *catalog, TkChannel *channel,
                                      const TkTallyView *view, TkProbedCode *code);
