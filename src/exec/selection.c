#include "exec/selection.h"

#include "util/error.h"
#include "util/strings.h"

#include <math.h>

const char *tk_selection_runners(void) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->write_selection)
            g_string_append_printf(names, "%s%s", names->len > 0 ? "|" : "", (*runner)->name);
    }
    return tk_intern_text(names->str);
}

const TkRunner *tk_selection_runner(const char *name, GError **error) {
    const TkRunner *runner = tk_runner_named(name);
    if (runner && runner->write_selection)
        return runner;
    tk_fail(error, "--for takes one of %s, not \"%s\"", tk_selection_runners(), name);
    return NULL;
}

void tk_selection_note(TkSelection *selection, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(selection->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void tk_selection_add_unchosen(TkSelection *selection, const TkTest *test) {
    selection->unchosen_count++;
    selection->unchosen_seconds += fmax(tk_test_latest_run(test)->seconds, 0);
}

void tk_selection_set_usage(TkSelection *selection, GStrv command, const char *rest) {
    g_auto(GStrv) masked = tk_command_masked((const char **)command);
    g_autofree char *line = tk_command_quote((const char **)masked);
    selection->usage = g_strjoin(" ", line, rest, NULL);
}

void tk_selection_prefix_usage(TkSelection *selection, const char *start) {
    g_autofree char *rest = selection->usage;
    selection->usage = g_strjoin(" ", start, rest, NULL);
}

const TkTest *tk_selection_recorded_by(const TkSelection *selection, const char *runner) {
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        if (g_strcmp0(test->launch.runner, runner) == 0 && test->launch.command)
            return test;
    }
    return NULL;
}

TkLaunch tk_selection_launch(const TkSelection *selection, const char *runner, char **command) {
    const TkTest *test = tk_selection_recorded_by(selection, runner);
    const char *folder = selection->folder ? selection->folder : test ? test->launch.folder : NULL;
    /* A tool that lay in another machine's virtual environment may be on the PATH here. */
    TkLaunch launch = {.command = g_strdupv(test ? test->launch.command : command),
                       g_canonicalize_filename(folder ? folder : ".", NULL)};
    g_autofree char *program = g_canonicalize_filename(launch.command[0], launch.folder);
    if (strchr(launch.command[0], '/') && !g_file_test(program, G_FILE_TEST_EXISTS)) {
        g_free(launch.command[0]);
        launch.command[0] = g_path_get_basename(program);
    }
    return launch;
}

/* A name may happen to look like one of this runner's. But a runner with a back end of its own runs
 * tests that no other can. */
static gboolean is_of_another_runner(const TkTest *test, const TkExclusionRule *rule) {
    const TkRunner *own = tk_runner_named(test->launch.runner);
    return own && own->backend && g_strcmp0(own->name, rule->runner) != 0;
}

GPtrArray *tk_selection_exclusions(TkSelection *selection, const TkExclusionRule *rule,
                                   GHashTable *kept, GError **error) {
    g_autoptr(GHashTable) needed = kept ? g_hash_table_ref(kept) : tk_string_table_new();
    g_autoptr(GPtrArray) keys = tk_strings_new();
    guint count = tk_suite_size(selection->suite);
    guint unmatched = 0;
    for (guint test = 0; test < count; test++) {
        const TkTest *own = tk_suite_test(selection->suite, test);
        g_ptr_array_add(keys, is_of_another_runner(own, rule) ? NULL : rule->key_of(own));
        unmatched += !keys->pdata[test];
        if (keys->pdata[test] && selection->is_chosen[test])
            rule->protect(keys->pdata[test], needed);
    }
    if (unmatched == count) {
        tk_fail(error, "no test has a name of this runner's, such as %s; the first is \"%s\"",
                rule->example, tk_suite_test(selection->suite, 0)->name);
        return NULL;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *excluded = tk_strings_new();
    for (guint test = 0; test < count; test++) {
        char *key = keys->pdata[test];
        if (!key || selection->is_chosen[test] || tk_suite_test(selection->suite, test)->is_gone)
            continue;
        if (g_hash_table_contains(needed, key) ||
            (rule->can_exclude && !rule->can_exclude(key, needed)))
            tk_selection_add_unchosen(selection, tk_suite_test(selection->suite, test));
        else if (g_hash_table_add(seen, key))
            g_ptr_array_add(excluded, g_strdup(key));
    }
    if (unmatched > 0)
        tk_selection_note(selection, "tests that are not this runner's, by their names: %u",
                          unmatched);
    g_ptr_array_sort(excluded, tk_compare_strings);
    return excluded;
}
