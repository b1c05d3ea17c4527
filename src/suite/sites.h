/* Sites: the blocks, comparisons, definitions and uses that features are about, numbered by name.
 *
 * A recorded site's name holds its file, its function, the hash of that function's code and its
 * ordinal, so two versions of a function share no site. An imported site is only a name.
 *
 * A block is its source file, its function, a hash of that function's code, and its ordinal:
 * `src/parse.c:parse_number@5f0c1d6e2a9b7384:b12`. Comparisons end in `:c12`, definitions in
 * `:d12` and uses in `:u12`.
 *
 * The hash is taken from the compiler's assembly, before there are addresses. So a library has
 * one set of blocks in every program that it is linked into, and an unchanged function matches
 * across builds, wherever it has moved in its file. The hash covers instructions, the names that
 * they refer to, numeric constants and jump tables. It does not cover the text of strings, the
 * contents of variables, or the types that a `catch` names. Numbers that depend on the rest of
 * the file can still change it: `__LINE__` outside `assert`, clang's numbers for lambdas, and
 * `%=` in `asm`.
 *
 * Under `record --binary` the hash is taken from the decoded instructions, without their
 * addresses, and so without the names of callees and globals. With no debug information the file
 * is the binary itself, and with no symbol the function is `unnamed`. Functions that would then
 * share a name get `.twin1`, `.twin2` and so on, in order of address. These blocks never match
 * those of `testkin cc`.
 *
 * For Java the hash is taken from the bytecode, with what its constants say, strings included.
 * The function's name holds its descriptor. The arcs that leave a method lead to `:t0`, `:f0`
 * and `:n0` by returning true, false and null, to `:r0` by any other return, and to `:x0` by an
 * exception.
 *
 * For Python the hash is taken from the file's name, the function's name and its syntax tree,
 * without docstrings and the bodies of inner functions. It is the same in each version of
 * Python. A lambda and a module's own code count as functions. `:x3` is an exception that leaves
 * a statement, and each kind of value that a probe meets is a site, such as ``:v1.list (empty)
 * as `items` ``.
 *
 * For Go the hash is taken from the file's name, the function's name, its tokens, and the kinds
 * of its probes. A function literal is a part of the function that holds it.
 *
 * For imported coverage, the hash is taken from the function's text, and the ordinal is the line
 * within it. A number after a dot tells apart the sites of one line. The lines outside functions
 * form one more, `(top level)`, or `(file)` if no function is known. */
#pragma once

#include "suite/features.h"

/* All strings in this module belong to the TkSites. */
typedef struct {
    const char *file;
    const char *symbol;
    const char *name; /* as in the source */
    guint64 code_hash;

    /* The rest is no part of its identity. */
    guint64 source_hash; /* of the text that its lines refer to; 0 if that is unknown */
    gboolean is_optimised;
    GArray *code_lines; /* of guint, with repeats: all in its file that have code, run or not */
} TkFunction;

/* A source file as it was when it was last recorded. */
typedef struct {
    const char *file;
    guint64 hash;
    GString *text;
    gboolean is_test_code; /* that has no probes, and is followed by its names */
} TkSource;

typedef struct {
    const char *file;
    guint line;
} TkPlace;

typedef struct {
    const char *name;
    const TkFunction *function; /* NULL if unknown */
    TkPlace *places;            /* its source lines, in the order of its code */
    guint place_count;
    gboolean runs_outside_tests; /* a block of a static initialiser's callee, say */
} TkSite;

#define TK_NO_SITE G_MAXUINT32

typedef struct TkSites TkSites;

TkSites *tk_sites_new(void);
void tk_sites_free(TkSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSites, tk_sites_free)

guint32 tk_sites_count(const TkSites *sites);
guint32 tk_sites_intern(TkSites *sites, const char *name);
/* Valid until the next site is added. */
TkSite *tk_sites_get(const TkSites *sites, guint32 number);

/* The function in which a feature lies; or NULL. */
static inline const TkFunction *tk_sites_function_of(const TkSites *sites, TkFeature feature) {
    return tk_sites_get(sites, tk_feature_site(feature))->function;
}

/* 0 for two versions of one function. */
int tk_function_compare_names(const TkFunction *first, const TkFunction *second);
/* Equal functions give the same pointer. */
const TkFunction *tk_sites_intern_function(TkSites *sites, const TkFunction *function);

/* Takes `text`. The first of a file stays. */
TkSource *tk_sites_add_source(TkSites *sites, const char *file, GString *text);
/* Of TkSource, by file. */
GHashTable *tk_sites_sources(const TkSites *sites);

/* `blocks` may be NULL. */
void tk_sites_mark_outside(TkSites *sites, const TkFeatureSet *blocks);
/* The numbers (guint32) of the sites that were marked, in that order. */
const GArray *tk_sites_outside(const TkSites *sites);

/* Such as "src/parse.c:12"; NULL without a file. The caller frees it. */
char *tk_place_describe(TkPlace place);
/* Such as "parse (src/parse.c:12)"; the name of one that was imported. The caller frees it. */
char *tk_site_describe(const TkSite *site);

/* The letter that stands before a site's ordinal in its name. */
typedef enum {
    TK_PART_BLOCK = 'b',
    TK_PART_COMPARISON = 'c',
    TK_PART_DEFINITION = 'd',
    TK_PART_USE = 'u',
    TK_PART_VALUE = 'v', /* one kind of an argument or a result */
    TK_PART_WHOLE = 'w', /* of a function in test code */
    TK_PART_ENTRY = 'e', /* in imported code: into a function, or back into a region */
    /* Where the arcs lead that leave a Java method, or an imported branch. */
    TK_PART_RETURN = 'r',
    TK_PART_TRUE = 't',
    TK_PART_FALSE = 'f',
    TK_PART_NULL = 'n',
    TK_PART_EXCEPTION = 'x',
} TkSitePart;

/* The site of one part of an interned function, so far without places. */
guint32 tk_sites_add_part(TkSites *sites, const TkFunction *function, TkSitePart part,
                          guint ordinal);
/* The same for one of several on a line. */
guint32 tk_sites_add_subpart(TkSites *sites, const TkFunction *function, TkSitePart part,
                             guint ordinal, const char *label);
void tk_sites_add_place(TkSites *sites, guint32 number, const char *file, guint line);

/* The name that those give it. The caller frees it. */
char *tk_site_name(const TkFunction *function, TkSitePart part, guint ordinal, const char *label);
/* TK_NO_SITE if there is none. */
guint32 tk_sites_find(const TkSites *sites, const char *name);
/* Whether its part is TK_PART_WHOLE. */
gboolean tk_site_is_whole(const TkSite *site);
