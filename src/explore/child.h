/* A helper process that takes orders on standard input, and answers on TK_WORKER_DESCRIPTOR with
 * records as in backends/jvm/wire/java_log.h. It can be killed at any time, with all that it has
 * started. */
#pragma once

#include "backends/jvm/classfile/bytes.h"

#include <glib.h>

typedef struct {
    const char *const *command;
    const char *folder;      /* to work in; or NULL */
    const char *errors_path; /* takes its standard error; or NULL */
    const char *scratch;     /* if set, it is sandboxed, and may write only there */
} TkChildSetup;

typedef struct TkChild TkChild;

TkChild *tk_child_start(const TkChildSetup *setup, GError **error);
/* Returns its wait status. */
int tk_child_kill(TkChild *child);

/* A child that has died shows at the next read. */
void tk_child_send(TkChild *child, const TkBuffer *order);

typedef enum {
    TK_CHILD_ANSWERED,
    TK_CHILD_DIED,
    TK_CHILD_SILENT,
    TK_CHILD_INTERRUPTED,
} TkChildEnd;

/* The record lasts until the next read. */
TkChildEnd tk_child_read(TkChild *child, double seconds, guint *kind, TkCursor *record);
