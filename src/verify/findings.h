/* What became of each test that looks as if it repeats another. docs/verify.md states the rule. */
#pragma once

#include "advise/redundancy.h"
#include "verify/share.h"
#include "verify/verifier.h"

typedef enum {
    /* Verified. */
    TK_VERDICT_COPY,
    TK_VERDICT_SUBSUMED,
    /* It cannot be checked here. */
    TK_VERDICT_CANDIDATE,
    /* It stays. */
    TK_VERDICT_OWN_ARC,
    TK_VERDICT_OWN_KIND,
    TK_VERDICT_OWN_KILL,
    TK_VERDICT_HAS_TWIN, /* that is not verified: see advise/twins.h */
    TK_VERDICT_KILLS_NOTHING,
    TK_VERDICT_REGRESSION,
    TK_VERDICT_VARIES,
    TK_VERDICT_UNUSABLE, /* it or its keeper has a problem */
    TK_VERDICT_NOT_REACHED,
    TK_VERDICT_COUNT,
} TkVerdict;

static inline gboolean tk_is_verified(TkVerdict verdict) {
    return verdict <= TK_VERDICT_SUBSUMED;
}

/* Whether `redundant` has a row for it. */
static inline gboolean tk_is_listed(TkVerdict verdict) {
    return verdict <= TK_VERDICT_CANDIDATE;
}

typedef struct {
    TkFlag flag;
    TkVerdict verdict;
    guint tried; /* these two if it is verified, or kills nothing */
    guint killed;
    const TkMutant *mutant; /* with TK_VERDICT_OWN_KILL */
} TkFinding;

/* TkFinding rows, in the order of the tests. It runs the checks that are missing, as far as the
 * verifier may. `elements` and `keep` are as for tk_redundancy_find(). */
GArray *tk_findings_verify(TkVerifier *verifier, const TkElements *elements,
                           const char *const *keep, double threshold, GError **error);
/* Only the rows that the shard has to check. They are not final, since a twin may be another's. */
GArray *tk_findings_verify_shard(TkVerifier *verifier, const TkElements *elements,
                                 const char *const *keep, double threshold, TkShard shard,
                                 GError **error);
/* By the stored results, whatever its cost and whether or not its keeper is kept. */
TkFinding tk_finding_of_pair(TkVerifier *verifier, TkFlag flag);
/* A candidate for each TkFlag. */
GArray *tk_findings_of_flags(const GArray *flags);
/* A TkFlag for each finding with a verdict from `first` to `last`. */
GArray *tk_findings_flags(const GArray *findings, TkVerdict first, TkVerdict last);

/* The word by which a test says that it is a regression test, which the caller frees; or NULL. */
char *tk_test_regression_word(const TkTest *test);
/* Whether they ran the same code on the same values; and whether their own code is equal too. */
gboolean tk_profiles_look_equal(const TkTest *test, const TkTest *other);
gboolean tk_tests_look_equal(const TkTest *test, const TkTest *other);
/* It is the same for profiles that look equal. */
guint64 tk_profile_digest(const TkTest *test);
