#include "exec/suite_name.h"

#include "runners/runner.h"

/* A runner's program may stand anywhere in a command, as after `uv run`. */
static const TkRunner *runner_at(const char *const *words) {
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->idle_words.flags && tk_command_is(words, (*runner)->program))
            return *runner;
    }
    return NULL;
}

char *tk_suite_name_of(const char *const *command) {
    GString *name = g_string_new(TK_PLAIN_COMMAND);
    const TkRunner *runner = NULL;
    while (*command) {
        guint idle = runner ? tk_option_length(runner->idle_words, command) : 0;
        runner = runner ? runner : runner_at(command);
        if (idle == 0)
            g_string_append_printf(name, " %s", *command);
        command += MAX(idle, 1);
    }
    return g_string_free(name, FALSE);
}
