/* Callgrind counts instructions and taken jumps. A block's count is that of its first instruction,
 * and an arc to the next block gets what the jumps leave over. That takes in a jump to the very
 * next instruction, which callgrind does not report. */
#include "backends/native/valgrind/harvest.h"

#include "record/draft.h"

#define UNPLACED_CODE                                                                              \
    "code that was made at run time, or lies in a damaged ELF file or outside .text"

typedef struct {
    guint64 starts;    /* runs of its first instruction */
    guint64 ends;      /* and of its last */
    guint64 jumps_in;  /* to its first instruction */
    guint64 jumps_out; /* from its last */
    guint64 side_entries;
    guint32 slices;
} BlockCounters;

typedef struct {
    TkDraft *draft;
    const TkRoutine *routine;
    const guint32 *sites;
    BlockCounters *blocks;
} Counter;

static const TkRoutineBlock *block_at(const TkRoutine *routine, guint block) {
    return &g_array_index(routine->blocks, TkRoutineBlock, block);
}

static guint block_holding(const TkRoutine *routine, guint32 offset) {
    guint low = 0;
    guint high = routine->blocks->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        if (block_at(routine, middle)->first <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void add_arc(const Counter *counter, guint from, guint to, guint64 count) {
    if (count > 0 && counter->sites[from] != TK_NO_SITE && counter->sites[to] != TK_NO_SITE)
        tk_items_add(counter->draft->items[TK_KIND_ARC],
                     tk_feature(counter->sites[from], counter->sites[to]), count);
}

static void count_jump(const Counter *counter, guint block, const TkTraceEvent *event) {
    const TkRoutine *routine = counter->routine;
    TkControl control = block_at(routine, block)->control;
    if (!tk_control_jumps(control))
        return;
    counter->blocks[block].jumps_out += event->count;
    guint64 offset = event->target - routine->facts.address;
    if (offset >= routine->facts.size)
        return;
    guint target = block_holding(routine, offset);
    if (offset == block_at(routine, target)->first)
        counter->blocks[target].jumps_in += event->count;
    else
        counter->blocks[target].side_entries += event->count;
    add_arc(counter, block, target, event->count);
}

static guint64 left_over(guint64 whole, guint64 part) {
    return whole - MIN(part, whole);
}

/* An instruction that repeats, such as `rep stos`, also shows as a jump to itself. Its own count
 * comes first. */
static void count_instruction(guint64 *count, const TkTraceEvent *event) {
    *count = event->target ? left_over(*count, event->count) : event->count;
}

static void count_event(const Counter *counter, const TkTraceEvent *event) {
    guint32 offset = event->address - counter->routine->facts.address;
    guint number = block_holding(counter->routine, offset);
    const TkRoutineBlock *block = block_at(counter->routine, number);
    BlockCounters *counters = &counter->blocks[number];
    if (event->target && event->target != event->address) {
        if (offset == block->last)
            count_jump(counter, number, event);
        return;
    }
    if (offset == block->first)
        count_instruction(&counters->starts, event);
    if (offset == block->last)
        count_instruction(&counters->ends, event);
    counters->slices |= event->slices;
}

static void add_blocks(const Counter *counter) {
    guint count = counter->routine->blocks->len;
    for (guint block = 0; block < count; block++) {
        const BlockCounters *counters = &counter->blocks[block];
        if (counters->slices == 0)
            continue;
        if (counter->sites[block] != TK_NO_SITE)
            tk_draft_add_block(counter->draft, counter->sites[block],
                               MAX(counters->starts + counters->side_entries, 1), counters->slices);
        if (block + 1 < count && block_at(counter->routine, block)->control != TK_CONTROL_RETURN)
            add_arc(counter, block, block + 1,
                    MIN(left_over(counters->ends, counters->jumps_out),
                        left_over(counters[1].starts, counters[1].jumps_in)));
    }
}

static void add_routine(TkDraft *draft, TkBinary *binary, guint number, const TkTraceEvent *first,
                        const TkTraceEvent *end) {
    const TkRoutine *routine = tk_program_routine(tk_binary_program(binary), number);
    if (routine->facts.undecodable_at) {
        for (const TkTraceEvent *event = first; event < end; event++) {
            guint32 site =
                tk_binary_instruction_site(binary, number, event->address - routine->facts.address);
            if (site != TK_NO_SITE && !event->target)
                tk_draft_add_block(draft, site, event->count, event->slices);
        }
        return;
    }
    g_autofree BlockCounters *blocks = g_new0(BlockCounters, routine->blocks->len);
    Counter counter = {draft, routine, tk_binary_block_sites(binary, number), blocks};
    for (const TkTraceEvent *event = first; event < end; event++)
        count_event(&counter, event);
    add_blocks(&counter);
}

static int compare_events(gconstpointer first, gconstpointer second) {
    const TkTraceEvent *left = first;
    const TkTraceEvent *right = second;
    if (left->address != right->address)
        return left->address < right->address ? -1 : 1;
    return (left->target > right->target) - (left->target < right->target);
}

/* Only padding lies between routines. */
static void add_file(TkDraft *draft, TkBinary *binary, GArray *events) {
    g_array_sort(events, compare_events);
    const TkProgram *program = tk_binary_program(binary);
    const TkTraceEvent *next = &g_array_index(events, TkTraceEvent, 0);
    const TkTraceEvent *end = next + events->len;
    for (guint number = 0; number < program->routines->len; number++) {
        const TkRoutineFacts *facts = &tk_program_routine(program, number)->facts;
        while (next < end && next->address < facts->address)
            next++;
        const TkTraceEvent *first = next;
        while (next < end && next->address - facts->address < facts->size)
            next++;
        if (next > first)
            add_routine(draft, binary, number, first, next);
    }
}

void tk_binary_harvest(TkBinaries *binaries, TkInventory *inventory, TkTrace *trace,
                       gboolean is_light, TkTest *test) {
    g_auto(TkDraft) draft = tk_draft_start();
    for (guint index = 0; index < trace->files->len; index++) {
        TkTracedFile *file = trace->files->pdata[index];
        g_autoptr(GError) cause = NULL;
        TkBinary *binary = tk_binaries_find(binaries, file, &cause);
        if (binary && file->events->len > 0)
            add_file(&draft, binary, file->events);
        if (cause) {
            tk_test_mark_partial(test, cause->message);
            tk_inventory_note_gap(inventory, "not recorded", cause->message);
        }
    }
    if (trace->has_unplaced_code && inventory->scope->include)
        tk_inventory_note_gap(inventory, "unseen, in some tests: " UNPLACED_CODE, test->name);
    else if (trace->has_unplaced_code)
        tk_test_mark_partial(test, "it ran " UNPLACED_CODE "; to do without that, use --include");
    tk_draft_finish(&draft, inventory, is_light ? TK_DRAFT_COUNTS : TK_DRAFT_SLICES,
                    &test->profile);
}
