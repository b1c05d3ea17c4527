/* Where tests begin and end, when one command runs many.
 *
 * Frameworks leave a failed test by longjmp, so a test function's return is never hooked. It has
 * ended once its thread runs instrumented code while the function's frame is gone. */
#include "backends/native/runtime/runtime.h"

#include <time.h>

enum {
    PAGE_SIZE = 4096,
    /* How far above a function's frame its callers' are looked for. Further off lies another
     * stack: a coroutine's, or a signal handler's. */
    CALLERS_REACH = 64 << 10,
};

#pragma GCC visibility push(hidden)
void tk_segments_begin_test(const char *name) __asm__("__testkin_begin");
void tk_segments_end_test(int outcome) __asm__("__testkin_end");
#pragma GCC visibility pop

/* `glob` ends at a newline, and knows `*` and `?`. */
static bool glob_matches(const char *glob, const char *text) {
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = text;
        } else if (*glob != '\n' && (*glob == '?' || *glob == *text)) {
            glob++;
            text++;
        } else if (after_star) {
            glob = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (*glob == '*')
        glob++;
    return *glob == '\n';
}

TkWireRole tk_segments_role_of(const TkWireDescription *description) {
    const char *function_name = (const char *)(description + 1);
    if (tk_trial ? tk_trial->subject.takes_roster : tk_recording->takes_roster)
        return tk_roster_role_of(description);
    for (TkWireRole role = TK_WIRE_TEST_FUNCTION; role <= TK_WIRE_TEARDOWN; role++) {
        const char *glob = tk_trial ? tk_trial->subject.globs[role] : tk_recording->globs[role];
        for (const char *end = glob; *end; end++) {
            if (*end != '\n')
                continue;
            if (glob_matches(glob, function_name))
                return role;
            glob = end + 1;
        }
    }
    return TK_WIRE_OUTSIDE;
}

static uint64_t nanoseconds_now(void) {
    struct timespec now = {0, 0};
    tk_system_call(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&now, 0);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static uint64_t own_thread_pointer(void) {
    uint64_t pointer = 0;
    __asm__("movq %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static bool is_test(uint32_t role) {
    return role == TK_WIRE_TEST_FUNCTION || role == TK_WIRE_MARKED_TEST;
}

static bool runs_on_another_thread(const TkWireSegment *segment) {
    return is_test(segment->role) && segment->thread != tk_thread_id() &&
           tk_system_call(SYS_tgkill, segment->process, segment->thread, 0) == 0;
}

void tk_segments_describe(TkWireSegment *segment, TkWireRole role, const uint64_t *frame) {
    segment->role = role;
    segment->process = (int32_t)tk_system_call(SYS_getpid, 0, 0, 0);
    segment->thread = tk_thread_id();
    segment->thread_pointer = own_thread_pointer();
    segment->frame = (uint64_t)frame;
    segment->return_address = frame ? *frame : 0;
}

static TkWireOffset copy_text(const char *text) {
    uint64_t length = 0;
    while (text && text[length])
        length++;
    return text ? tk_mapping_copy(text, length + 1) : 0;
}

static void start_segment(TkWireRole role, const char *name, const char *title,
                          const uint64_t *frame) {
    TkWireOffset offset = tk_mapping_allocate(sizeof(TkWireSegment));
    TkWireSegment *segment = tk_mapping_at(offset);
    if (!segment)
        return;
    segment->name = copy_text(name);
    segment->title = copy_text(title);
    tk_segments_describe(segment, role, frame);
    segment->started = nanoseconds_now();
    segment->previous = tk_recording->segment;
    while (!atomic_compare_exchange_weak(&tk_recording->segment, &segment->previous, offset))
        continue;

    TkWireSegment *previous = tk_mapping_at(segment->previous);
    if (!previous)
        return;
    previous->ended = segment->started;
    if (runs_on_another_thread(previous)) {
        previous->overlapped = 1;
        segment->overlapped = 1;
    }
    for (TkWireCounterSet *counter_set = tk_mapping_at(previous->counter_sets); counter_set;
         counter_set = tk_mapping_at(counter_set->next))
        tk_counter_sets_unlink(counter_set);
}

/* True in the function's own thread, and in a process that it forked. */
static bool is_inside_function(const TkWireSegment *segment, const uint64_t *stack) {
    const uint64_t *frame = (const uint64_t *)segment->frame;
    int64_t depth = (int64_t)(segment->frame - (uint64_t)stack);
    if (!frame || segment->thread_pointer != own_thread_pointer() ||
        (depth < 0 && depth > -CALLERS_REACH))
        return false;
    /* A coroutine's stack may be gone. */
    return ((uint64_t)depth < PAGE_SIZE || tk_is_readable(frame)) &&
           *frame == segment->return_address;
}

/* A runner's loop enters each test on the very frame of the last, and so does a tail call. */
static bool is_nested(const TkWireSegment *segment, const TkWireDescription *description,
                      const uint64_t *stack) {
    return is_inside_function(segment, stack) &&
           ((uint64_t)stack < segment->frame || (description->flags & TK_WIRE_TAIL_CALLED));
}

bool tk_segments_starts(const TkWireSegment *current, const TkWireDescription *description,
                        TkWireRole role, const uint64_t *stack) {
    if (role == TK_WIRE_TEST_FUNCTION)
        return !is_test(current->role) || !is_nested(current, description, stack);
    return role != TK_WIRE_OUTSIDE && !is_inside_function(current, stack) &&
           !runs_on_another_thread(current);
}

void tk_segments_follow(const TkWireDescription *description, TkWireRole role,
                        const uint64_t *stack, bool entered) {
    const TkWireSegment *current = tk_mapping_at(tk_recording->segment);
    if (!current || current->role == TK_WIRE_MARKED_TEST)
        return;
    if (entered && tk_segments_starts(current, description, role, stack))
        start_segment(role, (const char *)(description + 1),
                      role == TK_WIRE_TEST_FUNCTION ? tk_roster_take_title(description) : NULL,
                      stack);
    else if (current->role != TK_WIRE_OUTSIDE && !is_inside_function(current, stack) &&
             current->thread == tk_thread_id())
        start_segment(TK_WIRE_OUTSIDE, NULL, NULL, NULL);
}

void tk_segments_leave_process(void) {
    const TkWireSegment *current = tk_mapping_at(tk_recording->segment);
    if (current && current->role != TK_WIRE_OUTSIDE && current->thread == tk_thread_id())
        start_segment(TK_WIRE_OUTSIDE, NULL, NULL, NULL);
}

void tk_segments_begin_test(const char *name) {
    if (tk_trial)
        tk_trial_begin_test(name ? name : "");
    if (tk_recording)
        start_segment(TK_WIRE_MARKED_TEST, name, NULL, NULL);
}

/* The latest test that this thread began, or else the current one, unless it has an outcome. */
static TkWireSegment *test_to_end(TkWireSegment *current) {
    int32_t thread = tk_thread_id();
    TkWireSegment *segment = current;
    while (segment && (segment->role != TK_WIRE_MARKED_TEST || segment->thread != thread))
        segment = tk_mapping_at(segment->previous);
    if (!segment || segment->outcome)
        segment = current;
    return segment && segment->role == TK_WIRE_MARKED_TEST && !segment->outcome ? segment : NULL;
}

void tk_segments_end_test(int outcome) {
    uint32_t mark = 1 + (outcome < 0 ? UINT8_MAX : (uint32_t)outcome);
    if (tk_trial)
        tk_trial_end_test(mark);
    if (!tk_recording)
        return;
    TkWireSegment *current = tk_mapping_at(tk_recording->segment);
    TkWireSegment *test = test_to_end(current);
    if (!test)
        return;
    test->outcome = mark;
    if (test == current) {
        test->thread = tk_thread_id();
        start_segment(TK_WIRE_OUTSIDE, NULL, NULL, NULL);
    } else if (current->role == TK_WIRE_MARKED_TEST) {
        current->overlapped = 1;
    }
}
