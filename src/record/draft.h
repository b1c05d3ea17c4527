/* A profile in the making: features in any order, and with repeats. */
#pragma once

#include "suite/profile.h"
#include "wire/recording.h"

/* Each holds TkItem rows. */
typedef struct {
    GArray *items[TK_KIND_COUNT];
    GArray *slices[TK_WIRE_SLICES];
} TkDraft;

TkDraft tk_draft_start(void);
void tk_draft_clear(TkDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkDraft, tk_draft_clear)

/* `slices` has a bit for each slice that it ran in. */
void tk_draft_add_block(TkDraft *draft, guint32 site, guint64 count, guint32 slices);

void tk_draft_add_all(TkDraft *draft, const TkDraft *other);

/* Blocks and arcs. */
void tk_draft_fill_counts(TkDraft *draft, TkProfile *profile);
void tk_draft_fill_compared_values(TkDraft *draft, TkProfile *profile);
void tk_draft_fill_slices(TkDraft *draft, TkProfile *profile);
