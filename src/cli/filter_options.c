#include "cli/filter_options.h"

#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/stored_commands.h"
#include "exec/selection.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdio.h>

void tk_filter_flags_clear(TkFilterFlags *flags) {
    g_clear_pointer(&flags->runner, g_free);
    g_clear_pointer(&flags->folder, g_free);
}

GOptionEntry tk_for_option(TkFilterFlags *flags) {
    /* As the option's value, so long a list would push every description far to the right. */
    g_autofree char *text = g_strconcat(
        "Write what this runner takes, and tell how to use it: ", tk_selection_runners(), NULL);
    return (GOptionEntry){"for", .arg = G_OPTION_ARG_FILENAME, &flags->runner, tk_intern_text(text),
                          "RUNNER"};
}

GOptionEntry tk_in_option(TkFilterFlags *flags) {
    return (GOptionEntry){"in", .arg = G_OPTION_ARG_FILENAME, &flags->folder,
                          "The folder or program that lists its tests (default: as recorded)",
                          "PATH"};
}

gboolean tk_filter_flags_check(const TkFilterFlags *flags, const TkOptions *options,
                               GError **error) {
    if (!flags->runner)
        return !flags->folder || tk_fail(error, "--in needs --for");
    if (options->format != TK_FORMAT_TEXT)
        return tk_fail(error, "--for and --format exclude each other: give one");
    const TkRunner *runner = tk_selection_runner(flags->runner, error);
    gboolean takes_program = runner && runner->is_framework && runner->selects_from_listing;
    if (runner && flags->folder &&
        !g_file_test(flags->folder, takes_program ? G_FILE_TEST_IS_REGULAR : G_FILE_TEST_IS_DIR))
        return tk_fail(error, "--in %s: no such %s", flags->folder,
                       takes_program ? "program" : "folder");
    return runner != NULL;
}

static gboolean prepare_commands(const TkRunner *runner, TkSuite *suite, GError **error) {
    if (!runner->selects_from_listing)
        return TRUE;
    g_autofree gboolean *is_own = g_new(gboolean, tk_suite_size(suite));
    for (guint test = 0; test < tk_suite_size(suite); test++)
        is_own[test] = g_strcmp0(tk_suite_test(suite, test)->launch.runner, runner->name) == 0;
    tk_stored_commands_tell(suite, is_own);
    for (guint test = 0; !runner->listing && test < tk_suite_size(suite); test++) {
        if (is_own[test] && !tk_command_unmask(tk_suite_test(suite, test)->launch.command, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean mark_absent(const TkSelection *selection, TkSuite *suite) {
    gboolean is_any_chosen = FALSE;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        is_any_chosen |= selection->is_absent[test] && selection->is_chosen[test];
    for (guint test = 0; is_any_chosen && test < tk_suite_size(suite); test++) {
        if (selection->is_absent[test])
            tk_test_mark_gone(suite->tests->pdata[test]);
    }
    return is_any_chosen;
}

TkExit tk_filter_print(const TkFilterFlags *flags, const TkOptions *options,
                       const TkPlanning *planning, const GArray *picks, GError **error) {
    return tk_filter_print_if_present(flags, options, planning, picks, NULL, error);
}

TkExit tk_filter_print_if_present(const TkFilterFlags *flags, const TkOptions *options,
                                  const TkPlanning *planning, const GArray *picks,
                                  gboolean *has_gone, GError **error) {
    g_autofree gboolean *is_absent = g_new0(gboolean, tk_suite_size(planning->suite));
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree gboolean *is_chosen = g_new0(gboolean, tk_suite_size(planning->suite));
    for (guint index = 0; index < picks->len; index++) {
        g_array_append_vals(order, &tk_pick_at(picks, index)->test, 1);
        is_chosen[tk_pick_at(picks, index)->test] = TRUE;
        /* No runner can tell it from the test whose name it shares. */
        const TkTest *test = tk_suite_test(planning->suite, tk_pick_at(picks, index)->test);
        guint namesake = 0;
        if (tk_suite_find(planning->suite, tk_test_plain_name(test), &namesake))
            is_chosen[namesake] = TRUE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) notes = tk_strings_new();
    TkSelection selection = {planning->suite,
                             order,
                             is_chosen,
                             flags->folder,
                             text,
                             .notes = notes,
                             .is_absent = is_absent,
                             .wants_order = flags->wants_order,
                             .has_same_code =
                                 planning->impact && planning->impact->test_code_changes ==
                                                         planning->impact->changes->len};
    const TkRunner *runner = tk_runner_named(flags->runner);
    if ((flags->folder || tk_checkout_follow(options, planning->suite, error)) &&
        prepare_commands(runner, planning->suite, error))
        runner->write_selection(&selection, error);
    g_autofree char *usage = selection.usage;
    if (*error) {
        g_prefix_error(error, "--for %s: ", flags->runner);
        return TK_EXIT_BAD_INPUT;
    }
    if (has_gone && (*has_gone = mark_absent(&selection, planning->suite)))
        return TK_EXIT_DONE;
    fwrite(text->str, 1, text->len, stdout);
    fflush(stdout);
    g_autofree char *share = tk_planning_describe_share(planning, picks);
    tk_notice("chose %s", share);
    g_autofree char *time = tk_describe_seconds(selection.unchosen_seconds);
    if (selection.unchosen_count > 0)
        tk_notice("tests that run although they were not chosen, as the runner cannot pick them "
                  "out from one that was, such as another case of one method: %u, for %s more",
                  selection.unchosen_count, time);
    tk_notice_each(notes);
    if (!selection.has_order && picks->len > 1)
        tk_notice("this does not set the order, which %s cannot take here; \"testkin run\" does",
                  flags->runner);
    tk_notice("with the output in FILE, run: %s", usage);
    return TK_EXIT_DONE;
}
