/* Which tests ran which lines of one source file. */
#pragma once

#include "source/arrival.h"
#include "suite/suite.h"

static const TkKind tk_footprint_kinds[] = {TK_KIND_BLOCK, TK_KIND_BORROWED, TK_KIND_TEST_CODE};

typedef struct {
    guint32 site;
    const TkSite *block;
    gboolean is_current; /* its lines refer to the text that the store has */
    GArray *tests;       /* of guint */
} TkFootprint;

typedef struct {
    const TkSource *source;
    GArray *footprints;     /* of TkFootprint: the blocks that have run, in a test or outside any */
    GHashTable *code_lines; /* a set */
    gboolean is_optimised;
    gboolean is_inlined; /* into a function of another file */
} TkFileFootprints;

TkFileFootprints *tk_footprints_new(const TkSuite *suite, const TkSource *source);
void tk_footprints_free(TkFileFootprints *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkFileFootprints, tk_footprints_free)

gboolean tk_footprint_is_between(const TkFileFootprints *file, const TkFootprint *footprint,
                                 TkLineRange lines);
/* `ranges` holds TkLineRange rows. */
gboolean tk_footprint_is_within(const TkFileFootprints *file, const TkFootprint *footprint,
                                const GArray *ranges);
