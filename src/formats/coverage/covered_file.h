/* Turns the lines that another tool speaks of into sites. Where the source can be read, a site is
 * known by its function, the hash of that function's text and its line within it.
 *
 * A path is looked for as it is, and under the root. One from another machine is matched by its
 * longest ending that is a file here, a Java package by the only file that ends so, and a Go
 * package through `go.mod`. Where several modules have a file of one name, the report's group or
 * name, or else the folder that it lies in, tells which is meant. */
#pragma once

#include "source/finder.h"
#include "source/scope.h"
#include "suite/sites.h"
#include "util/numbering.h"

enum {
    TK_LAST_LINE = (1 << 24) - 1
};

typedef struct {
    TkSitePart part;
    guint line;
    guint last_line;
    guint32 detail; /* tells apart the spots of one part on one line */
} TkSpot;

typedef struct {
    char *path;
    const char *name;
    TkSourceKind kind;
    gboolean has_run;
    gboolean is_stale; /* the report has lines beyond its end */

    TkSites *sites;
    const TkSource *source; /* NULL if it cannot be read */
    GArray *lines;
    const TkFunction *top_level;
    TkNumbering *numbers; /* of `entries` */
    GArray *entries;
    guint latest_entry;
} TkCoveredFile;

typedef struct {
    TkSites *sites;
    const TkScope *scope;
    TkFinder *finder;
    GHashTable *by_report_name;
    GHashTable *by_path;
    TkNameOrigin origin; /* of the names in hand */
} TkCoveredFiles;

/* Both arguments must outlive it. */
TkCoveredFiles *tk_covered_files_new(TkSites *sites, const TkScope *scope);
void tk_covered_files_free(TkCoveredFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCoveredFiles, tk_covered_files_free)

TkCoveredFile *tk_covered_file(TkCoveredFiles *files, const char *name,
                               const TkModuleNaming *naming);

/* Notes that the spot has code. Returns its site if it has run and gives features; else
 * TK_NO_SITE. */
guint32 tk_covered_site(TkCoveredFile *file, TkSpot spot, gboolean has_run);
/* A number for `other` that stays the same while the function of `line` does; 0 if it lies in
 * another. */
guint32 tk_covered_relative_line(const TkCoveredFile *file, guint line, guint other);
