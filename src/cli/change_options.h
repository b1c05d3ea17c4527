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

/* A list of TkFileDiff, without the ignored files. */
GPtrArray *tk_change_read(const TkChangeFlags *flags, const TkOptions *options, GError **error);

/* Tells which changes no profile can see, and which lines no test runs. */
void tk_change_tell(const TkImpact *impact, const TkSuite *suite);
/* What one change reaches, and why. The caller frees it. */
char *tk_change_describe(const TkChange *change);
