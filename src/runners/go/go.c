#include "runners/go/go.h"

#include "backends/go/backend.h"
#include "exec/check.h"

static gboolean recognises(const char *const *command) {
    return tk_command_is(command, "go[\\d.]*") && g_strcmp0(command[1], "test") == 0;
}

const TkRunner tk_go_runner = {
    .name = TK_GO,
    .backend = &tk_go_backend,
    .program = "go",
    .recognises = recognises,
    .idle_words = {"-v", "-count|-timeout|-p|-parallel"},
    .list_command = tk_go_list,
    .run = tk_go_run,
    .reports_parents = TRUE,
    .write_selection = tk_go_write_selection,
    .checks = (const TkCheck[]){{"record Go", "go", "golang-go", "\"$1\" version"}, {NULL}},
};
