/* What the commands that run Prolog have in common. */
#pragma once

#include "cli/options.h"
#include "prolog/session.h"

/* As they were typed; NULL if they were not. */
typedef struct {
    GStrv rules;
    char *timeout;
} TkPrologFlags;

void tk_prolog_flags_clear(TkPrologFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPrologFlags, tk_prolog_flags_clear)

GOptionEntry tk_rules_option(TkPrologFlags *flags);
GOptionEntry tk_prolog_timeout_option(TkPrologFlags *flags);

typedef struct {
    const char *task; /* see TkPrologRequest */
    TkTableFormat format;
    /* Or NULL, for the names that Prolog gives. With these, every number is a score. */
    const char *columns;
} TkPrologTask;

/* Prints the answers as a table, and counts them. */
gboolean tk_prolog_print(const TkPrologFlags *flags, const TkSuite *suite, const TkPrologTask *task,
                         guint64 *row_count, GError **error);
