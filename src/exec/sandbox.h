/* Confines a process, and all that it starts. docs/explore.md says what it may do. */
#pragma once

#include <glib.h>

enum {
    TK_SANDBOX_FAILED = 125, /* an exit status; standard error names what is missing */
    TK_LONGEST_ID_MAP = 32,
};

/* Takes what is missing. */
#define TK_SANDBOX_REFUSAL                                                                         \
    "explored paths really run, and this system does not let testkin confine them with %s: pass "  \
    "--no-sandbox only where they can do no harm"

typedef struct {
    const char *scratch;
    char user_map[TK_LONGEST_ID_MAP];
    char group_map[TK_LONGEST_ID_MAP];
} TkSandbox;

TkSandbox tk_sandbox_plan(const char *scratch);
/* Takes a TkSandbox, between fork and exec. It returns only if all is in place. */
void tk_sandbox_enter(gpointer plan);

/* Whether this system lets a process be confined. Fails with TK_ERROR_NO_SANDBOX. */
gboolean tk_sandbox_try(GError **error);
