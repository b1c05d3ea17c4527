/* --for RUNNER, which writes a choice of tests for a runner in place of a table. */
#pragma once

#include "cli/planning.h"

typedef struct {
    char *runner; /* NULL if a table is wanted */
    char *folder;
    gboolean wants_order; /* see TkSelection */
} TkFilterFlags;

void tk_filter_flags_clear(TkFilterFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkFilterFlags, tk_filter_flags_clear)

GOptionEntry tk_for_option(TkFilterFlags *flags);
GOptionEntry tk_in_option(TkFilterFlags *flags);
/* For a list of entries. */
#define TK_FILTER_OPTIONS(flags) tk_for_option(flags), tk_in_option(flags)

gboolean tk_filter_flags_check(const TkFilterFlags *flags, const TkOptions *options,
                               GError **error);
/* `picks` holds TkPick rows. Nothing is written on failure. */
TkExit tk_filter_print(const TkFilterFlags *flags, const TkOptions *options,
                       const TkPlanning *planning, const GArray *picks, GError **error);
/* But if the runner lacks one of the picks, it only marks the tests that are gone, and sets
 * `has_gone`. */
TkExit tk_filter_print_if_present(const TkFilterFlags *flags, const TkOptions *options,
                                  const TkPlanning *planning, const GArray *picks,
                                  gboolean *has_gone, GError **error);
