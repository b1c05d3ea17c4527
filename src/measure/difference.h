/* What one test has that another lacks, told by function and source line. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const char *kind;           /* a kind of feature, or "count" */
    const TkFunction *function; /* NULL for an imported site */
    TkPlace place;              /* the line is 0 if unknown, and the file may be NULL */
    char *detail;               /* without a place: the site's name, ": ", and the rest */
    TkKind origin;              /* the kind of feature that it comes from */
    gsize name_length;          /* within `detail`; 0 if it has a place */
} TkDifference;

/* TkDifference rows in order of file and line; they point into the suite's sites. */
GArray *tk_difference(const TkSites *sites, const TkProfile *profile, const TkProfile *other);
/* One row for each source line, or for each function that has no lines. */
GArray *tk_difference_by_line(const GArray *differences);
