#include "backends/go/tool.h"

#include "exec/listing.h"
#include "util/support.h"

char *tk_go_variable(const TkGoBuild *build, const char *name, GError **error) {
    char *command[] = {build->launch.command[0], "env", (char *)name, NULL};
    char *value =
        tk_listing_ask(&(TkLaunch){.command = command, .folder = build->launch.folder}, error);
    return value ? g_strchomp(value) : NULL;
}

GPtrArray *tk_go_plugin_files(const char *folder, GError **error) {
    g_autofree char *name = g_build_filename("go", folder, NULL);
    g_autofree char *path = tk_support_file(name, error);
    return path ? tk_folder_list(path, "") : NULL;
}

/* Outside any module it is compiled as the toolchain's own version of Go, whose types it must read.
 * A flag that does nothing stands for the project's GOFLAGS, since an empty one would not count. */
static gboolean build_tool(const TkGoBuild *build, const char *path, GError **error) {
    g_autofree char *root = tk_go_variable(build, "GOROOT", error);
    g_autoptr(GPtrArray) files = root ? tk_go_plugin_files("tool", error) : NULL;
    if (!files)
        return FALSE;
    g_autofree char *go = g_build_filename(root, "bin", "go", NULL);
    char *environment[] = {"GO111MODULE=on", "GOFLAGS=-buildvcs=false", "GOTOOLCHAIN=local",
                           "GOWORK=off", NULL};
    g_auto(TkLaunch) launch = {
        .command = g_strdupv((char *[]){go, "build", "-ldflags=-s", "-o", (char *)path, NULL}),
        .folder = g_strdup("/"),
        .environment = g_strdupv(environment)};
    g_ptr_array_add(files, NULL);
    tk_launch_add_words(&launch, (const char **)files->pdata);
    g_autofree char *output = tk_listing_ask_or_say(
        &launch, "testkin's plugin cannot be built, which takes Go 1.20 or later", error);
    return output != NULL;
}

char *tk_go_tool_ask(const TkGoBuild *build, const char *const *arguments, GError **error) {
    g_autofree char *path = g_build_filename(build->folder->path, "tool", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !build_tool(build, path, error))
        return NULL;
    g_auto(GStrv) command = tk_command_insert((char *[]){path, NULL}, arguments);
    return tk_listing_ask_or_say(&(TkLaunch){.command = command}, "testkin's plugin for Go failed",
                                 error);
}
