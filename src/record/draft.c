#include "record/draft.h"

TkDraft tk_draft_start(void) {
    TkDraft draft;
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++)
        draft.items[kind] = tk_items_new();
    for (guint slice = 0; slice < TK_DRAFT_SLICE_COUNT; slice++)
        draft.slices[slice] = tk_items_new();
    return draft;
}

void tk_draft_clear(TkDraft *draft) {
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++)
        g_array_unref(draft->items[kind]);
    for (guint slice = 0; slice < TK_DRAFT_SLICE_COUNT; slice++)
        g_array_unref(draft->slices[slice]);
}

void tk_draft_add_block(TkDraft *draft, guint32 site, guint64 count, guint32 slices) {
    tk_items_add(draft->items[TK_KIND_BLOCK], tk_feature(site, 0), count);
    for (; slices; slices &= slices - 1)
        tk_items_add(draft->slices[__builtin_ctz(slices)], tk_feature(site, 0), 1);
}

void tk_draft_add_all(TkDraft *draft, const TkDraft *other) {
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++)
        g_array_append_vals(draft->items[kind], other->items[kind]->data, other->items[kind]->len);
    for (guint slice = 0; slice < TK_DRAFT_SLICE_COUNT; slice++)
        g_array_append_vals(draft->slices[slice], other->slices[slice]->data,
                            other->slices[slice]->len);
}

static void fill_counts(TkDraft *draft, TkProfile *profile) {
    profile->sets[TK_KIND_BLOCK] = tk_feature_set_new(draft->items[TK_KIND_BLOCK]);
    profile->sets[TK_KIND_ARC] = tk_feature_set_new(draft->items[TK_KIND_ARC]);
}

/* Several threads or edges may bring the same feature, which is still one fact. */
static TkFeatureSet *set_without_counts(GArray *items) {
    TkFeatureSet *set = tk_feature_set_new(items);
    g_clear_pointer(&set->counts, g_free);
    return set;
}

static void fill_compared_values(TkDraft *draft, TkProfile *profile) {
    profile->sets[TK_KIND_NEAR] = set_without_counts(draft->items[TK_KIND_NEAR]);
    profile->sets[TK_KIND_VALUE] = set_without_counts(draft->items[TK_KIND_VALUE]);
}

static void fill_slices(TkDraft *draft, TkProfile *profile) {
    for (guint slice = 0; slice < TK_DRAFT_SLICE_COUNT; slice++) {
        if (draft->slices[slice]->len > 0)
            tk_profile_add_slice(profile, set_without_counts(draft->slices[slice]));
    }
}

void tk_draft_finish(TkDraft *draft, TkInventory *inventory, TkDraftDetail detail,
                     TkProfile *profile) {
    fill_counts(draft, profile);
    if (draft->items[TK_KIND_VALUE_KIND]->len > 0)
        profile->sets[TK_KIND_VALUE_KIND] = set_without_counts(draft->items[TK_KIND_VALUE_KIND]);
    if (detail == TK_DRAFT_COUNTS || tk_profile_is_empty(profile))
        return;
    if (detail == TK_DRAFT_VALUES)
        fill_compared_values(draft, profile);
    fill_slices(draft, profile);
    tk_inventory_derive_pairs(inventory, profile);
}
