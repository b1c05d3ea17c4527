#include "runners/go/go.h"

#include "backends/go/backend.h"
#include "exec/check.h"

static gboolean recognises(const char *const *command) {
    if (!tk_command_is(command, "go[\\d.]*") || !command[1])
        return FALSE;
    guint place = g_str_equal(command[1], "-C") && command[2] ? 3
                  : g_str_has_prefix(command[1], "-C=")       ? 2
                                                              : 1;
    return g_strcmp0(command[place], "test") == 0;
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
    .filter_variable = "GOFLAGS",
    .filter_options = "-(run|skip|short|tags)",
    .write_selection = tk_go_write_selection,
    .selects_from_listing = TRUE,
    .checks = (const TkCheck[]){{"record Go", "go", "golang-go", "\"$1\" version"}, {NULL}},
};
