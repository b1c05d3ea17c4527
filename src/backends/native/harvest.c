#include "backends/native/harvest.h"

#include "backends/native/kinds.h"
#include "record/draft.h"

#include <string.h>

G_STATIC_ASSERT((int)TK_WIRE_SLICES == (int)TK_DRAFT_SLICE_COUNT);

/* A timeline's place when those of all threads and processes are laid end to end, in the order
 * that they began. Lengths are in slices of the first level. */
typedef struct {
    TkWireOffset offset;
    guint32 level;
    guint32 slice;
    guint64 start;
} Timeline;

typedef struct {
    TkDraft *draft;
    GArray *timelines; /* in order of offset */
    guint32 level;     /* at which all of them fit into TK_WIRE_SLICES */
} Harvest;

enum {
    HIGHEST_LEVEL = 40
};

static int compare_timelines(gconstpointer first, gconstpointer second) {
    TkWireOffset left = ((const Timeline *)first)->offset;
    TkWireOffset right = ((const Timeline *)second)->offset;
    return (left > right) - (left < right);
}

static void lay_out_timelines(Harvest *harvest, TkChannel *channel, const GArray *views) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < views->len; index++) {
        TkWireOffset offset = g_array_index(views, TkCounterSetView, index).counter_set.timeline;
        const TkWireTimeline *shared = tk_channel_at(channel, offset, sizeof *shared);
        if (!shared || !g_hash_table_add(seen, GUINT_TO_POINTER(offset)))
            continue;
        Timeline timeline = {offset, shared->level % HIGHEST_LEVEL, shared->slice % TK_WIRE_SLICES,
                             0};
        g_array_append_val(harvest->timelines, timeline);
    }
    g_array_sort(harvest->timelines, compare_timelines);
    guint64 length = 0;
    for (guint index = 0; index < harvest->timelines->len; index++) {
        Timeline *timeline = &g_array_index(harvest->timelines, Timeline, index);
        timeline->start = length;
        length += (guint64)(timeline->slice + 1) << timeline->level;
    }
    while (length > 0 && (length - 1) >> harvest->level >= TK_WIRE_SLICES)
        harvest->level++;
}

static void add_counts(Harvest *harvest, const TkProbeMapEntry *entry,
                       const TkCounterSetView *view) {
    for (guint index = 0; index < entry->header.counters; index++) {
        TkCounter counter = entry->counters[index];
        guint64 count = view->counts[index];
        if (count == 0 || counter.to == TK_NO_SITE)
            continue;
        tk_items_add(harvest->draft->items[TK_KIND_BLOCK], tk_feature(counter.to, 0), count);
        if (counter.from != TK_NO_SITE)
            tk_items_add(harvest->draft->items[TK_KIND_ARC], tk_feature(counter.from, counter.to),
                         count);
    }
}

static void add_slices(Harvest *harvest, const TkProbeMapEntry *entry,
                       const TkCounterSetView *view) {
    Timeline wanted = {.offset = view->counter_set.timeline};
    guint position = 0;
    if (!g_array_binary_search(harvest->timelines, &wanted, compare_timelines, &position))
        return;
    Timeline timeline = g_array_index(harvest->timelines, Timeline, position);
    const TkWireMarks *marks = (const TkWireMarks *)(view->counts + entry->header.counters);
    for (guint index = 0; index < entry->header.counters; index++) {
        if (view->counts[index] == 0 || entry->counters[index].to == TK_NO_SITE)
            continue;
        guint32 slices =
            tk_wire_merge_slices(marks[index].slices, timeline.level - view->counter_set.level);
        if (marks[index].count_seen != (guint32)view->counts[index])
            slices |= 1U << timeline.slice;
        for (; slices; slices &= slices - 1) {
            guint64 start = timeline.start + ((guint64)__builtin_ctz(slices) << timeline.level);
            tk_items_add(harvest->draft->slices[MIN(start >> harvest->level, TK_WIRE_SLICES - 1)],
                         tk_feature(entry->counters[index].to, 0), 1);
        }
    }
}

static void add_comparisons(Harvest *harvest, const TkProbeMapEntry *entry,
                            const TkCounterSetView *view) {
    const char *counter_set = (const char *)view->counts - sizeof(TkWireCounterSet);
    const TkWireComparison *comparisons =
        (const TkWireComparison *)(counter_set +
                                   tk_wire_comparisons_offset(entry->header.counters));
    static const TkWireComparison untouched;
    for (guint index = 0; index < entry->header.comparisons; index++) {
        const TkWireComparison *marks = &comparisons[index];
        guint32 site = entry->comparisons[index];
        if (site == TK_NO_SITE || memcmp(marks->near, untouched.near, sizeof marks->near) == 0)
            continue;
        for (int near = -TK_WIRE_NEAR_LIMIT; near <= TK_WIRE_NEAR_LIMIT; near++) {
            if (marks->near[near + TK_WIRE_NEAR_LIMIT])
                tk_items_add(harvest->draft->items[TK_KIND_NEAR],
                             tk_feature(site, tk_detail_of(near)), 1);
        }
        for (int value = 0; value < (int)sizeof marks->values; value++) {
            if (marks->values[value])
                tk_items_add(harvest->draft->items[TK_KIND_VALUE],
                             tk_feature(site, tk_detail_of(value)), 1);
        }
    }
}

static void add_kinds(Harvest *harvest, guint32 site, int first, guint32 mask) {
    for (; mask && site != TK_NO_SITE; mask &= mask - 1)
        tk_items_add(harvest->draft->items[TK_KIND_VALUE_KIND],
                     tk_feature(site, tk_detail_of(first + __builtin_ctz(mask))), 1);
}

/* No probe has marked the turns since the loop's last entry. */
static guint32 turns_of(const TkWireGauge *gauge, const GArray *loop, const guint64 *counts) {
    if (!gauge->turns[0])
        return 0;
    guint64 turns = -gauge->turns_seen - 1;
    for (guint index = 1; index < loop->len; index++)
        turns += counts[g_array_index(loop, guint32, index)];
    guint32 mask = 1U << MIN(turns, 2);
    for (guint index = 1; index < sizeof gauge->turns; index++)
        mask |= (gauge->turns[index] != 0) << (index - 1);
    return mask;
}

static void add_all_kinds(Harvest *harvest, const TkProbeMapEntry *entry,
                          const TkCounterSetView *view) {
    const TkWireDescription *sizes = &entry->header;
    const char *counter_set = (const char *)view->counts - sizeof(TkWireCounterSet);
    const TkWireComparison *comparisons =
        (const TkWireComparison *)(counter_set + tk_wire_comparisons_offset(sizes->counters));
    for (guint index = 0; index < sizes->comparisons; index++) {
        add_kinds(harvest, entry->comparisons[index], TK_KINDS_OF_LEFT,
                  comparisons[index].kinds[0]);
        add_kinds(harvest, entry->comparisons[index], TK_KINDS_OF_RIGHT,
                  comparisons[index].kinds[1]);
    }
    const TkWireGauge *gauge = (const TkWireGauge *)(comparisons + sizes->comparisons);
    for (guint index = 0; index < sizes->results; index++, gauge++)
        add_kinds(harvest, g_array_index(entry->results, guint32, index), TK_KINDS_OF_RESULT,
                  gauge->kinds);
    for (guint index = 0; index < sizes->loops; index++, gauge++) {
        const GArray *loop = entry->loops->pdata[index];
        add_kinds(harvest, g_array_index(loop, guint32, 0), TK_KINDS_OF_LOOP,
                  turns_of(gauge, loop, view->counts));
    }
}

static const TkProbeMapEntry *entry_of(TkChannel *channel, TkProbeMap *probe_map,
                                       const TkCounterSetView *view, TkProbedCode *code) {
    const TkProbeMapEntry *entry = tk_probe_map_find(probe_map, channel, view, code);
    if (entry && tk_wire_counter_set_size(&entry->header) == tk_wire_counter_set_size(&view->sizes))
        return entry;
    tk_channel_note_damage(channel);
    return NULL;
}

void tk_harvest(TkChannel *channel, TkProbeMap *probe_map, const GArray *views, gboolean is_light,
                TkProfile *profile, GArray *traces) {
    g_auto(TkDraft) draft = tk_draft_start();
    g_autoptr(GArray) timelines = g_array_new(FALSE, FALSE, sizeof(Timeline));
    g_autoptr(TkProbedCode) code = is_light ? NULL : tk_probed_code_new();
    Harvest harvest = {&draft, timelines};
    lay_out_timelines(&harvest, channel, views);

    gboolean is_full = !is_light;
    for (guint index = 0; index < views->len; index++) {
        const TkCounterSetView *view = &g_array_index(views, TkCounterSetView, index);
        const TkProbeMapEntry *entry = entry_of(channel, probe_map, view, code);
        if (!entry)
            continue;
        g_array_append_val(traces, entry->trace);
        g_array_index(traces, TkFunctionTrace, traces->len - 1).module = view->sizes.module;
        if (!entry->has_sites)
            continue;
        add_counts(&harvest, entry, view);
        if (entry->header.flags & TK_WIRE_FULL)
            add_all_kinds(&harvest, entry, view);
        is_full = is_full && (entry->header.flags & TK_WIRE_FULL);
        if (is_full) {
            add_slices(&harvest, entry, view);
            add_comparisons(&harvest, entry, view);
        }
    }
    tk_draft_finish(&draft, tk_probe_map_inventory(probe_map),
                    is_full ? TK_DRAFT_VALUES : TK_DRAFT_COUNTS, profile);
}
