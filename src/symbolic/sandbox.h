/* Confines a process, and all that it starts. docs/explore.md says what it may do. */
#pragma once

enum {
    TK_SANDBOX_FAILED = 125, /* an exit status; standard error names what is missing */
    TK_LONGEST_ID_MAP = 32,
};

typedef struct {
    const char *scratch;
    char user_map[TK_LONGEST_ID_MAP];
    char group_map[TK_LONGEST_ID_MAP];
} TkSandbox;

TkSandbox tk_sandbox_plan(const char *scratch);
/* Between fork and exec. It returns only if all is in place. */
void tk_sandbox_enter(const TkSandbox *sandbox);
