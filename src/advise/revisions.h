/* The texts that the recorded files have after a change. */
#pragma once

#include "suite/file_diff.h"
#include "suite/suite.h"

typedef struct {
    const char *file;
    const TkSource *source; /* NULL for a new file of tests */
    char *text;             /* NULL if it is not known */
    const char *cause;      /* of that */
    gboolean is_drift;      /* the file has this text, although no diff says so */
    gboolean hides_changes; /* the diff starts from another text, which is not at hand */
} TkRevision;

/* Of TkRevision, which refer to the suite and to the diffs. A file may have two. */
GArray *tk_revisions_find(const TkSuite *suite, const GPtrArray *diffs);
