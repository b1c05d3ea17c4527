/* Time slices. Probes only count steps down; when a slice runs out, the counters that moved
 * during it are found by comparing them with what they were. Only the functions that ran in the
 * slice are looked at. */
#include "backends/native/runtime/runtime.h"

TkWireOffset tk_slices_timeline(TkWireOffset segment) {
    /* Found through the recording, so that a thread keeps one timeline across libraries. */
    int32_t thread = tk_thread_id();
    _Atomic TkWireOffset *bucket = &tk_recording->timelines[thread % TK_WIRE_TIMELINE_BUCKETS];
    TkWireOffset offset = *bucket;
    TkWireTimeline *timeline = tk_mapping_at(offset);
    if (timeline && timeline->thread == thread && timeline->segment == segment)
        return offset;

    offset = tk_mapping_allocate(sizeof *timeline);
    timeline = tk_mapping_at(offset);
    if (!timeline)
        return 0;
    timeline->steps_left = TK_WIRE_FIRST_SLICE_STEPS;
    timeline->segment = segment;
    timeline->thread = thread;
    *bucket = offset;
    return offset;
}

void tk_slices_activate(TkWireOffset counter_set_offset) {
    TkWireCounterSet *counter_set = tk_mapping_at(counter_set_offset);
    TkWireTimeline *timeline = tk_mapping_at(counter_set->timeline);
    if (atomic_exchange(&counter_set->is_active, 1))
        return;
    counter_set->next_active = timeline->active;
    while (!atomic_compare_exchange_weak(&timeline->active, &counter_set->next_active,
                                         counter_set_offset))
        continue;
}

static void mark_moved_counters(TkWireCounterSet *counter_set, uint32_t level, uint32_t slice) {
    const TkWireDescription *description = tk_mapping_at(counter_set->description);
    if (!description || !(description->flags & TK_WIRE_FULL))
        return;
    const uint64_t *counts = (const uint64_t *)(counter_set + 1);
    TkWireMarks *marks =
        (void *)((char *)counter_set + tk_wire_marks_offset(description->counters));
    uint32_t merges = level - counter_set->level;
    for (uint32_t index = 0; index < description->counters; index++) {
        if (!counts[index])
            continue;
        TkWireMarks *mark = &marks[index];
        mark->slices = tk_wire_merge_slices(mark->slices, merges);
        if (mark->count_seen != (uint32_t)counts[index])
            mark->slices |= UINT32_C(1) << slice;
        mark->count_seen = (uint32_t)counts[index];
    }
    counter_set->level = level;
}

void tk_slices_cut(TkWireCounterSet *running) {
    TkWireTimeline *timeline = tk_mapping_at(running->timeline);
    if (!timeline) {
        if (tk_trial)
            tk_trial_hit_bound();
        *(int64_t *)running->steps_left = INT64_MAX;
        return;
    }
    /* Keeps a signal handler from cutting in the middle of this cut. */
    timeline->steps_left = INT64_MAX;

    uint32_t level = timeline->level;
    uint32_t slice = timeline->slice % TK_WIRE_SLICES;
    TkWireCounterSet *counter_set = tk_mapping_at(atomic_exchange(&timeline->active, 0));
    while (counter_set) {
        TkWireCounterSet *next = tk_mapping_at(counter_set->next_active);
        mark_moved_counters(counter_set, level, slice);
        counter_set->is_active = 0;
        tk_counter_sets_unlink(counter_set);
        counter_set = next;
    }
    tk_slices_activate((TkWireOffset)((char *)running - (char *)tk_recording));

    if (++slice == TK_WIRE_SLICES) {
        slice = TK_WIRE_SLICES / 2;
        level++;
    }
    timeline->level = level;
    timeline->slice = slice;
    atomic_signal_fence(memory_order_seq_cst);
    /* The step that ended the last slice is the first of this one. */
    timeline->steps_left = ((int64_t)TK_WIRE_FIRST_SLICE_STEPS << level) - 1;
}
