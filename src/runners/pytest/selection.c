/* A file of arguments for pytest: the ids of its present list. Tests may depend on pytest's own
 * order, so that is kept unless another was asked for. --deselect is no way to
 * pick tests, as it takes a name for the start of longer ones, so it is only the last resort. */
#include "runners/pytest/pytest.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/strings.h"

static char *key_of(const TkTest *test) {
    return strstr(test->name, "::") && !strpbrk(test->name, "\n\r") ? g_strdup(test->name) : NULL;
}

static void protect_beginnings(const char *key, GHashTable *kept) {
    for (gsize length = strstr(key, "::") - key; length <= strlen(key); length++)
        g_hash_table_add(kept, g_strndup(key, length));
}

/* `list` may be NULL. */
static void write_exclusions(TkSelection *selection, const TkLaunch *launch,
                             const TkPytestList *list, const char *cause, GError **error) {
    g_autoptr(GHashTable) kept = tk_string_table_new();
    for (guint index = 0, number = 0; list && index < list->ids->len; index++) {
        if (!tk_suite_find(selection->suite, list->ids->pdata[index], &number))
            protect_beginnings(list->ids->pdata[index], kept);
    }
    tk_selection_note(selection, "%s; so the file deselects the other tests%s", cause,
                      list ? ""
                           : ", and with them any new test whose name starts with one of theirs");
    g_autoptr(GPtrArray) keys = tk_selection_exclusions(
        selection,
        &(TkExclusionRule){key_of, protect_beginnings, NULL, "test_shop.py::test_name", TK_PYTEST},
        kept, error);
    g_string_truncate(selection->text, 0);
    for (guint index = 0; keys && index < keys->len; index++)
        g_string_append_printf(selection->text, "--deselect=%s\n",
                               (const char *)keys->pdata[index]);
    tk_selection_set_usage(selection, launch->command, "@FILE");
}

/* Importing a file of tests runs code too, and may fail. */
static void add_idle_files(const TkSelection *selection, const TkPytestList *list) {
    g_autoptr(GHashTable) named = tk_string_table_new();
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        if (!tk_suite_find(selection->suite, list->ids->pdata[index], &number) ||
            selection->is_chosen[number])
            g_hash_table_add(named, tk_pytest_file_of(list->ids->pdata[index]));
    }
    for (guint index = 0; index < list->ids->len; index++) {
        g_autofree char *file = tk_pytest_file_of(list->ids->pdata[index]);
        g_autofree char *argument = tk_pytest_argument(list, file);
        if (g_hash_table_add(named, g_strdup(file)))
            g_string_append_printf(selection->text, "%s\n--deselect=%s::\n", argument, file);
    }
}

/* Plugins make tests whose ids pytest does not take back, and it imports any Python file that it is
 * given by name. So it is shown the arguments first. */
static gboolean is_taken(const TkSelection *selection, const TkPytestList *list,
                         const char *folder) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkFolder) scratch = tk_folder_new(&cause);
    g_autofree char *word = scratch ? g_strconcat("@", scratch->path, "/arguments", NULL) : NULL;
    if (!word || !g_file_set_contents(word + 1, selection->text->str, -1, &cause))
        return FALSE;
    g_auto(GStrv) command =
        tk_pytest_command(list->command, (const char *[]){word, NULL}, (const char *[]){NULL});
    g_autoptr(TkPytestList) taken =
        tk_pytest_list(&(TkLaunch){.command = command, (char *)folder}, &cause);
    for (guint index = 0; taken && index < selection->order->len; index++) {
        const char *id = tk_selection_chosen(selection, index)->name;
        if (g_hash_table_contains(list->known, id) && !g_hash_table_contains(taken->known, id))
            return FALSE;
    }
    return taken != NULL;
}

static gboolean write_ids(TkSelection *selection, const TkPytestList *list, const char *folder) {
    g_autoptr(GPtrArray) added = tk_pytest_arguments(list, selection->suite, NULL);
    g_autoptr(GPtrArray) first = tk_pytest_arguments(
        list, selection->suite, selection->wants_order ? NULL : selection->is_chosen);
    for (guint test = 0; test < tk_suite_size(selection->suite); test++)
        selection->is_absent[test] = !g_hash_table_contains(
            list->known, tk_test_plain_name(tk_suite_test(selection->suite, test)));
    for (guint index = 0; index < first->len; index++)
        g_string_append_printf(selection->text, "%s\n", (const char *)first->pdata[index]);
    guint gone = 0;
    for (guint index = 0; index < selection->order->len; index++) {
        const char *id = tk_selection_chosen(selection, index)->name;
        g_autofree char *argument = tk_pytest_argument(list, id);
        if (!g_hash_table_contains(list->known, id))
            gone++;
        else if (selection->wants_order)
            g_string_append_printf(selection->text, "%s\n", argument);
    }
    if (selection->text->len == 0) {
        /* To deselect all tests would be an error. */
        g_string_append(selection->text, "--collect-only\n--verbosity=-2\n");
    } else {
        if (!selection->has_same_code)
            add_idle_files(selection, list);
        if (!is_taken(selection, list, folder))
            return FALSE;
        /* Else it would run only those of them that failed last time. */
        g_string_append(selection->text, list->remembers_runs ? "--cache-clear\n" : "");
    }
    if (added->len > 0)
        tk_selection_note(selection, "tests that are not in the store, and so %s: %u",
                          selection->wants_order ? "come first" : "run too", added->len);
    if (gone > 0)
        tk_selection_note(selection, "chosen tests that pytest no longer lists: %u", gone);
    selection->has_order = TRUE;
    return TRUE;
}

static gboolean knows_one(const TkSuite *suite, const TkPytestList *list) {
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        if (tk_suite_find(suite, list->ids->pdata[index], &number))
            return TRUE;
    }
    return FALSE;
}

static void write_file(TkSelection *selection, const TkLaunch *launch, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkPytestList) list = tk_pytest_list(launch, &cause);
    if (!list)
        write_exclusions(selection, launch, NULL, cause->message, error);
    else if (!knows_one(selection->suite, list))
        tk_fail(error,
                "pytest lists none of the store's tests in %s: it has such as \"%s\", and "
                "the store such as \"%s\"",
                launch->folder, (const char *)list->ids->pdata[0],
                tk_suite_test(selection->suite, 0)->name);
    else if (!write_ids(selection, list, launch->folder))
        write_exclusions(selection, launch, list, "pytest does not take these tests by their ids",
                         error);
    else
        tk_selection_set_usage(
            selection, selection->text->str[0] == '-' ? launch->command : list->command, "@FILE");
}

gboolean tk_pytest_write_selection(TkSelection *selection, GError **error) {
    TkLaunch launch = tk_selection_launch(selection, TK_PYTEST, (char *[]){"pytest", NULL});
    g_auto(GStrv) recorded = launch.command;
    launch.command =
        tk_pytest_widen(&(TkLaunch){.command = recorded, launch.folder}, selection->suite);
    if (tk_pytest_check_version(&launch, error))
        write_file(selection, &launch, error);
    tk_launch_clear(&launch);
    return *error == NULL;
}
