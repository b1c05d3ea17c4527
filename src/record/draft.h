/* A profile in the making: features in any order, and with repeats. */
#pragma once

#include "record/inventory.h"
#include "suite/profile.h"

/* The most time slices that a profile has. */
enum {
    TK_DRAFT_SLICE_COUNT = 32
};

/* Each holds TkItem rows. */
typedef struct {
    GArray *items[TK_KIND_COUNT];
    GArray *slices[TK_DRAFT_SLICE_COUNT];
} TkDraft;

TkDraft tk_draft_start(void);
void tk_draft_clear(TkDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkDraft, tk_draft_clear)

/* `slices` has a bit for each slice that it ran in. */
void tk_draft_add_block(TkDraft *draft, guint32 site, guint64 count, guint32 slices);

void tk_draft_add_all(TkDraft *draft, const TkDraft *other);

/* Each has all that the one before has. */
typedef enum {
    TK_DRAFT_COUNTS, /* blocks and arcs */
    TK_DRAFT_SLICES, /* and the def-use pairs that follow from them */
    TK_DRAFT_VALUES,
} TkDraftDetail;

void tk_draft_finish(TkDraft *draft, TkInventory *inventory, TkDraftDetail detail,
                     TkProfile *profile);
