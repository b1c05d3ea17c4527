/* Failed tests, grouped by their likely cause. docs/failures.md states the rules. */
#pragma once

#include "advise/distinctive.h"

enum {
    TK_CLUES_OF_A_FAILURE = 3
};

typedef struct {
    GArray *tests;   /* of guint; the first is the one to look at */
    char *signature; /* of its message; or NULL */
    GArray *clues;   /* of TkClue, against the tests that passed */
    gboolean is_by_message;
} TkFailureGroup;

/* TkFailureGroup rows, the largest first. `elements` are containment's. */
GArray *tk_failures_group(const TkSuite *suite, const TkElements *elements);
/* Such as "3 of these 3 and 0 passing tests run it". The caller frees it. */
char *tk_failures_describe_clue(const TkFailureGroup *group, const TkElements *elements,
                                TkClue clue);
