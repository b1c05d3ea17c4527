#include "explore/search.h"

#include <string.h>

enum {
    MOST_PARTS = 1500000, /* in the arenas of all runs of a test */
    MOST_RERUNS = 4,
};

typedef struct {
    const TkReplay *replay;
    guint decision;
    guint side;
    guint64 path; /* a hash of the decisions up to it, with that side */
} Candidate;

typedef struct {
    TkWorker *worker;
    TkSolver *solver;
    const TkTestMethod *test;
    const char *invocation;
    TkReplayOptions replay_options;
    TkPathSearch *result;
    GArray *candidates;
    GHashTable *paths;       /* that were taken, or are candidates */
    GHashTable *taken;       /* likewise, only the first */
    GHashTable *tried_sides; /* of sites, on any path */
    guint part_count;
} Searcher;

static guint64 extend(guint64 path, const TkDecision *decision, guint side) {
    return tk_formula_hash(path, (guint64)decision->site << 32 | side);
}

static gboolean add_hash(GHashTable *set, guint64 hash) {
    return g_hash_table_add(set, GSIZE_TO_POINTER(hash));
}

static gboolean has_hash(GHashTable *set, guint64 hash) {
    return g_hash_table_contains(set, GSIZE_TO_POINTER(hash));
}

static void hit(TkPathSearch *search, const char *bound) {
    bound = tk_intern_text(bound);
    if (!g_ptr_array_find(search->bounds, bound, NULL))
        g_ptr_array_add(search->bounds, (char *)bound);
}

static void add_replay(Searcher *searcher, TkReplay *replay) {
    g_ptr_array_add(searcher->result->replays, replay);
    searcher->part_count += replay->arena->len;
    if (replay->ending && !g_str_equal(replay->ending, TK_BREAK_EXIT))
        hit(searcher->result, replay->ending);
    if (replay->is_too_deep)
        hit(searcher->result, "depth");
    guint64 path = 0;
    for (guint index = 0; index < replay->decisions->len; index++) {
        const TkDecision *decision = tk_replay_decision(replay, index);
        if (decision->is_soft)
            continue;
        for (guint side = 0; side < decision->side_count; side++) {
            Candidate candidate = {replay, index, side, extend(path, decision, side)};
            if (decision->sides[side] && add_hash(searcher->paths, candidate.path) &&
                side != decision->taken)
                g_array_append_val(searcher->candidates, candidate);
        }
        path = extend(path, decision, decision->taken);
        add_hash(searcher->taken, path);
        add_hash(searcher->tried_sides, extend(0, decision, decision->taken));
    }
}

static guint64 side_of(const Candidate *candidate) {
    return extend(0, tk_replay_decision(candidate->replay, candidate->decision), candidate->side);
}

static Candidate take_candidate(const Searcher *searcher) {
    GArray *candidates = searcher->candidates;
    guint index = 0;
    while (index < candidates->len &&
           has_hash(searcher->tried_sides, side_of(&g_array_index(candidates, Candidate, index))))
        index++;
    index = index < candidates->len ? index : 0;
    Candidate candidate = g_array_index(candidates, Candidate, index);
    g_array_remove_index(candidates, index);
    return candidate;
}

static TkReplay *replay_of(const Searcher *searcher, GBytes *trace, const GArray *assignments) {
    TkReplayOptions options = searcher->replay_options;
    options.assignments = assignments;
    return tk_replay(tk_worker_loaded(searcher->worker),
                     tk_cursor(g_bytes_get_data(trace, NULL), g_bytes_get_size(trace)), &options);
}

static void learn_types(const TkReplay *replay, GArray *assignments) {
    for (guint index = 0; index < assignments->len; index++) {
        TkAssignment *assignment = &g_array_index(assignments, TkAssignment, index);
        for (guint number = 0; number < replay->unknowns->len; number++) {
            const TkAssignment *own = &((TkUnknown *)replay->unknowns->pdata[number])->assignment;
            if (own->site == assignment->site && own->occurrence == assignment->occurrence)
                *assignment = *own;
        }
    }
}

/* `replay` stays NULL if the run left no trace. */
static gboolean run_with(Searcher *searcher, GArray *assignments, TkReplay **replay,
                         GError **error) {
    for (guint count = 0;
         count <= MOST_RERUNS && (count == 0 || (*replay && (*replay)->wants_rerun)); count++) {
        if (*replay)
            learn_types(*replay, assignments);
        g_clear_pointer(replay, tk_replay_free);
        g_autoptr(GPtrArray) runs = tk_worker_run(searcher->worker, searcher->test,
                                                  searcher->invocation, assignments, error);
        if (!runs)
            return FALSE;
        searcher->result->counts.runs++;
        const TkWorkerRun *run = runs->pdata[0];
        for (guint index = 1;
             index < runs->len && !g_str_has_suffix(run->name, searcher->invocation); index++)
            run = runs->pdata[index];
        *replay = run->trace ? replay_of(searcher, run->trace, assignments) : NULL;
    }
    return TRUE;
}

static gboolean try_candidate(Searcher *searcher, const Candidate *candidate, const GArray *solved,
                              GError **error) {
    TkSearchCounts *counts = &searcher->result->counts;
    g_autoptr(GArray) assignments = g_array_copy((GArray *)solved);
    g_autoptr(TkReplay) replay = NULL;
    if (!run_with(searcher, assignments, &replay, error))
        return FALSE;
    add_hash(searcher->tried_sides, side_of(candidate));
    counts->solved++;
    if (!replay) {
        hit(searcher->result, "crash");
    } else if (g_strcmp0(replay->ending, TK_BREAK_REFUSED) == 0) {
        counts->refused++;
    } else {
        add_replay(searcher, g_steal_pointer(&replay));
        counts->missed += !has_hash(searcher->taken, candidate->path) &&
                          !tk_replay_decision(candidate->replay, candidate->decision)->is_guess;
    }
    return TRUE;
}

static gboolean explore(Searcher *searcher, const TkSearchOptions *options, GError **error) {
    gint64 deadline = g_get_monotonic_time() + (gint64)(options->seconds * G_USEC_PER_SEC);
    while (searcher->candidates->len > 0) {
        Candidate candidate = take_candidate(searcher);
        if (has_hash(searcher->taken, candidate.path))
            continue;
        if (g_get_monotonic_time() > deadline) {
            hit(searcher->result, "time");
            break;
        }
        g_autoptr(GArray) assignments = g_array_new(FALSE, FALSE, sizeof(TkAssignment));
        TkVerdict verdict = tk_solver_flip(searcher->solver, candidate.replay, candidate.decision,
                                           candidate.side, assignments);
        if (verdict == TK_UNDECIDED)
            hit(searcher->result, "solver");
        if (verdict != TK_SOLVED)
            continue;
        if (searcher->result->counts.runs >= options->runs || searcher->part_count > MOST_PARTS) {
            hit(searcher->result, searcher->part_count > MOST_PARTS ? "memory" : "runs");
            break;
        }
        if (!try_candidate(searcher, &candidate, assignments, error))
            return FALSE;
    }
    return TRUE;
}

gboolean tk_search_paths(const TkSearchOptions *options, TkWorker *worker, TkSolver *solver,
                         const TkTestMethod *test, const TkWorkerRun *own, TkPathSearch *search,
                         GError **error) {
    *search = (TkPathSearch){g_ptr_array_new_with_free_func((GDestroyNotify)tk_replay_free),
                             g_ptr_array_new(),
                             {.runs = 1}};
    const char *invocation = own->name + strcspn(own->name, "[");
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tried_sides = g_hash_table_new(NULL, NULL);
    TkReplayOptions replay_options = {TRUE, options->has_fixture_inputs,
                                      test->junit_version == 4 && *invocation, options->depth};
    Searcher searcher = {worker, solver,     test,  invocation, replay_options,
                         search, candidates, paths, taken,      tried_sides};
    add_replay(&searcher, replay_of(&searcher, own->trace, NULL));
    return explore(&searcher, options, error);
}

void tk_path_search_clear(TkPathSearch *search) {
    g_clear_pointer(&search->replays, g_ptr_array_unref);
    g_clear_pointer(&search->bounds, g_ptr_array_unref);
}
