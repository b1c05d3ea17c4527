/* The store: one SQLite file. Every change is one transaction, and any number of processes may
 * read and write at once. One TkStore serves one thread at a time. */
#pragma once

#include "suite/snapshot.h"
#include "suite/suite.h"

typedef struct TkStore TkStore;

typedef enum {
    TK_STORE_READ,
    /* If there is no store yet, the file only appears with the first write. */
    TK_STORE_WRITE,
} TkStoreMode;

/* Returns NULL and sets `error` if `path` is no store, or was written by a newer testkin. */
TkStore *tk_store_open(const char *path, TkStoreMode mode, GError **error);
void tk_store_close(TkStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkStore, tk_store_close)

/* What to load besides tests, blocks and arcs. */
typedef enum {
    TK_LOAD_VALUES = 1, /* the other kinds of feature */
    TK_LOAD_SLICES = 2,
    TK_LOAD_PLACES = 4,
    TK_LOAD_FACTS = 8,
    TK_LOAD_SOURCES = 16, /* their text, the lines that have code, and what ran outside tests */
    TK_LOAD_MUTANTS = 32, /* with recipes, results, kinds of value and borrowed blocks */
    TK_LOAD_ALL = 63,
    /* Mutants and, if any test can be run on them, places and sources. */
    TK_LOAD_FOR_VERIFYING = 64 | TK_LOAD_MUTANTS,
} TkLoadFlags;

/* The tests that are not retired. */
TkSuite *tk_store_load(TkStore *store, TkLoadFlags flags, GError **error);

/* The same with their runs, definitions and recipes, but without profiles or sites. */
TkSuite *tk_store_load_roll(TkStore *store, GError **error);
/* Of TkSnapshot: those that such tests were recorded in. */
GPtrArray *tk_store_load_snapshots(TkStore *store, GError **error);

/* Replaces the profiles of a suite's tests and adds their runs to their histories. Of a test that
 * has facts, only those are replaced. */
gboolean tk_store_import(TkStore *store, const TkSuite *suite, GError **error);

/* Adds the runs of each test (TkTest) to its history, if the store has that test. Its profile
 * stays, and becomes partial if it passes now and did not then. Runs that `are_reported` take the
 * place of one that an import has just presumed. */
gboolean tk_store_add_runs(TkStore *store, const GPtrArray *tests, gboolean are_reported,
                           GError **error);

/* Adds results, unless the test has since been recorded with another fingerprint. `fresh` has
 * a TkResults for each TkTest of `suite` that has any. Every call on one TkStore must pass the same
 * suite. */
gboolean tk_store_add_results(TkStore *store, const TkSuite *suite, GHashTable *fresh,
                              GError **error);

/* One pass over the jobs of a suite. A job is a command, which runs one test or many. */
typedef struct {
    const char *suite;
    const char *root;    /* the folder that source paths are relative to */
    const char *listing; /* see TkTest */
    gint64 id;           /* 0 until something is stored, or an earlier one is resumed */
    /* If these are not NULL they gain, as sets of strings, the suites that tests were taken over
     * from, and the names that tests got to tell them from another suite's. */
    GHashTable *other_suites;
    GHashTable *longer_names;
} TkRecording;

/* The name of a suite that was imported without one starts so. */
#define TK_IMPORTED_SUITE "import "

/* The root of the latest recording; NULL, without an error, if there is none. */
char *tk_store_latest_root(TkStore *store, GError **error);

/* When the latest profile was stored, in microseconds since 1970; 0 if there is none. */
gint64 tk_store_latest_profiling(TkStore *store, GError **error);

/* Continues the suite's latest recording if it is unfinished. Returns how its finished jobs were
 * run, as a TkLaunch for each name. */
GHashTable *tk_store_resume(TkStore *store, TkRecording *recording, GError **error);

/* Stores the tests (TkTest) of one job, as tk_store_import() does. Every call on one TkStore must
 * pass the same `sites` and `mutants`, which may have grown. `job` is NULL for one that has not
 * finished. A test that is stored already only gets its job. `drafts` is NULL, or holds the names
 * of those that are withdrawn. */
gboolean tk_store_add_job(TkStore *store, TkRecording *recording, const char *job,
                          const TkSites *sites, const TkMutants *mutants, const GPtrArray *tests,
                          GHashTable *drafts, GError **error);

/* Stores the facts of explored tests. Unless those are the whole suite, they join its last
 * exploration. `retired` counts the tests of earlier ones that are gone. */
gboolean tk_store_add_explored(TkStore *store, const char *suite_name, const TkSuite *suite,
                               gboolean is_whole, guint *retired, GError **error);

/* What becomes of the tests that an import or a merge does not bring. */
typedef struct {
    gboolean is_whole;     /* they are retired */
    gboolean lacks_a_part; /* but they only become unconfirmed, as a shard did not finish */
    guint taken;
    guint others;
} TkIntake;

typedef gboolean (*TkProfileGiver)(gpointer data, guint test, GError **error);
/* Adds tests to the latest recording of a suite. Each gets its profile from `give` just before it
 * is stored, and loses it afterwards. */
gboolean tk_store_import_coverage(TkStore *store, const TkRecording *recording, TkSuite *suite,
                                  TkProfileGiver give, gpointer data, TkIntake *intake,
                                  GError **error);
/* Takes in other stores, with the same result in any order. */
gboolean tk_store_merge(TkStore *store, const char *const *paths, TkIntake *intake, GError **error);

typedef struct {
    GPtrArray *gone;            /* the names of the tests to retire */
    GPtrArray *doubted;         /* and of those that become unconfirmed */
    const TkSnapshot *snapshot; /* or NULL */
} TkConclusion;

/* The tests of its suite that it did not see, and that are not gone, stay unconfirmed. */
gboolean tk_store_finish(TkStore *store, const TkRecording *recording,
                         const TkConclusion *conclusion, GError **error);

/* Of the tests of a suite, or of all if that is NULL; retired ones too. */
GPtrArray *tk_store_names(TkStore *store, const char *suite, GError **error);
/* Retires tests, and erases what they printed. A retired test keeps its outcomes and times, but is
 * not loaded until it is recorded or imported again. */
gboolean tk_store_forget(TkStore *store, const char *const *names, GError **error);
