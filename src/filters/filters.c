#include "filters/filters.h"

#include "formats/escape.h"
#include "record/go.h"
#include "record/pytest.h"
#include "suite/error.h"
#include "suite/strings.h"

#include <math.h>

static gboolean write_names(TkFilter *filter, G_GNUC_UNUSED GError **error) {
    for (guint index = 0; index < filter->order->len; index++) {
        g_autofree char *name = tk_escape_controls(tk_filter_chosen(filter, index)->name);
        g_string_append_printf(filter->text, "%s\n", name);
    }
    filter->usage = g_strdup("xargs -r -d '\\n' -a FILE COMMAND");
    filter->has_order = TRUE;
    tk_filter_note(filter,
                   "tests that were added since the recording are not listed: run those too");
    return TRUE;
}

static const struct {
    const char *name;
    TkFilterWriter *write;
} writers[] = {{"ctest", tk_filter_ctest},   {"gtest", tk_filter_gtest},
               {"maven", tk_filter_maven},   {"gradle", tk_filter_gradle},
               {"pytest", tk_filter_pytest}, {"go", tk_filter_go},
               {"names", write_names}};

TkFilterWriter *tk_filter_find(const char *runner, GError **error) {
    for (gsize index = 0; index < G_N_ELEMENTS(writers); index++) {
        if (g_str_equal(runner, writers[index].name))
            return writers[index].write;
    }
    tk_fail(error, "--for takes one of " TK_FILTER_NAMES ", not \"%s\"", runner);
    return NULL;
}

void tk_filter_note(TkFilter *filter, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(filter->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void tk_filter_add_unchosen(TkFilter *filter, const TkTest *test) {
    filter->unchosen_count++;
    filter->unchosen_seconds += fmax(tk_test_latest_run(test)->seconds, 0);
}

void tk_filter_set_usage(TkFilter *filter, GStrv command, const char *rest) {
    GString *line = g_string_new(NULL);
    for (; *command; command++) {
        gboolean is_plain = g_regex_match_simple("^[\\w./:=,+@%-]+\\z", *command, G_REGEX_RAW, 0);
        g_autofree char *word = is_plain ? g_strdup(*command) : g_shell_quote(*command);
        g_string_append_printf(line, "%s ", word);
    }
    filter->usage = g_string_free(g_string_append(line, rest), FALSE);
}

const TkTest *tk_filter_recorded_by(const TkFilter *filter, const char *runner) {
    for (guint number = 0; number < tk_suite_size(filter->suite); number++) {
        const TkTest *test = tk_suite_test(filter->suite, number);
        if (g_strcmp0(test->launch.runner, runner) == 0 && test->launch.command)
            return test;
    }
    return NULL;
}

TkLaunch tk_filter_launch(const TkFilter *filter, const char *runner, char **command) {
    const TkTest *test = tk_filter_recorded_by(filter, runner);
    const char *folder = filter->folder ? filter->folder : test ? test->launch.folder : NULL;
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

/* A name may happen to look like one of this runner's. */
static gboolean is_of_another_runner(const TkTest *test, const TkExclusionRule *rule) {
    return test->launch.runner && g_strcmp0(test->launch.runner, rule->runner) != 0 &&
           g_strv_contains((const char *[]){TK_RUNNER_GO, TK_RUNNER_PYTEST, NULL},
                           test->launch.runner);
}

GPtrArray *tk_filter_exclusions(TkFilter *filter, const TkExclusionRule *rule, GHashTable *kept,
                                GError **error) {
    g_autoptr(GHashTable) needed = kept ? g_hash_table_ref(kept) : tk_string_table_new();
    g_autoptr(GPtrArray) keys = tk_strings_new();
    guint count = tk_suite_size(filter->suite);
    guint strangers = 0;
    for (guint test = 0; test < count; test++) {
        const TkTest *own = tk_suite_test(filter->suite, test);
        g_ptr_array_add(keys, is_of_another_runner(own, rule) ? NULL : rule->key_of(own));
        strangers += !keys->pdata[test];
        if (keys->pdata[test] && filter->is_chosen[test])
            rule->protect(keys->pdata[test], needed);
    }
    if (strangers == count) {
        tk_fail(error, "no test has a name of this runner's, such as %s; the first is \"%s\"",
                rule->example, tk_suite_test(filter->suite, 0)->name);
        return NULL;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *excluded = tk_strings_new();
    for (guint test = 0; test < count; test++) {
        char *key = keys->pdata[test];
        if (!key || filter->is_chosen[test])
            continue;
        if (g_hash_table_contains(needed, key) ||
            (rule->can_exclude && !rule->can_exclude(key, needed)))
            tk_filter_add_unchosen(filter, tk_suite_test(filter->suite, test));
        else if (g_hash_table_add(seen, key))
            g_ptr_array_add(excluded, g_strdup(key));
    }
    if (strangers > 0)
        tk_filter_note(filter, "tests that are not this runner's, by their names: %u", strangers);
    g_ptr_array_sort(excluded, tk_compare_strings);
    return excluded;
}
