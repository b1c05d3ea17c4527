/* The report: one web page that holds its script, its style and all its data. */
#pragma once

#include "advise/method.h"
#include "verify/findings.h"

typedef struct {
    const char *title;
    const char *const *options; /* that other commands need to see the suite in the same way */
    const TkSuite *judged;      /* as `redundant` sees it, with places and sources */
    const TkSuite *measured;    /* as `distances` and `similar` see it; may be the same */
    const TkMethod *methods;    /* one of each kind */
    const char *const *keep;    /* globs for the tests that must stay; or NULL */
    const char *root;           /* of the checkout; or NULL */
    TkVerifier *verifier;       /* of the judged suite; or NULL */
    const GArray *findings;     /* its TkFinding rows; NULL if it can judge no test */
    guint rows;                 /* of the heat maps; 0 for as many as there is room for */
    gboolean shows_source;
} TkPageRequest;

/* The caller frees it. */
char *tk_page_make(const TkPageRequest *request);
