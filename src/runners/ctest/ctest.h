/* A CMake build folder. */
#pragma once

#include "exec/job.h"
#include "exec/selection.h"

#define TK_CTEST "ctest"
#define TK_CTEST_FILE "CTestTestfile.cmake"
#define TK_CTEST_LIST_OPTION "--show-only=json-v1"
#define TK_CTEST_CONFIGURATION "-C|--build-config"

/* See TkRunner and TkListingOption. */
gboolean tk_ctest_recognises(const char *const *command);
GStrv tk_ctest_read_command(const char *const *command, char **path, GError **error);
GStrv tk_ctest_lasting_part(const char *const *command);
GPtrArray *tk_ctest_list(const TkListingRequest *request, GError **error);
gboolean tk_ctest_write_selection(TkSelection *selection, GError **error);
const char *tk_ctest_unregister(TkRemoval *removal, const TkTest *test);

/* What a command prints in a folder, with one more option. `command` may be NULL. */
char *tk_ctest_ask(const char *const *command, const char *folder, const char *option,
                   GError **error);
/* A job with what ctest's options and the folder's settings say of all its tests. */
TkJob *tk_ctest_defaults(const TkListingRequest *request);
