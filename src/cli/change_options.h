/* --diff, --since and --ignore: the change that tests are chosen for. */
#pragma once

#include "advise/impact.h"
#include "cli/options.h"

typedef struct {
    char *diff_path;
    char *revision;
    GStrv ignore;
} TkChangeFlags;

void tk_change_flags_clear(TkChangeFlags *flags);

GOptionEntry tk_diff_option(TkChangeFlags *flags);
GOptionEntry tk_since_option(TkChangeFlags *flags);
GOptionEntry tk_ignore_option(TkChangeFlags *flags);

static inline gboolean tk_change_is_given(const TkChangeFlags *flags) {
    return flags->diff_path || flags->revision;
}

/* A list of TkFileDiff. */
GPtrArray *tk_change_read(const TkChangeFlags *flags, GError **error);
/* Adds all else that has changed since a suite was recorded or, if that is NULL, only the new
 * source files. It then takes out the ignored files. */
gboolean tk_change_complete(GPtrArray *diffs, const TkChangeFlags *flags, const TkOptions *options,
                            const TkSuite *suite, GError **error);

/* Tells which changes no profile can see, and which lines no test runs. */
void tk_change_tell(const TkImpact *impact, const TkSuite *suite);
/* What one change reaches, and why. The caller frees it. */
char *tk_change_describe(const TkChange *change);
