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

static gboolean write_exclusions(TkFilter *filter, const TkLaunch *launch, const char *cause,
                                 GError **error) {
    g_autoptr(GPtrArray) keys = tk_filter_exclusions(
        filter, &(TkExclusionRule){key_of, protect_beginnings, NULL, "test_shop.py::test_name"},
        NULL, error);
    if (!keys)
        return FALSE;
    for (guint index = 0; index < keys->len; index++)
        g_string_append_printf(filter->text, "--deselect=%s\n", (const char *)keys->pdata[index]);
    tk_filter_note(filter,
                   "%s; so the file deselects the other tests, and with them any new test whose "
                   "name starts with one of theirs",
                   cause);
    tk_filter_set_usage(filter, launch->command, "@FILE");
    return TRUE;
}

/* Importing a file of tests runs code too, and may fail. */
static void add_idle_files(const TkFilter *filter, const TkPytestList *list) {
    g_autoptr(GHashTable) named = tk_string_table_new();
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        if (!tk_suite_find(filter->suite, list->ids->pdata[index], &number) ||
            filter->is_chosen[number])
            g_hash_table_add(named, tk_pytest_file_of(list->ids->pdata[index]));
    }
    /* To deselect all tests would be an error. */
    gboolean is_empty = g_hash_table_size(named) == 0;
    if (is_empty)
        g_string_append(filter->text, "--collect-only\n--verbosity=-2\n");
    for (guint index = 0; index < list->ids->len; index++) {
        g_autofree char *file = tk_pytest_file_of(list->ids->pdata[index]);
        g_autofree char *argument = tk_pytest_argument(list, file);
        if (!g_hash_table_add(named, g_strdup(file)))
            continue;
        g_string_append_printf(filter->text, "%s\n", argument);
        if (!is_empty)
            g_string_append_printf(filter->text, "--deselect=%s::\n", file);
    }
}

static void write_ids(TkFilter *filter, const TkPytestList *list) {
    g_autoptr(GPtrArray) added = tk_pytest_new_tests(list, filter->suite);
    for (guint index = 0; index < added->len; index++)
        g_string_append_printf(filter->text, "%s\n", (const char *)added->pdata[index]);
    guint gone = 0;
    for (guint index = 0; index < filter->order->len; index++) {
        const char *id =
            tk_suite_test(filter->suite, g_array_index(filter->order, guint, index))->name;
        g_autofree char *argument = tk_pytest_argument(list, id);
        if (g_hash_table_contains(list->known, id))
            g_string_append_printf(filter->text, "%s\n", argument);
        else
            gone++;
    }
    add_idle_files(filter, list);
    if (added->len > 0)
        tk_filter_note(filter, "tests that are not in the store, and so come first: %u",
                       added->len);
    if (gone > 0)
        tk_filter_note(filter, "chosen tests that pytest no longer lists: %u", gone);
    filter->has_order = TRUE;
    tk_filter_set_usage(filter, list->command, "@FILE");
}

/* NULL if nothing keeps the list from being used. */
static const char *find_obstacle(const TkFilter *filter, const TkPytestList *list) {
    gboolean knows_one = FALSE;
    for (guint index = 0, number = 0; index < list->ids->len; index++) {
        g_autofree char *file = tk_pytest_file_of(list->ids->pdata[index]);
        if (strchr(file, '[') || strchr(list->prefix, '['))
            return "pytest takes no path with a bracket";
        knows_one |= tk_suite_find(filter->suite, list->ids->pdata[index], &number);
    }
    return knows_one ? NULL : "pytest lists none of the store's tests";
}

gboolean tk_filter_pytest(TkFilter *filter, GError **error) {
    TkLaunch launch = tk_filter_launch(filter, TK_RUNNER_PYTEST, (char *[]){"pytest", NULL});
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkPytestList) list = tk_pytest_list(&launch, &cause);
    const char *obstacle = list ? find_obstacle(filter, list) : cause->message;
    if (obstacle)
        write_exclusions(filter, &launch, obstacle, error);
    else
        write_ids(filter, list);
    tk_launch_clear(&launch);
    return *error == NULL;
}
