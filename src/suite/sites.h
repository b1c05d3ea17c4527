/* Sites: the blocks, comparisons, definitions and uses that features are about, numbered by name.
 *
 * A recorded site's name holds its file, its function, the hash of that function's code and its
 * ordinal, so two versions of a function share no site. An imported site is only a name. */
#pragma once

#include <glib.h>

/* All strings in this module belong to the TkSites. */
typedef struct {
    const char *file;
    const char *symbol;
    const char *name; /* as in the source */
    guint64 code_hash;
} TkFunction;

typedef struct {
    const char *file;
    guint line;
} TkPlace;

typedef struct {
    const char *name;
    const TkFunction *function; /* NULL if unknown */
    TkPlace *places;            /* its source lines, in the order of its code */
    guint place_count;
} TkSite;

typedef struct TkSites TkSites;

TkSites *tk_sites_new(void);
void tk_sites_free(TkSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSites, tk_sites_free)

guint32 tk_sites_count(const TkSites *sites);
guint32 tk_sites_intern(TkSites *sites, const char *name);
/* Valid until the next site is added. */
TkSite *tk_sites_get(const TkSites *sites, guint32 number);

/* Equal functions give the same pointer. */
const TkFunction *tk_sites_intern_function(TkSites *sites, const TkFunction *function);

/* The letter that stands before a site's ordinal in its name. */
typedef enum {
    TK_PART_BLOCK = 'b',
    TK_PART_COMPARISON = 'c',
    TK_PART_DEFINITION = 'd',
    TK_PART_USE = 'u',
    /* Where the arcs lead that leave a Java method. */
    TK_PART_RETURN = 'r',
    TK_PART_TRUE = 't',
    TK_PART_FALSE = 'f',
    TK_PART_NULL = 'n',
    TK_PART_EXCEPTION = 'x',
} TkSitePart;

/* The site of one part of an interned function, so far without places. */
guint32 tk_sites_add_part(TkSites *sites, const TkFunction *function, TkSitePart part,
                          guint ordinal);
void tk_sites_add_place(TkSites *sites, guint32 number, const char *file, guint line);
