/* The one table of the calls that send HTTP requests. docs/facts.md names the clients. */
#pragma once

#include <glib.h>

/* Where a rule finds a thing, if it is not the position of a parameter. */
enum {
    TK_FROM_NOWHERE = -1,
    TK_FROM_NAME = -2, /* the HTTP method that the callee's own name starts with */
};

/* Some clients build a request over several calls. */
typedef enum {
    TK_STEP_WHOLE,
    TK_STEP_FIRST,
    TK_STEP_MIDDLE,
    TK_STEP_LAST,
    TK_STEP_ADDRESS, /* makes the java.net.URI that a later call is given */
} TkRequestStep;

typedef struct {
    const char *classes; /* globs, split by spaces */
    const char *names;   /* likewise. One may go on with a colon and the descriptor */
    int method_from;
    int uri_from;
    TkRequestStep step;
    const char *method; /* if it comes from nowhere; or NULL */
} TkEndpointRule;

typedef struct TkEndpointRules TkEndpointRules;

/* `own` holds the user's TkEndpointRule rows, which come first, and must outlive the result. */
TkEndpointRules *tk_endpoint_rules_new(const GArray *own);
void tk_endpoint_rules_free(TkEndpointRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkEndpointRules, tk_endpoint_rules_free)

/* The first rule for a Java method, or NULL. `method` must outlive `rules`. */
const TkEndpointRule *tk_endpoint_rules_find(TkEndpointRules *rules, const char *method);

/* The HTTP method that `text` is or ends in, as in HttpMethod.GET, in upper case; or NULL. */
const char *tk_http_method_named(const char *text);
/* That which `name` starts with, as in getForObject; or NULL. */
const char *tk_http_method_starting(const char *name);
