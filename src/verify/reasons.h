/* Findings in words. */
#pragma once

#include "verify/findings.h"

/* Such as "copy" or "refuted". */
const char *tk_verdict_name(TkVerdict verdict);
/* "high", "medium" or "low". */
const char *tk_finding_confidence(const TkSuite *suite, const TkFinding *finding);
/* Why a test stays, which the caller frees; NULL for one that is listed. */
char *tk_finding_reason(const TkVerifier *verifier, const TkFinding *finding);
/* One of a test's kinds of value, with its place. The caller frees it. */
char *tk_kind_describe(const TkVerifier *verifier, guint test, TkFeature feature);
/* The same for each that another test lacks. */
GPtrArray *tk_kinds_alone(const TkVerifier *verifier, guint test, guint other);

/* Sentences on what was not checked and why, and on the candidates that stay, with the way to go
 * on. `findings` may be NULL. */
GPtrArray *tk_verification_caveats(const TkVerifier *verifier, const GArray *findings);
/* As tk_caveats_of_flags() for those that are listed, which `allow_cost` if they come from a
 * threshold above 0. */
GPtrArray *tk_caveats_of_findings(const TkSuite *suite, const GArray *findings,
                                  gboolean allow_cost);
