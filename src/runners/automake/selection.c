/* A makefile that is read after each of the project's, and takes tests out of its TESTS. */
#include "runners/automake/automake.h"

#include "exec/job_choice.h"
#include "util/strings.h"

#include <stdlib.h>

#define RULES                                                                                      \
    "override AM_MAKEFLAGS += -f Makefile -f $(testkin_file)\n"                                    \
    "ifndef TESTKIN_TOP\n"                                                                         \
    "export TESTKIN_TOP := $(CURDIR)\n"                                                            \
    "endif\n"                                                                                      \
    "testkin_here := $(patsubst $(TESTKIN_TOP)/%,%,$(CURDIR)/)\n"                                  \
    "testkin_own := $(patsubst $(testkin_here)%,%,$(filter "                                       \
    "$(testkin_here)%,$(testkin_left_out)))\n"                                                     \
    "ifdef TESTS\n"                                                                                \
    "override TESTS := $(filter-out $(testkin_own) $(addprefix "                                   \
    "$(srcdir)/,$(testkin_own)),$(TESTS))\n"                                                       \
    "endif\n"

/* Any other would be syntax to make, and its test then runs. */
static gboolean is_plain_word(const char *name) {
    return !strpbrk(name, " \t\r\n#$%\\");
}

/* What the names of a folder's tests start with. */
static char *prefix_of(const char *folder) {
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *top = real ? tk_automake_top(real) : NULL;
    const char *below = top ? real + strlen(top) : "";
    return g_strconcat(below + (*below == '/'), *below ? "/" : "", NULL);
}

static void set_usage(TkSelection *selection, const GPtrArray *choices) {
    const TkJobChoice *first = choices->pdata[0];
    g_auto(GStrv) recorded = tk_words_without(
        first->command ? (const char **)first->command : (const char *[]){"make", "check", NULL},
        (TkOptionWords){NULL, choices->len > 1 ? "TESTS" : NULL});
    g_auto(GStrv) command =
        tk_command_insert(recorded, (const char *[]){"-C", first->folder, NULL});
    tk_selection_set_usage(selection, command, "-f Makefile -f \"$(realpath FILE)\"");
}

gboolean tk_automake_write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) choices = tk_job_choices(selection, tk_runner_named(TK_AUTOMAKE), error);
    if (!choices)
        return FALSE;
    g_autofree char *prefix = prefix_of(((const TkJobChoice *)choices->pdata[0])->folder);
    g_string_append(selection->text, "# The tests that testkin leaves out of \"make check\".\n"
                                     "testkin_file := $(abspath $(lastword $(MAKEFILE_LIST)))\n"
                                     "testkin_left_out :=");
    for (guint index = 0; index < choices->len; index++) {
        const TkJobChoice *choice = choices->pdata[index];
        for (guint job = 0; job < choice->jobs->len; job++) {
            const char *name = ((const TkJob *)choice->jobs->pdata[job])->name;
            if (!choice->must_run[job] && is_plain_word(name) && g_str_has_prefix(name, prefix))
                g_string_append_printf(selection->text, " \\\n  %s", name + strlen(prefix));
        }
    }
    g_string_append(selection->text, "\n" RULES);
    set_usage(selection, choices);
    return TRUE;
}
