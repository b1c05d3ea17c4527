/* What `doctor` tries: a feature that depends on the machine, for real, in a temporary folder. */
#pragma once

#include <glib.h>

/* A list of them ends in a row without a name. */
typedef struct TkCheck {
    const char *name;
    const char *program; /* that must be on the PATH */
    const char *package; /* of that */
    /* A shell command that must succeed. $0 is testkin, $1 the program, and $2 the part. */
    const char *script;
    const char *part;         /* one of testkin's own that a build may lack; or NULL */
    const char *part_package; /* that the build needs for it */
    const char *remedy;       /* if the script fails; or NULL */
} TkCheck;

#define TK_CHECK_VERSION "\"$1\" --version"

/* Returns the path of the program if all works, which the caller frees. Fails with
 * TK_ERROR_NOT_STARTED if something must be installed first. */
char *tk_check_run(const TkCheck *check, GError **error);
