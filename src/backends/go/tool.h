/* Runs plugins/go/tool, which the project's own toolchain builds when it is first needed. */
#pragma once

#include "backends/go/build.h"

/* Returns its output, which the caller frees. Calls for one build must not overlap. */
char *tk_go_tool_ask(const TkGoBuild *build, const char *const *arguments, GError **error);

/* The value of one of Go's variables for this project. The caller frees it. */
char *tk_go_variable(const TkGoBuild *build, const char *name, GError **error);
/* The paths of the files in a folder of the plugin's. */
GPtrArray *tk_go_plugin_files(const char *folder, GError **error);
