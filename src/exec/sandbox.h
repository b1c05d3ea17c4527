/* Confines a command, and all that it starts: explored paths and mutants may do anything. The
 * program in exec/sandbox/ does the work. */
#pragma once

#include "exec/sandbox/protocol.h"

#include <glib.h>

/* Takes what runs, and what is missing. */
#define TK_SANDBOX_REFUSAL                                                                         \
    "%s really run, and this system does not let testkin confine them with %s: pass --no-sandbox " \
    "only where they can do no harm"

/* All other files are read-only. */
typedef struct {
    const char *kept;               /* a folder whose changes stay; or NULL */
    const char *const *thrown_away; /* folders whose changes do not, outer ones first; or NULL */
    gboolean has_loopback;
    gboolean is_off;
} TkSandbox;

/* The command that runs `command` within it: once, or on order if there is a `shared_variable`. */
GStrv tk_sandbox_command(const TkSandbox *sandbox, const char *shared_variable,
                         const char *const *command, GError **error);

/* Whether this system has all that it takes. Fails with TK_ERROR_NO_SANDBOX, and a message that
 * says that `subject` really run. */
gboolean tk_sandbox_try(const TkSandbox *sandbox, const char *subject, GError **error);
