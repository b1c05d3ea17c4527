#include "exec/check.h"

#include "util/error.h"
#include "util/folder.h"
#include "util/process.h"
#include "util/support.h"

#include <string.h>

enum {
    MOST_SECONDS = 120
};

static gboolean run_script(const char *script, const char *program, const char *part,
                           GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    g_autoptr(TkFolder) folder = self ? tk_folder_new(error) : NULL;
    if (!folder)
        return FALSE;
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", folder->path, NULL);
    const char *command[] = {"/bin/sh", "-c", script, self, program, part, NULL};
    const char *environment[] = {"TESTKIN_DB", "TESTKIN_SETTINGS=/dev/null", cache, NULL};
    TkLaunch launch = {
        .command = (GStrv)command, .folder = folder->path, .environment = (GStrv)environment};
    g_auto(TkProcessResult) result = {0};
    if (!tk_process_run(&(TkProcessRequest){&launch, MOST_SECONDS}, &result, error))
        return FALSE;
    if (result.end == TK_PROCESS_TIMED_OUT)
        return tk_fail(error, "it did not end within %d s", MOST_SECONDS);
    if (tk_process_has_succeeded(&result))
        return TRUE;
    const char *output = g_strstrip(result.output->str);
    const char *last_line = strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output;
    return tk_fail(error, "%s", *output ? last_line : "it failed, and printed nothing");
}

char *tk_check_run(const TkCheck *check, GError **error) {
    g_autofree char *program = g_find_program_in_path(check->program);
    g_autofree char *part = check->part ? tk_support_file(check->part, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    if (check->part && !part)
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "install %s, and build testkin again",
                     check->part_package);
    else if (!program)
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "install %s", check->package);
    else if (run_script(check->script, program, part, &cause))
        return g_steal_pointer(&program);
    else
        tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "%s%s%s", cause->message,
                     check->remedy ? ": " : "", check->remedy ? check->remedy : "");
    return NULL;
}
