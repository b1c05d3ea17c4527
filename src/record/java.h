/* Loads the agent into every JVM that one run of a job starts, and gathers their tests. */
#pragma once

#include "record/split.h"

typedef enum {
    TK_BUILD_TOOL_NONE,
    TK_BUILD_TOOL_MAVEN,
    TK_BUILD_TOOL_GRADLE,
} TkBuildTool;

/* The one that is the command itself. */
TkBuildTool tk_java_build_tool(const TkLaunch *launch);

typedef struct TkJava TkJava;

/* `agent` is the path of the library. */
TkJava *tk_java_new(const char *agent, gboolean has_calls, const TkScope *scope,
                    const TkLaunch *launch, GError **error);
void tk_java_free(TkJava *java);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJava, tk_java_free)

/* What to run in place of the job's own. */
const TkLaunch *tk_java_launch(const TkJava *java);

/* Puts the JVMs' tests in place of a job that is one test. If they ran none, what they did goes to
 * that one test, unless it has a profile of native code. */
void tk_java_split(const TkJava *java, const TkFinishedRun *run, TkSplit *split);
