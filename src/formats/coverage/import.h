/* Reads a set of coverage files, and works out which test each account belongs to. */
#pragma once

#include "formats/coverage/readers.h"
#include "suite/suite.h"

typedef struct {
    TkSuite *suite; /* its tests have no profiles until they are taken */
    TkCoveredFiles *files;
    TkCoverage *coverage;
    GPtrArray *accounts; /* for each test, a GArray of guint */
    GPtrArray *warnings;
} TkImport;

/* If there is a `name`, all that the files hold is that one test. `scope` must outlive `import`. */
gboolean tk_import_read(TkImport *import, const TkCoverageFormat *format, const char *const *paths,
                        const TkScope *scope, const char *name, GError **error);
/* Gives a test its profile. `data` is the import. */
gboolean tk_import_take(gpointer data, guint test, GError **error);
void tk_import_clear(TkImport *import);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkImport, tk_import_clear)
