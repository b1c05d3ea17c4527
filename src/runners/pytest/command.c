#include "runners/pytest/command.h"

#include "backends/python/plugin.h"
#include "exec/listing.h"
#include "formats/input_files.h"
#include "runners/python_tools.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/paths.h"
#include "util/strings.h"

/* The number of words up to its options; 0 if it is no pytest. */
static guint program_length(const char *const *command) {
    return tk_python_program_length(command, TK_PYTEST_PROGRAM);
}

gboolean tk_is_pytest(const char *const *command) {
    return program_length(command) > 0;
}

GStrv tk_pytest_command(GStrv command, const char *const *first, const char *const *last) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    guint length = program_length((const char **)command);
    guint index = 0;
    for (; command[index] && (index < length || !g_str_equal(command[index], "--")); index++) {
        g_strv_builder_add(words, command[index]);
        if (index + 1 == length)
            g_strv_builder_addv(words, (const char **)first);
    }
    g_strv_builder_addv(words, (const char **)last);
    g_strv_builder_addv(words, (const char **)command + index);
    return g_strv_builder_end(words);
}

static gboolean holds_python(const char *path) {
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_str_has_suffix(path, ".py");
    g_autoptr(GArray) files =
        tk_input_files((const char *[]){path, NULL}, (const char *[]){".py", NULL}, &cause);
    return files && files->len > 0;
}

/* The path of the file or folder that a word chooses tests from; NULL if it does not. */
static char *chosen_path(const TkLaunch *launch, guint index) {
    static const char *const take_values[] = {"-c",
                                              "-k",
                                              "-m",
                                              "-o",
                                              "-p",
                                              "-n",
                                              "--rootdir",
                                              "--ignore",
                                              "--deselect",
                                              "--cov",
                                              "--cov-config",
                                              "--junitxml",
                                              "--junit-xml",
                                              "--basetemp",
                                              "--log-file",
                                              "--confcutdir",
                                              "--config-file",
                                              "--ignore-glob",
                                              "--cov-report",
                                              NULL};
    const char *word = launch->command[index];
    if (index < program_length((const char **)launch->command) || *word == '-' ||
        g_strv_contains(take_values, launch->command[index - 1]))
        return NULL;
    const char *end = strstr(word, "::");
    g_autofree char *name = end ? g_strndup(word, end - word) : g_strdup(word + (*word == '@'));
    g_autofree char *path = g_canonicalize_filename(name, launch->folder);
    /* It may be the value of a plugin's option, as in --html report.html. */
    const char *previous = launch->command[index - 1];
    gboolean may_be_value = g_str_has_prefix(previous, "--") && previous[2] &&
                            !strchr(previous, '=') && !end && *word != '@';
    return g_file_test(path, G_FILE_TEST_EXISTS) && (!may_be_value || holds_python(path))
               ? g_steal_pointer(&path)
               : NULL;
}

/* Returns its options, and adds the rest to `paths`: "" if it names none. */
static GStrv part_command(const TkLaunch *launch, GPtrArray *paths) {
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    gboolean has_path = FALSE;
    for (guint index = program_length((const char **)launch->command); launch->command[index];
         index++) {
        char *word = launch->command[index];
        g_autofree char *path = *word == '@' ? NULL : chosen_path(launch, index);
        has_path |= path != NULL;
        if (!path && *word != '@')
            g_strv_builder_add(options, word);
        else if (path && !g_ptr_array_find_with_equal_func(paths, word, g_str_equal, NULL))
            g_ptr_array_add(paths, word);
    }
    if (!has_path && !g_ptr_array_find_with_equal_func(paths, "", g_str_equal, NULL))
        g_ptr_array_add(paths, "");
    return g_strv_builder_end(options);
}

GStrv tk_pytest_widen(const TkLaunch *launch, const TkSuite *suite) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_auto(GStrv) options = part_command(launch, paths);
    gboolean do_all_agree = TRUE;
    GStrv last = launch->command;
    for (guint number = 0; suite && number < tk_suite_size(suite); number++) {
        const TkLaunch *other = &tk_suite_test(suite, number)->launch;
        if (g_strcmp0(other->runner, TK_PYTEST) != 0 || !other->command ||
            g_strv_equal((const char **)last, (const char **)other->command))
            continue;
        last = other->command;
        g_auto(GStrv) own = part_command(&(TkLaunch){.command = last, launch->folder}, paths);
        do_all_agree &= g_strv_equal((const char **)options, (const char **)own);
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (guint index = 0; index < program_length((const char **)launch->command); index++)
        g_strv_builder_add(words, launch->command[index]);
    for (guint index = 0; index < paths->len; index++) {
        const char *path = paths->pdata[index];
        if (*path || paths->len > 1)
            g_strv_builder_add(words, *path ? path : ".");
    }
    if (do_all_agree)
        g_strv_builder_addv(words, (const char **)options);
    return g_strv_builder_end(words);
}

char *tk_pytest_file_of(const char *id) {
    return g_strndup(id, strstr(id, "::") - id);
}

/* Ids start from pytest's root: the nearest folder at or above `path` in which they are files. */
static char *find_root(const GPtrArray *ids, const char *path) {
    g_autofree char *first = tk_pytest_file_of(ids->pdata[0]);
    g_autofree char *last = tk_pytest_file_of(ids->pdata[ids->len - 1]);
    for (char *folder = g_strdup(path);;) {
        g_autofree char *own = folder;
        g_autofree char *first_path = g_build_filename(own, first, NULL);
        g_autofree char *last_path = g_build_filename(own, last, NULL);
        if (g_file_test(first_path, G_FILE_TEST_EXISTS) &&
            g_file_test(last_path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&own);
        if (g_str_equal(own, "/"))
            return NULL;
        folder = g_path_get_dirname(own);
    }
}

static void place(TkPytestList *list, const TkLaunch *launch) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *root = NULL;
    for (guint index = 0; launch->command[index]; index++) {
        g_autofree char *path = chosen_path(launch, index);
        if (path && !root)
            root = find_root(list->ids, path);
        if (!path && !g_str_equal(launch->command[index], "--"))
            g_strv_builder_add(words, launch->command[index]);
    }
    list->command = g_strv_builder_end(words);
    root = root ? root : find_root(list->ids, launch->folder);
    if (!root || g_str_equal(root, launch->folder))
        list->prefix = g_strdup("");
    else
        list->prefix = g_strconcat(
            root + (tk_path_is_within(root, launch->folder) ? strlen(launch->folder) + 1 : 0), "/",
            NULL);
}

/* The project's reports and coverage data stay as they are. The plugin has pytest list all its
 * tests, whatever it remembers of earlier runs. */
static char *ask(const TkLaunch *launch, GError **error) {
    static const char *const options[] = {"--collect-only", "--verbosity=-1", "--color=no",
                                          "--junitxml=", NULL};
    g_auto(TkLaunch) own = {.command =
                                tk_pytest_command(launch->command, (const char *[]){NULL}, options),
                            .folder = g_strdup(launch->folder)};
    g_autoptr(TkFolder) folder =
        tk_plugin_prepare(&tk_python_plugin, TK_PLUGIN_LIST, NULL, &own, error);
    if (!folder)
        return NULL;
    g_autofree char *data = g_build_filename(folder->path, "data", NULL);
    tk_launch_set_variable(&own, "COVERAGE_FILE", data);
    tk_launch_set_variable(&own, "PYTHONIOENCODING", "utf-8");
    return tk_listing_ask(&own, error);
}

TkPytestList *tk_pytest_list(const TkLaunch *launch, GError **error) {
    g_autofree char *answer = ask(launch, error);
    g_autoptr(TkPytestList) list = g_new(TkPytestList, 1);
    *list = (TkPytestList){
        tk_strings_new(), g_hash_table_new(g_str_hash, g_str_equal),
        .remembers_runs = answer && strstr(answer, "testkin: pytest remembers earlier runs\n")};
    for (char *rest = answer, *line = NULL; (line = strsep(&rest, "\n"));) {
        if (!*line && list->ids->len > 0)
            break;
        if (*line == ' ' || !strstr(line, "::") || g_hash_table_contains(list->known, line))
            continue;
        g_ptr_array_add(list->ids, g_strdup(line));
        g_hash_table_add(list->known, list->ids->pdata[list->ids->len - 1]);
    }
    if (answer && list->ids->len == 0)
        tk_fail(error, "\"pytest --collect-only -q\" lists no tests in %s", launch->folder);
    if (*error)
        return NULL;
    place(list, launch);
    return g_steal_pointer(&list);
}

void tk_pytest_list_free(TkPytestList *list) {
    g_hash_table_unref(list->known);
    g_ptr_array_unref(list->ids);
    g_free(list->prefix);
    g_strfreev(list->command);
    g_free(list);
}

char *tk_pytest_argument(const TkPytestList *list, const char *id) {
    const char *start = *list->prefix ? list->prefix : id;
    return g_strconcat(*start == '-' || *start == '@' ? "./" : "", list->prefix, id, NULL);
}

static char *function_of(const char *id) {
    return g_strndup(id, strcspn(id, "["));
}

/* A function that has both lost and gained cases may make up their ids on each run, and a stale id
 * is an error. So it is named whole. */
GPtrArray *tk_pytest_arguments(const TkPytestList *list, const TkSuite *suite,
                               const gboolean *is_chosen) {
    g_autoptr(GHashTable) settled = tk_string_table_new();
    g_autoptr(GHashTable) shrunk = tk_string_table_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_suite_test(suite, number)->name;
        g_hash_table_add(g_hash_table_contains(list->known, name) ? settled : shrunk,
                         function_of(name));
    }
    GPtrArray *arguments = tk_strings_new();
    g_autoptr(GHashTable) named = tk_string_table_new();
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        const char *id = list->ids->pdata[index];
        g_autofree char *function = function_of(id);
        gboolean is_known = tk_suite_find(suite, id, &number);
        if ((is_known && !(is_chosen && is_chosen[number])) ||
            g_hash_table_contains(named, function))
            continue;
        if (!is_known &&
            (g_hash_table_contains(shrunk, function) || !g_hash_table_contains(settled, function)))
            id = function;
        if (g_hash_table_add(named, g_strdup(id)))
            g_ptr_array_add(arguments, tk_pytest_argument(list, id));
    }
    return arguments;
}

gboolean tk_pytest_check_version(const TkLaunch *launch, GError **error) {
    g_auto(GStrv) command = g_strdupv(launch->command);
    for (guint index = g_strv_length(command);
         index > program_length((const char **)launch->command); index--)
        g_clear_pointer(&command[index - 1], g_free);
    g_auto(TkLaunch) own = {.command = g_steal_pointer(&command),
                            .folder = g_strdup(launch->folder)};
    tk_launch_add_words(&own, (const char *[]){"--version", NULL});
    g_auto(TkProcessResult) result = {0};
    if (!tk_process_ask(&own, &result, NULL))
        return TRUE;
    g_string_append(result.output, result.errors->str);
    const char *version = strstr(result.output->str, "pytest ");
    if (!version || !g_ascii_isdigit(version[7]) || strverscmp(version, "pytest 8.2") >= 0)
        return TRUE;
    return tk_fail(
        error,
        "%.*s takes no file of arguments, as 8.2 and later do: upgrade it, or use \"testkin run\"",
        (int)strcspn(version, "\n"), version);
}
