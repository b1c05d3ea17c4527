/* A plugin's mutants were stored as it recorded, so listing them starts no process. */
#pragma once

#include "suite/suite.h"

typedef struct TkPluginListing TkPluginListing;

TkPluginListing *tk_plugin_listing_new(const TkSuite *suite);
void tk_plugin_listing_free(TkPluginListing *listing);
/* Marks the mutants of every function that the test runs as listed. */
void tk_plugin_listing_add(TkPluginListing *listing, const TkTest *test);

/* What the plugin knows it by. */
guint64 tk_plugin_mutant_key(const TkMutant *mutant);
