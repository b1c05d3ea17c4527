#include "explore/tools.h"

#include "util/error.h"
#include "util/support.h"

gboolean tk_explore_tools_find(TkExploreTools *tools, GError **error) {
    const char *home = g_getenv("JAVA_HOME");
    g_autofree char *java =
        home && *home ? g_build_filename(home, "bin", "java", NULL) : g_strdup("java");
    tools->java = g_find_program_in_path(java);
    tools->agent = tk_support_file("libtestkin-agent.so", NULL);
    tools->solver = tk_support_file("solver", NULL);
    if (!tools->java)
        return tk_fail(error,
                       "this needs a JDK, and there is no %s: install the package "
                       "default-jdk-headless, or set JAVA_HOME",
                       java);
    if (!tools->agent)
        return tk_fail(error, "testkin was built without a JDK: install the package "
                              "default-jdk-headless, and build it again");
    return tools->solver ||
           tk_fail(
               error,
               "testkin was built without Z3: install the package libz3-dev, and build it again");
}

void tk_explore_tools_clear(TkExploreTools *tools) {
    g_clear_pointer(&tools->java, g_free);
    g_clear_pointer(&tools->agent, g_free);
    g_clear_pointer(&tools->solver, g_free);
}
