/* Hyperion's elements: what a test's facts count as, in each of its two domains. */
#pragma once

#include "suite/suite.h"

typedef enum {
    TK_DOMAIN_INVOKES,
    TK_DOMAIN_ENDPOINT,
} TkDomain;

gboolean tk_domain_from_name(const char *name, TkDomain *domain, GError **error);

/* Any of these may be NULL. */
typedef struct {
    GStrv left_out_callers; /* prefixes, in which a dot stands for a slash */
    GStrv left_out_callees;
    const GArray *endpoint_rules; /* see tk_endpoint_rules_new() */
    gboolean is_own_path_only;    /* of the tests for which it is marked */
    gboolean has_stubbed_requests;
} TkCallOptions;

/* Works out the fields of each call that are not stored. Fails if one of the suite's patterns runs
 * away. */
gboolean tk_calls_annotate(TkSuite *suite, const TkCallOptions *options, GError **error);
/* Gives annotated tests their features of the kinds `call` and `endpoint`. One that is
 * known by those alone is partial if its own path was cut short, or where that is not marked, if it
 * has an exception. */
void tk_calls_add_features(TkSuite *suite);

/* TkCall pointers for those that are not left out. Leaving out a callee hides no endpoint, since
 * every one lies in some framework. */
GPtrArray *tk_calls_select(const TkFacts *facts, TkDomain domain);
/* The name of a call's element; NULL if it is none in that domain. The caller frees it. */
char *tk_calls_element(const TkCall *call, TkDomain domain);
