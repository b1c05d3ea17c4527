/* A file of arguments for pytest: the ids of its present list, in order. --deselect is no way to
 * pick tests, as it takes a name for the start of longer ones, so it is only the last resort. */
#include "filters/filters.h"
#include "record/pytest.h"
#include "suite/error.h"
#include "suite/strings.h"

static char *key_of(const TkTest *test) {
    return strstr(test->name, "::") && !strpbrk(test->name, "\n\r") ? g_strdup(test->name) : NULL;
}

static void protect_beginnings(const char *key, GHashTable *kept) {
    for (gsize length = strstr(key, "::") - key; length <= strlen(key); length++)
        g_hash_table_add(kept, g_strndup(key, length));
}

/* `list` may be NULL. */
static void write_exclusions(TkFilter *filter, const TkLaunch *launch, const TkPytestList *list,
                             const char *cause, GError **error) {
    g_autoptr(GHashTable) kept = tk_string_table_new();
    for (guint index = 0, number = 0; list && index < list->ids->len; index++) {
        if (!tk_suite_find(filter->suite, list->ids->pdata[index], &number))
            protect_beginnings(list->ids->pdata[index], kept);
    }
    tk_filter_note(filter, "%s; so the file deselects the other tests%s", cause,
                   list ? "" : ", and with them any new test whose name starts with one of theirs");
    g_autoptr(GPtrArray) keys =
        tk_filter_exclusions(filter,
                             &(TkExclusionRule){key_of, protect_beginnings, NULL,
                                                "test_shop.py::test_name", TK_RUNNER_PYTEST},
                             kept, error);
    g_string_truncate(filter->text, 0);
    for (guint index = 0; keys && index < keys->len; index++)
        g_string_append_printf(filter->text, "--deselect=%s\n", (const char *)keys->pdata[index]);
    tk_filter_set_usage(filter, launch->command, "@FILE");
}

/* Importing a file of tests runs code too, and may fail. */
static void add_idle_files(const TkFilter *filter, const TkPytestList *list) {
    g_autoptr(GHashTable) named = tk_string_table_new();
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        if (!tk_suite_find(filter->suite, list->ids->pdata[index], &number) ||
            filter->is_chosen[number])
            g_hash_table_add(named, tk_pytest_file_of(list->ids->pdata[index]));
    }
    for (guint index = 0; index < list->ids->len; index++) {
        g_autofree char *file = tk_pytest_file_of(list->ids->pdata[index]);
        g_autofree char *argument = tk_pytest_argument(list, file);
        if (g_hash_table_add(named, g_strdup(file)))
            g_string_append_printf(filter->text, "%s\n--deselect=%s::\n", argument, file);
    }
}

/* Plugins make tests whose ids pytest does not take back, and it imports any Python file that it is
 * given by name. So it is shown the arguments first. */
static gboolean is_taken(const TkFilter *filter, const TkPytestList *list, const char *folder) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkSharedFolder) scratch = tk_shared_folder_make(&cause);
    g_autofree char *word = scratch ? g_strconcat("@", scratch->path, "/arguments", NULL) : NULL;
    if (!word || !g_file_set_contents(word + 1, filter->text->str, -1, &cause))
        return FALSE;
    g_auto(GStrv) command =
        tk_pytest_command(list->command, (const char *[]){word, NULL}, (const char *[]){NULL});
    g_autoptr(TkPytestList) taken =
        tk_pytest_list(&(TkLaunch){.command = command, (char *)folder}, &cause);
    for (guint index = 0; taken && index < filter->order->len; index++) {
        const char *id = tk_filter_chosen(filter, index)->name;
        if (g_hash_table_contains(list->known, id) && !g_hash_table_contains(taken->known, id))
            return FALSE;
    }
    return taken != NULL;
}

static gboolean write_ids(TkFilter *filter, const TkPytestList *list, const char *folder) {
    g_autoptr(GPtrArray) added = tk_pytest_new_tests(list, filter->suite);
    for (guint index = 0; index < added->len; index++)
        g_string_append_printf(filter->text, "%s\n", (const char *)added->pdata[index]);
    guint gone = 0;
    for (guint index = 0; index < filter->order->len; index++) {
        const char *id = tk_filter_chosen(filter, index)->name;
        g_autofree char *argument = tk_pytest_argument(list, id);
        if (g_hash_table_contains(list->known, id))
            g_string_append_printf(filter->text, "%s\n", argument);
        else
            gone++;
    }
    if (filter->text->len == 0) {
        /* To deselect all tests would be an error. */
        g_string_append(filter->text, "--collect-only\n--verbosity=-2\n");
    } else {
        add_idle_files(filter, list);
        if (!is_taken(filter, list, folder))
            return FALSE;
    }
    if (added->len > 0)
        tk_filter_note(filter, "tests that are not in the store, and so come first: %u",
                       added->len);
    if (gone > 0)
        tk_filter_note(filter, "chosen tests that pytest no longer lists: %u", gone);
    filter->has_order = TRUE;
    return TRUE;
}

static gboolean knows_one(const TkSuite *suite, const TkPytestList *list) {
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        if (tk_suite_find(suite, list->ids->pdata[index], &number))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_filter_pytest(TkFilter *filter, GError **error) {
    TkLaunch launch = tk_filter_launch(filter, TK_RUNNER_PYTEST, (char *[]){"pytest", NULL});
    g_auto(GStrv) recorded = launch.command;
    launch.command =
        tk_pytest_widen(&(TkLaunch){.command = recorded, launch.folder}, filter->suite);
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkPytestList) list = tk_pytest_list(&launch, &cause);
    if (!list)
        write_exclusions(filter, &launch, NULL, cause->message, error);
    else if (!knows_one(filter->suite, list))
        tk_fail(error,
                "pytest lists none of the store's tests in %s: it has such as \"%s\", and "
                "the store such as \"%s\"",
                launch.folder, (const char *)list->ids->pdata[0],
                tk_suite_test(filter->suite, 0)->name);
    else if (!write_ids(filter, list, launch.folder))
        write_exclusions(filter, &launch, list,
                         "pytest does not take these tests by their ids, or is older than 8.2 and "
                         "takes no file at all",
                         error);
    else
        tk_filter_set_usage(filter, filter->text->str[0] == '-' ? launch.command : list->command,
                            "@FILE");
    tk_launch_clear(&launch);
    return *error == NULL;
}
