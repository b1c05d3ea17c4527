/* The kinds of `import` that are no whole suite: other tools' coverage, and their reports. */
#pragma once

#include "cli/options.h"
#include "formats/coverage/readers.h"

typedef struct {
    char *name;
    char *suite;
    char *root;
    GStrv include;
    GStrv exclude;
    gboolean is_whole;
} TkImportFlags;

/* The files are the operands after the first. */
gboolean tk_import_coverage(const TkCoverageFormat *format, const TkImportFlags *flags,
                            const TkOptions *options, GError **error);
gboolean tk_import_reports(const TkOptions *options, GError **error);
