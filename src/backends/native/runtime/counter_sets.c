/* Gives each function, on each thread, the counter set that its probes count into.
 *
 * A probe adds the thread's `mirror_distance` to the address of its function's slot and loads the
 * counter set's address from there. Only when that is 0 does it come here, so emptying a slot is
 * how a new test or a new slice gets a function's attention. A new thread's distance is 0, which
 * leads to the program's own slots; while recording, those stay empty. */
#include "backends/native/runtime/runtime.h"

#include <pthread.h>

#pragma GCC visibility push(hidden)
/* The linker defines these three. */
extern TkWireSlot first_slot[] __asm__("__start_testkin_slots");
extern TkWireSlot end_of_slots[] __asm__("__stop_testkin_slots");
/* Large enough for any function. Takes the counts that nobody records. */
extern TkWireCounterSet scratch_counter_set __asm__("__testkin_scratch");

__attribute__((tls_model("initial-exec"))) _Thread_local intptr_t
    mirror_distance __asm__(TK_WIRE_MIRROR);
#pragma GCC visibility pop

/* gcc does not pass the visibility of a renamed symbol on to the linker. */
__asm__(".hidden __start_testkin_slots, __stop_testkin_slots");
/* lld drops the section if it has dropped every function with probes. */
__asm__(".weak __start_testkin_slots, __stop_testkin_slots");

/* Comes just before a thread's slots. */
typedef struct {
    _Alignas(TK_WIRE_ALIGNMENT) TkWireOffset timeline;
} Mirror;

static bool is_unrecorded;
static _Atomic bool has_unmapped;
static int64_t scratch_steps;
static _Atomic uint32_t mirror_count;

static TkWireSlot *mirror_of(TkWireSlot *slot) {
    return (TkWireSlot *)((intptr_t)slot + mirror_distance);
}

static Mirror *own_mirror(void) {
    if (!mirror_distance) {
        uint64_t size = sizeof(Mirror) + ((uintptr_t)end_of_slots - (uintptr_t)first_slot);
        Mirror *mirror = tk_mapping_at(tk_mapping_allocate(size));
        if (!mirror)
            return NULL;
        mirror_distance = (intptr_t)(mirror + 1) - (intptr_t)first_slot;
    }
    return (Mirror *)mirror_of(first_slot) - 1;
}

static uint64_t scan(uint64_t value) {
    __asm__(TK_WIRE_SCAN " %0, %0" : "+r"(value) : : "cc");
    return value;
}

static void fill_kind_masks(TkWireCounterSet *counter_set) {
    /* The most bits of each kind from TK_WIRE_ONE on. */
    static const uint8_t widths[] = {1, 7, 8, 16, 32, 53, 63};
    for (uint32_t kind = 0, bit = 0; kind < sizeof widths; kind++) {
        for (; bit < widths[kind]; bit++)
            counter_set->kind_masks[scan(UINT64_C(1) << bit)] = 1 << (TK_WIRE_ONE + kind);
    }
    counter_set->kind_masks[TK_WIRE_WIDTHS - 1] = 1 << TK_WIRE_ZERO;
}

static TkWireOffset new_counter_set(const TkWireDescription *description, const TkWireSlot *slot,
                                    TkWireOffset description_copy, TkWireOffset timeline_offset) {
    TkWireOffset offset = tk_mapping_allocate(tk_wire_counter_set_size(description));
    TkWireCounterSet *counter_set = tk_mapping_at(offset);
    if (!counter_set)
        return 0;
    TkWireTimeline *timeline = tk_mapping_at(timeline_offset);
    TkWireSegment *segment = tk_mapping_at(timeline->segment);
    counter_set->steps_left = (uint64_t)&timeline->steps_left;
    fill_kind_masks(counter_set);
    counter_set->description = description_copy;
    counter_set->timeline = timeline_offset;
    counter_set->slot = (TkWireOffset)((const char *)slot - (char *)tk_recording);
    counter_set->next = segment->counter_sets;
    while (!atomic_compare_exchange_weak(&segment->counter_sets, &counter_set->next, offset))
        continue;
    return offset;
}

/* NULL if the recording is full. */
static TkWireCounterSet *recorded_counter_set(const TkWireDescription *description,
                                              TkWireSlot *original) {
    Mirror *mirror = own_mirror();
    TkWireOffset segment = tk_recording->segment;
    if (!mirror || !original->record || !tk_mapping_at(segment))
        return NULL;
    const TkWireTimeline *timeline = tk_mapping_at(mirror->timeline);
    if (!timeline || timeline->segment != segment)
        mirror->timeline = tk_slices_timeline(segment);
    if (!mirror->timeline)
        return NULL;

    TkWireSlot *slot = mirror_of(original);
    TkWireCounterSet *counter_set = tk_mapping_at(slot->record);
    if (!counter_set || counter_set->timeline != mirror->timeline) {
        slot->record = new_counter_set(description, slot, original->record, mirror->timeline);
        counter_set = tk_mapping_at(slot->record);
        if (!counter_set)
            return NULL;
    }
    tk_slices_activate(slot->record);

    /* Every entry to a test function must be seen. */
    if (original->role != TK_WIRE_TEST_FUNCTION)
        slot->counter_set_address = (uint64_t)counter_set;
    /* Whoever ended the segment meanwhile may have missed this slot. */
    if (tk_recording->segment != segment)
        slot->counter_set_address = 0;
    return counter_set;
}

TkWireCounterSet *tk_counter_sets_find(const TkWireDescription *description, const uint64_t *stack,
                                       bool entered) {
    TkWireSlot *original = (TkWireSlot *)((char *)description + description->slot);
    if (!mirror_distance)
        mirror_count++;
    /* Another library's destructor may call in after this one's has run. */
    if (has_unmapped && atomic_exchange(&has_unmapped, false))
        tk_mapping_open();
    if (tk_recording) {
        if (!original->record) {
            original->role = tk_segments_role_of(description);
            atomic_signal_fence(memory_order_seq_cst);
            original->record = tk_module_copy_description(description);
        }
        tk_segments_follow(description, original->role, stack, entered);
        TkWireCounterSet *counter_set = recorded_counter_set(description, original);
        if (counter_set)
            return counter_set;
    }
    if (tk_trial && !original->record) {
        original->role = tk_segments_role_of(description);
        original->record = 1;
    }
    if (tk_trial && entered)
        tk_trial_enter(description, original->role, stack);
    if (!scratch_counter_set.steps_left)
        fill_kind_masks(&scratch_counter_set);
    scratch_counter_set.steps_left =
        (uint64_t)(tk_trial ? &tk_trial->report.steps_left : &scratch_steps);
    /* A trial must see every entry to a test or a set-up. */
    if (is_unrecorded && original->role == TK_WIRE_OUTSIDE)
        original->counter_set_address = (uint64_t)&scratch_counter_set;
    return &scratch_counter_set;
}

void tk_counter_sets_unlink(const TkWireCounterSet *counter_set) {
    TkWireSlot *slot = tk_mapping_at(counter_set->slot);
    if (slot)
        slot->counter_set_address = 0;
}

static void leave_parents_counter_sets(void) {
    mirror_distance = 0;
    mirror_count = 0;
}

static void start_runtime(void) {
    tk_mapping_open();
    mirror_count = 0;
    is_unrecorded = !tk_recording;
    if (tk_trial)
        tk_trial_start_module();
    if (!tk_recording)
        return;
    tk_module_find();
    pthread_atfork(NULL, NULL, leave_parents_counter_sets);
}

/* Unmapping spares the address space of a program that loads a library over and over. At exit,
 * other threads may still be counting, so it is only done if there never was one. */
static void stop_runtime(void) {
    TkWireHeader *header = tk_recording;
    if (!header)
        return;
    tk_segments_leave_process();
    uint32_t own_mirrors = mirror_distance ? 1 : 0;
    if (mirror_count > own_mirrors)
        return;
    mirror_distance = 0;
    tk_recording = NULL;
    atomic_thread_fence(memory_order_seq_cst);
    if (mirror_count > own_mirrors) {
        tk_recording = header;
        return;
    }
    tk_mapping_close(header);
    has_unmapped = true;
}

/* Before every constructor and after every destructor of the program's own. */
__attribute__((used, section(".init_array.00000"))) static void (*start_hook)(void) = start_runtime;
__attribute__((used, section(".fini_array.00000"))) static void (*stop_hook)(void) = stop_runtime;
