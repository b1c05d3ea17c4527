/* Explores the tests of some modules, each module in a JVM of its own. */
#pragma once

#include "explore/search.h"
#include "suite/suite.h"

typedef struct {
    TkClassFiles *classes;
    GPtrArray *tests; /* of TkTestMethod */
} TkModulePlan;

/* What came of one test. */
typedef struct {
    char *name;
    const TkModulePlan *plan;
    TkFacts *facts; /* NULL if its method never ran, or left no trace */
    char *failure;  /* of its own path, as one line; or NULL */
    guint paths;
    guint calls;
    char *bounds; /* those that it has hit, with commas between */
    TkSearchCounts counts;
    guint unmodelled;
    gboolean has_other_threads;
} TkExploredTest;

typedef struct {
    TkWorkerOptions worker;
    TkSearchOptions search;
    const char *solver; /* see tk_solver_new() */
    double query_seconds;
    const char *const *left_out; /* see tk_path_tree_facts() */
    guint threads;
    /* Told of each finished test method, on one thread at a time. */
    void (*observer)(guint done, guint count);
} TkExploreOptions;

typedef enum {
    TK_REACHED_BY_NOTHING,
    TK_REACHED_BY_EXPLORING,
    TK_REACHED_BY_TEST,
} TkArcReach;

typedef struct {
    GPtrArray *tests;       /* of TkExploredTest, in order of name; without the skipped ones */
    GHashTable *arcs;       /* TkArcReach, by tk_arc_key() */
    GHashTable *unmodelled; /* by interned name: in how many tests */
    GPtrArray *untraced;    /* names of methods */
    GPtrArray *passed_over; /* names of tests that JUnit skipped, or that overload another */
} TkExploration;

static inline gpointer tk_arc_key(TkArcTaken arc) {
    return GSIZE_TO_POINTER((guint64)arc.site << 32 | arc.target);
}

/* `plans` holds TkModulePlan. Whatever it returns, `exploration` has what was finished. */
gboolean tk_explore(const GArray *plans, const TkExploreOptions *options,
                    TkExploration *exploration, GError **error);
void tk_exploration_clear(TkExploration *exploration);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkExploration, tk_exploration_clear)
