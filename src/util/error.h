/* The one error domain. A message names the place, the cause and the way out. A code tells a caller
 * what kind of failure it was, so that none has to read the message. */
#pragma once

#include <glib.h>

#define TK_ERROR tk_error_quark()
GQuark tk_error_quark(void);

typedef enum {
    TK_ERROR_FAILED,         /* for a cause that no caller acts on */
    TK_ERROR_INTERRUPTED,    /* by Ctrl-C or its kin: see util/interrupt.h */
    TK_ERROR_OUT_OF_TIME,    /* a budget is used up */
    TK_ERROR_NOT_STARTED,    /* a program is missing, or cannot be run */
    TK_ERROR_COMMAND_FAILED, /* a program ran, and did not succeed */
    TK_ERROR_NO_SANDBOX,     /* the system does not let a program be confined */
    TK_ERROR_WRONG_FORMAT,   /* a file is of another kind than was asked for */
    TK_ERROR_DAMAGED,        /* it is of that kind, and broken */
    TK_ERROR_TOO_NEW,        /* a later testkin wrote it */
} TkErrorCode;

/* These set `error` and return FALSE, so that a failing function can end in one statement. */
gboolean tk_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean tk_fail_with(GError **error, TkErrorCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
gboolean tk_fail_interrupted(GError **error);
/* Takes the error that `cause` points to. */
gboolean tk_fail_from(GError **error, GError **cause);

/* `error` may be NULL. */
static inline gboolean tk_error_is(const GError *error, TkErrorCode code) {
    return g_error_matches(error, TK_ERROR, (int)code);
}
