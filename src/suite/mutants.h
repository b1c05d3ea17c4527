/* Mutants, which are small changes to the code under test, and what each test made of them. */
#pragma once

#include "suite/profile.h"
#include "suite/sites.h"

/* The store keeps these numbers. */
typedef enum {
    TK_MUTANT_UNTRIED,
    TK_MUTANT_NOT_REACHED,
    TK_MUTANT_SURVIVED,
    TK_MUTANT_CHANGED_OUTPUT, /* the test passed, but printed something else */
    TK_MUTANT_FAILED_SETUP,   /* so the test itself did not run */
    TK_MUTANT_UNSTEADY,       /* the test failed only sometimes */
    TK_MUTANT_NOT_RUN,        /* it could not be put in place */
    TK_MUTANT_KILLED_BY_CHECK,
    TK_MUTANT_KILLED_BY_CRASH,
    TK_MUTANT_KILLED_BY_BOUND, /* on steps, time or memory */
    TK_MUTANT_STATUS_COUNT,
} TkMutantStatus;

const char *tk_mutant_status_name(TkMutantStatus status);

static inline gboolean tk_is_kill(TkMutantStatus status) {
    return status >= TK_MUTANT_KILLED_BY_CHECK;
}

/* Whether the test has, or may have, noticed the mutant in any way. */
static inline gboolean tk_is_noticed(TkMutantStatus status) {
    return status > TK_MUTANT_SURVIVED;
}

/* Whether a keeper's result shows that it notices a mutant at least as surely as a test does. */
gboolean tk_mutant_status_covers(TkMutantStatus keeper, TkMutantStatus test);

/* Most mutants can only change a run that has one of a few features: a branch that is forced one
 * way, only a run that went the other. Bit N of `details` stands for the detail `first` + N. */
typedef struct {
    TkKind kind; /* TK_KIND_BLOCK if any run of its block will do */
    guint32 site;
    guint32 first;
    guint64 details;
} TkMutantNeed;

typedef struct {
    guint32 number;
    char *name;    /* its site's, and more: it outlasts builds as that does */
    guint32 site;  /* the block that holds it; TK_NO_SITE if no test has run that */
    TkPlace place; /* whose file is an interned string */
    char *change;  /* in plain words */
    /* The store keeps neither of these. */
    gboolean is_listed; /* a back end has found it in a program as that is now */
    TkMutantNeed need;
} TkMutant;

/* Whether the profile shows that its test runs the mutant's block, and that the mutant may matter
 * there. */
gboolean tk_mutant_is_reached(const TkMutant *mutant, const TkProfile *profile);
gboolean tk_mutant_may_matter(const TkMutant *mutant, const TkProfile *profile);
/* Such as "src/parse.c:12: `<` becomes `<=`". The caller frees it. */
char *tk_mutant_describe(const TkMutant *mutant);
/* By file, line and name. */
int tk_mutant_compare(const TkMutant *first, const TkMutant *second);

typedef struct {
    GPtrArray *all; /* of TkMutant, by number */
    GHashTable *by_name;
} TkMutants;

TkMutants *tk_mutants_new(void);
void tk_mutants_free(TkMutants *mutants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkMutants, tk_mutants_free)
/* Adds a copy, or brings the one of that name up to date. */
TkMutant *tk_mutants_put(TkMutants *mutants, const TkMutant *mutant);

/* What one test made of the mutants that it has been run on. */
typedef struct {
    GHashTable *statuses;      /* by the mutant's number */
    char *problem;             /* why it cannot be run on any, as when it fails alone; or NULL */
    gboolean is_whole;         /* it has been run on every mutant that could matter to it */
    gboolean replaces_earlier; /* in the store, where results otherwise add up */
} TkResults;

TkResults *tk_results_new(void);
void tk_results_free(TkResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkResults, tk_results_free)
/* TK_MUTANT_UNTRIED only notes that the test meets it, and replaces no status. */
void tk_results_put(TkResults *results, guint32 mutant, TkMutantStatus status);
/* A problem makes the earlier results worthless. NULL ends it. */
void tk_results_set_problem(TkResults *results, const char *problem);

/* `results` may be NULL. Where the test has not been run, its profile may tell. */
TkMutantStatus tk_results_status(const TkResults *results, const TkProfile *profile,
                                 const TkMutant *mutant);
