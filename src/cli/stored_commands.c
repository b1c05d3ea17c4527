#include "cli/stored_commands.h"

#include "cli/messages.h"
#include "exec/relisting.h"

#define COLUMNS "command folder"

static char *describe_launch(const TkLaunch *launch) {
    g_auto(GStrv) with_env = launch->environment && *launch->environment
                                 ? tk_strings_join((char *[]){"env", NULL}, launch->environment)
                                 : NULL;
    g_auto(GStrv) words = tk_strings_join(with_env, launch->command);
    return tk_command_quote((const char **)words);
}

/* NULL if its suite is not listed again, and its stored command runs. */
static char *describe_listing(const TkTest *test) {
    const TkRunner *runner = tk_runner_listing(test);
    g_autofree char *path = runner ? tk_command_quote((const char *[]){test->listing, NULL}) : NULL;
    if (!runner || !test->launch.listed_by)
        return runner ? g_strdup_printf("the tests of --%s %s", runner->name, path) : NULL;
    g_autofree char *command = tk_command_quote((const char **)test->launch.listed_by);
    return g_strdup_printf("the tests of --%s %s, as listed by: %s", runner->name, path, command);
}

static gboolean has_command(const TkSuite *suite, const gboolean *is_wanted, guint test) {
    return (!is_wanted || is_wanted[test]) && tk_suite_test(suite, test)->launch.command;
}

void tk_stored_commands_tell(const TkSuite *suite, const gboolean *is_wanted) {
    static GHashTable *told;
    told = told ? told : tk_string_table_new();
    const TkLaunch *latest = NULL;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (!has_command(suite, is_wanted, number) ||
            (latest && !test->listing && tk_launch_equal(latest, &test->launch)))
            continue;
        latest = test->listing ? NULL : &test->launch;
        g_autofree char *listing = describe_listing(test);
        g_autofree char *command = listing ? NULL : describe_launch(&test->launch);
        const char *folder = test->launch.folder ? test->launch.folder : ".";
        char *line = listing ? g_strconcat("the store names ", listing, NULL)
                             : g_strdup_printf("the store's command, in %s: %s", folder, command);
        if (g_hash_table_add(told, line))
            tk_notice_whole(line);
    }
}

static void add_row(TkTable *table, GHashTable *shown, const char *command, const char *folder) {
    if (!command || !g_hash_table_add(shown, g_strjoin("\n", command, folder, NULL)))
        return;
    tk_table_add_text(table, command);
    tk_table_add_text(table, folder);
}

void tk_stored_commands_print(const TkSuite *suite, const gboolean *is_wanted,
                              TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(format, COLUMNS);
    g_autoptr(GHashTable) shown = tk_string_table_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        g_autofree char *listing = describe_listing(test);
        add_row(table, shown, listing, NULL);
        /* Any command may hold tests that are new. */
        g_autofree char *command = has_command(suite, listing ? is_wanted : NULL, number)
                                       ? describe_launch(&test->launch)
                                       : NULL;
        add_row(table, shown, command, test->launch.folder);
    }
    tk_table_print(table);
}

void tk_job_commands_print(const GPtrArray *jobs, TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(format, COLUMNS);
    g_autoptr(GHashTable) shown = tk_string_table_new();
    for (guint index = 0; index < jobs->len; index++) {
        g_auto(TkLaunch) launch = {0};
        tk_launch_copy(&launch, &((const TkJob *)jobs->pdata[index])->launch);
        tk_launch_mask(&launch);
        g_autofree char *command = describe_launch(&launch);
        add_row(table, shown, command, launch.folder);
    }
    tk_table_print(table);
}
