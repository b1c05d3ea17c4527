#include "exec/sandbox.h"

#include "util/error.h"
#include "util/process.h"
#include "util/support.h"

GStrv tk_sandbox_command(const TkSandbox *sandbox, const char *shared_variable,
                         const char *const *command, GError **error) {
    g_autofree char *program = tk_support_file("sandbox", error);
    if (!program)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    if (sandbox->kept)
        g_strv_builder_add_many(words, TK_SANDBOX_KEEP, sandbox->kept, NULL);
    for (const char *const *folder = sandbox->thrown_away; folder && *folder; folder++)
        g_strv_builder_add_many(words, TK_SANDBOX_THROW_AWAY, *folder, NULL);
    if (sandbox->has_loopback)
        g_strv_builder_add(words, TK_SANDBOX_LOOPBACK);
    if (sandbox->is_off)
        g_strv_builder_add(words, TK_SANDBOX_OFF);
    if (shared_variable)
        g_strv_builder_add_many(words, TK_SANDBOX_SERVE, shared_variable, NULL);
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

gboolean tk_sandbox_try(const TkSandbox *sandbox, const char *subject, GError **error) {
    g_auto(GStrv) command =
        tk_sandbox_command(sandbox, NULL, (const char *[]){"/bin/true", NULL}, error);
    TkProcessRequest request = {.launch = &(TkLaunch){.command = command}};
    g_auto(TkProcessResult) result = {0};
    if (!command || !tk_process_run(&request, &result, error))
        return FALSE;
    if (result.end == TK_PROCESS_INTERRUPTED)
        return tk_fail_interrupted(error);
    return result.status == 0 || tk_fail_with(error, TK_ERROR_NO_SANDBOX, TK_SANDBOX_REFUSAL,
                                              subject, result.output->str);
}
