/* No runner, but a list of names for a script of the user's: `--for names`. */
#include "exec/selection.h"
#include "formats/escape.h"

static gboolean write_selection(TkSelection *selection, G_GNUC_UNUSED GError **error) {
    for (guint index = 0; index < selection->order->len; index++) {
        g_autofree char *name =
            tk_escape_controls(tk_test_plain_name(tk_selection_chosen(selection, index)));
        g_string_append_printf(selection->text, "%s\n", name);
    }
    selection->usage = g_strdup("xargs -r -d '\\n' -a FILE COMMAND");
    selection->has_order = TRUE;
    tk_selection_note(selection,
                      "tests that were added since the recording are not listed: run those too");
    return TRUE;
}

const TkRunner tk_names_runner = {.name = "names", .write_selection = write_selection};
