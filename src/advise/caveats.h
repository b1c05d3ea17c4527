/* What a verdict on a suite cannot see, in sentences. The caller frees them. */
#pragma once

#include "advise/eligibility.h"
#include "advise/redundancy.h"

/* Such as "failing", for each reason not to be eligible. */
extern const char *const tk_eligibility_phrases[TK_ELIGIBILITY_COUNT];
/* Such as "a test that is failing"; NULL for an eligible one. The caller frees it. */
char *tk_ineligible_test_phrase(TkEligibility eligibility);

/* NULL unless these tests ran some function in different versions. */
char *tk_caveat_of_changed_functions(const TkSuite *suite, const TkTest *const *tests, guint count);
/* That one, and those about the eligible tests. */
GPtrArray *tk_caveats_of_suite(const TkSuite *suite);
/* About TkFlag rows, of which `loose_count` are unverified and come from a threshold above 0. */
GPtrArray *tk_caveats_of_flags(const TkSuite *suite, const GArray *flags, guint loose_count);
