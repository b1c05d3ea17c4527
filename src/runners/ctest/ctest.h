/* A CMake build folder. */
#pragma once

#include "exec/selection.h"

#define TK_CTEST "ctest"

/* See TkRunner and TkListingOption. */
GPtrArray *tk_ctest_list(const char *folder, GError **error);
GPtrArray *tk_ctest_list_command(const TkLaunch *launch, GError **error);
const char *tk_ctest_folder(const char *const *command);
gboolean tk_ctest_write_selection(TkSelection *selection, GError **error);
