/* Turns functions' descriptions (backends/native/wire/description.h) into sites, once for each
 * function. */
#pragma once

#include "backends/native/channel.h"
#include "backends/native/probed_code.h"
#include "record/inventory.h"

/* A site is TK_NO_SITE where there is none, or it is out of scope. */
typedef struct {
    guint32 from;
    guint32 to;
} TkCounter;

/* What a recipe needs to know of a function that ran. */
typedef struct {
    guint64 identity; /* of its name, its code and its data */
    guint64 code_hash;
    const char *name; /* interned */
    const TkSourceFile *home;
    gboolean is_in_scope;
    guint first_line;
    guint last_line;
    guint32 site;        /* for the whole of it, if it is test code; else TK_NO_SITE */
    TkWireOffset module; /* in one recording: the path of the program that it ran in */
} TkFunctionTrace;

typedef struct {
    TkWireDescription header;
    TkFunctionTrace trace;
    TkCounter *counters;
    guint32 *comparisons;
    GArray *results; /* these two as in TkDescription, with sites for blocks */
    GPtrArray *loops;
    gboolean has_sites;    /* even out of scope, it may hold inlined code that is not */
    char *unreadable_path; /* the file that its data flow could not be read from, or NULL */
} TkProbeMapEntry;

typedef struct TkProbeMap TkProbeMap;

/* `inventory` must outlive the map. */
TkProbeMap *tk_probe_map_new(TkInventory *inventory);
void tk_probe_map_free(TkProbeMap *probe_map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkProbeMap, tk_probe_map_free)

TkInventory *tk_probe_map_inventory(const TkProbeMap *probe_map);

/* From now on, a function of this name is test code in whatever file it is. */
void tk_probe_map_add_test_function(TkProbeMap *probe_map, const char *name);

/* NULL if the view holds no description. A new function's data flow is read through `code`, unless
 * that is NULL. */
const TkProbeMapEntry *tk_probe_map_find(TkProbeMap *probe_map, TkChannel *channel,
                                         const TkCounterSetView *view, TkProbedCode *code);
