/* Failed tests, grouped by their likely cause.
 *
 * 1. It finds the feature with the best f^2 / (f + p + 1), where f failed tests not yet grouped
 *   and p passing tests have it. Those f are a group, and it goes on with the rest.
 * 2. The evidence is strong if f is at least 2 and at least p, and some passing test lacks the
 *   feature. Such a group is split only if it falls wholly into messages that several tests
 *   share.
 * 3. Without strong evidence, tests that have one message are a group, or join the strong group
 *   that has it. */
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
