/* What a recording has met so far: source files, functions, and the gaps in what it could see. */
#pragma once

#include "record/flow/execution.h"
#include "source/scope.h"
#include "suite/mutants.h"

typedef struct {
    char *path;
    const char *name;
    TkSourceKind kind;
    gboolean holds_function; /* that ran */
    gboolean was_read;
    guint64 source_hash; /* 0 if its text is not kept */
} TkSourceFile;

typedef struct {
    char *what;
    GPtrArray *subjects; /* names of functions or files, without repeats */
} TkGap;

typedef struct {
    TkSites *sites;
    TkMutants *mutants; /* of the back ends that only know them while they record */
    const TkScope *scope;
    TkExecutor *executor;
    GHashTable *files;
    GPtrArray *gaps;             /* of TkGap */
    gboolean has_inlined_code;   /* that is in scope, within test code */
    gboolean has_optimised_code; /* in scope */
} TkInventory;

/* `scope` must outlive it. */
TkInventory *tk_inventory_new(const TkScope *scope);
void tk_inventory_free(TkInventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkInventory, tk_inventory_free)

/* `path` is absolute. The inventory owns the result. */
TkSourceFile *tk_inventory_file(TkInventory *inventory, const char *path, TkSourceKind kind);
/* The names of the files of one kind that held a function that ran, sorted. */
GStrv tk_inventory_file_names(const TkInventory *inventory, TkSourceKind kind);

/* Keeps the text of test code that has been loaded without probes. Any other file is passed over.
 */
void tk_inventory_keep_test_code(TkInventory *inventory, const char *path);
/* A `source_hash` for a program that does not tell what it was built from: 0, or one that no text
 * has if the source is the newer file. */
guint64 tk_source_hash_by_age(const char *source, const char *program);

void tk_inventory_note_gap(TkInventory *inventory, const char *what, const char *subject);
/* A mistyped one would hide the very code that tells tests apart. */
void tk_inventory_note_idle_includes(TkInventory *inventory);
/* Static execution, over the functions that were given to tk_site_maker_add_flow(). */
void tk_inventory_derive_pairs(TkInventory *inventory, TkProfile *profile);

/* Makes the sites of one function that ran. */
typedef struct {
    TkInventory *inventory;
    TkFunction function;
    const GPtrArray *files; /* of TkSourceFile: those that its places refer to */
    const TkSourceFile *home;
    gboolean is_in_scope;
    gboolean has_sites;
} TkSiteMaker;

/* Sets the function's `file`, and its `source_hash` unless the program has told that. A test
 * function is out of scope in whatever file it is. */
TkSiteMaker tk_site_maker_start(TkInventory *inventory, TkFunction function, TkSourceFile *home,
                                const GPtrArray *files, gboolean is_test_function);
/* In a function that is out of scope, only code inlined from a recorded file makes a site; else the
 * result is TK_NO_SITE. `places` holds TkFlowPlace rows. */
guint32 tk_site_maker_add(TkSiteMaker *maker, TkSitePart part, guint ordinal, const GArray *places);
/* One site for all of a function of test code; TK_NO_SITE for any other. `blocks` has the places of
 * each. */
guint32 tk_site_maker_add_whole(TkSiteMaker *maker, const GPtrArray *blocks);
/* For a function that is in scope. */
void tk_site_maker_add_flow(TkSiteMaker *maker, const TkFlow *flow, const guint32 *block_sites,
                            GPtrArray *file_names);
/* The names of TkSourceFile rows, for the call above. */
GPtrArray *tk_source_file_names(const GPtrArray *files);
