#include "advise/failures.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "measure/signature.h"
#include "util/strings.h"

#include <stdio.h>

static char *describe_code(const TkSuite *suite, const GArray *clues) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint index = 0; index < clues->len; index++) {
        g_autofree char *site =
            tk_site_describe(tk_sites_get(suite->sites, g_array_index(clues, TkClue, index).site));
        tk_list_append(text, "%s", site);
    }
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

static void print_group(const TkSuite *suite, const TkElements *elements,
                        const TkFailureGroup *group, guint number) {
    guint count = group->tests->len;
    tk_say("Group %u: %u test%s%s", number, count, tk_plural(count),
           group->is_by_message ? ", by their message" : "");
    for (guint index = 0; index < count; index++) {
        const TkTest *test = tk_suite_test(suite, g_array_index(group->tests, guint, index));
        tk_say("  %-12s%s", index == 0 ? "look first" : index == 1 ? "also" : "", test->name);
    }
    if (group->signature)
        tk_say("  %-12s%s", "message", group->signature);
    g_auto(TkSignature) first =
        tk_signature_of(tk_suite_test(suite, g_array_index(group->tests, guint, 0)));
    g_autofree char *line = first.line ? tk_shorten_line(first.line) : NULL;
    if (line && g_strcmp0(line, group->signature) != 0)
        tk_say("  %-12s%s", "as in", line);
    for (guint index = 0; index < group->clues->len; index++) {
        TkClue clue = g_array_index(group->clues, TkClue, index);
        g_autofree char *site = tk_site_describe(tk_sites_get(suite->sites, clue.site));
        g_autofree char *evidence = tk_failures_describe_clue(group, elements, clue);
        tk_say("  %-12s%s: %s", index == 0 ? "code" : "", site, evidence);
    }
    putchar('\n');
}

static void add_rows(TkTable *table, const TkSuite *suite, const TkElements *elements,
                     const TkFailureGroup *group, guint number) {
    g_autofree char *code = describe_code(suite, group->clues);
    g_autofree char *reason =
        group->is_by_message || group->clues->len == 0
            ? g_strdup(group->is_by_message ? "they have one message" : "it has no profile")
            : tk_failures_describe_clue(group, elements, g_array_index(group->clues, TkClue, 0));
    for (guint index = 0; index < group->tests->len; index++) {
        const TkTest *test = tk_suite_test(suite, g_array_index(group->tests, guint, index));
        g_auto(TkSignature) signature = tk_signature_of(test);
        tk_table_add_text(table, test->name);
        tk_table_add_integer(table, number);
        tk_table_add_text(table, tk_suite_test(suite, g_array_index(group->tests, guint, 0))->name);
        tk_table_add_text(table, tk_outcome_name(tk_test_latest_run(test)->outcome));
        tk_table_add_text(table, signature.text);
        tk_table_add_text(table, code);
        tk_table_add_text(table, reason);
    }
}

TkExit tk_command_failures(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(NULL, 0), arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkSuite) suite =
        tk_options_load(&options, tk_method_needs(TK_METHOD_CONTAINMENT) | TK_LOAD_PLACES, error);
    if (!suite)
        return TK_EXIT_BAD_INPUT;
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    g_autoptr(TkElements) elements = tk_containment_elements(suite, tk_containment_default_weights);
    g_autoptr(GArray) groups = tk_failures_group(suite, elements);
    g_autoptr(TkTable) table =
        tk_table_new(options.format, "test group look_first outcome message code reason");
    guint failed = 0;
    for (guint index = 0; index < groups->len; index++) {
        const TkFailureGroup *group = &g_array_index(groups, TkFailureGroup, index);
        failed += group->tests->len;
        if (options.format == TK_FORMAT_TEXT)
            print_group(suite, elements, group, index + 1);
        else
            add_rows(table, suite, elements, group, index + 1);
    }
    tk_table_print(table);
    if (failed == 0)
        tk_tell(options.format, "No test failed in its latest run.");
    else if (options.format == TK_FORMAT_TEXT)
        tk_say("%u failed test%s, with %u likely cause%s.", failed, tk_plural(failed), groups->len,
               tk_plural(groups->len));
    if (failed > 1 && failed == tk_suite_size(suite))
        tk_notice("every test failed, so no code stands out against passing tests");
    return TK_EXIT_DONE;
}
