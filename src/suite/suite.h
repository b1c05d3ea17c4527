/* A suite: tests with distinct names, and the sites that their features refer to. */
#pragma once

#include "suite/sites.h"
#include "suite/test.h"
#include "suite/uri_patterns.h"

typedef struct {
    TkSites *sites;
    GPtrArray *tests;            /* of TkTest; in order of name when loaded from a store */
    GHashTable *numbers;         /* name -> position in `tests` */
    TkUriPatterns *uri_patterns; /* for its facts; or NULL */
    TkMutants *mutants;          /* that the tests' results are about; or NULL */
} TkSuite;

TkSuite *tk_suite_new(void);
void tk_suite_free(TkSuite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSuite, tk_suite_free)

/* The test of that name, added if it is new. */
TkTest *tk_suite_ensure(TkSuite *suite, const char *name);
gboolean tk_suite_find(const TkSuite *suite, const char *name, guint *number);

/* By name. */
void tk_suite_sort(TkSuite *suite);

static inline guint tk_suite_size(const TkSuite *suite) {
    return suite->tests->len;
}

static inline const TkTest *tk_suite_test(const TkSuite *suite, guint number) {
    return suite->tests->pdata[number];
}

/* Whether any test has some. */
gboolean tk_suite_has_kind(const TkSuite *suite, TkKind kind);
gboolean tk_suite_has_slices(const TkSuite *suite);

/* Each TkFunction that the counted tests ran; `is_counted` is NULL for all. */
GPtrArray *tk_suite_functions_run(const TkSuite *suite, const gboolean *is_counted);
/* Those of all tests, as a set. */
GHashTable *tk_suite_function_set(const TkSuite *suite);
/* One TkFunction for each function that these tests ran in more than one version, by file and
 * name. The array does not own them. */
GPtrArray *tk_suite_changed_functions(const TkSuite *suite, const TkTest *const *tests,
                                      guint test_count);
