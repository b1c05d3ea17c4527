#include "cli/options.h"

#include <string.h>

/* Why it did not pass, or else what is wrong with its profile. */
static char *note_on(const TkTest *test) {
    const char *message = tk_test_latest_run(test)->message;
    if (message)
        return g_strndup(message, strcspn(message, "\n"));
    if (test->is_gone)
        return g_strdup("it is no longer in its file");
    if (test->is_unconfirmed)
        return g_strdup("the latest recording of its suite has not reached it");
    if (test->partial_reason)
        return g_strdup(test->partial_reason);
    return g_strdup(tk_test_is_flaky(test) ? "it does not pass steadily" : NULL);
}

static void add_line(TkTable *table, guint line) {
    if (line > 0)
        tk_table_add_integer(table, line);
    else
        tk_table_add_text(table, NULL);
}

static void add_row(TkTable *table, const TkTest *test) {
    g_autoptr(GString) tags = g_string_new(NULL);
    for (guint index = 0; index < test->tags->len; index++)
        g_string_append_printf(tags, "%s%s", index > 0 ? "," : "",
                               (char *)test->tags->pdata[index]);
    g_autofree char *note = note_on(test);
    tk_table_add_text(table, test->name);
    tk_table_add_text(table, tk_outcome_name(tk_test_latest_run(test)->outcome));
    tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
    tk_table_add_integer(table, tk_feature_set_size(test->profile.sets[TK_KIND_BLOCK]));
    tk_table_add_integer(table, tk_feature_set_size(test->profile.sets[TK_KIND_ARC]));
    tk_table_add_integer(table, test->facts ? test->facts->calls->len : 0);
    tk_table_add_integer(table, test->runs->len);
    tk_table_add_text(table, test->suite);
    tk_table_add_text(table, tags->str);
    tk_table_add_text(table, note);
    tk_table_add_text(table, test->definition.file);
    add_line(table, test->definition.first_line);
    add_line(table, test->definition.last_line);
}

TkExit tk_command_tests(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){NULL, 0, 0}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkSuite) suite = tk_options_load(&options, TK_LOAD_FACTS, error);
    if (!suite)
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkTable) table = tk_table_new(
        options.format,
        "test outcome seconds blocks arcs calls runs suite tags note file line last_line");
    for (guint index = 0; index < tk_suite_size(suite); index++)
        add_row(table, tk_suite_test(suite, index));
    tk_table_print(table);
    return TK_EXIT_DONE;
}
