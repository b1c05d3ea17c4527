#include "cli/labels.h"
#include "cli/messages.h"
#include "cli/terminal.h"
#include "cli/verification.h"
#include "verify/pair.h"
#include "verify/reasons.h"
#include "verify/weakness.h"

enum {
    MUTANTS_SHOWN = 3
};

static void add_row(TkTable *table, const TkTest *test, TkWeakness weakness,
                    const GPtrArray *passed) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint index = 0; index < passed->len; index++) {
        g_autofree char *mutant = tk_mutant_describe(passed->pdata[index]);
        g_string_append_printf(list, "%s%s", index > 0 ? "; " : "", mutant);
    }
    tk_table_add_text(table, test->name);
    tk_table_add_text(table, test->definition.file);
    if (test->definition.file)
        tk_table_add_integer(table, test->definition.first_line);
    else
        tk_table_add_text(table, NULL);
    tk_table_add_text(table, tk_weakness_reason(weakness));
    tk_table_add_integer(table, passed->len);
    tk_table_add_text(table, passed->len > 0 ? list->str : NULL);
}

static void print_text(const TkTest *test, TkWeakness weakness, const GPtrArray *passed,
                       gboolean shows_all) {
    g_autofree char *place = tk_label_place(test);
    g_autofree char *name = tk_label_name(test, test);
    putchar('\n');
    tk_terminal_fill((const char *[]){place ? place : "", name, NULL}, 0, 2);
    tk_say_hanging("    %s", tk_weakness_reason(weakness));
    guint shown = shows_all ? passed->len : MIN(passed->len, MUTANTS_SHOWN);
    for (guint index = 0; index < shown; index++) {
        g_autofree char *mutant = tk_mutant_describe(passed->pdata[index]);
        tk_say_hanging("    it passes %s", mutant);
    }
    if (shown < passed->len)
        tk_say("    and %u more, which --all shows", passed->len - shown);
}

static void print_tests(TkVerifier *verifier, const GArray *tests, const TkWeakness *weaknesses,
                        TkTableFormat format, gboolean shows_all) {
    guint weak = 0;
    guint suspected = 0;
    for (guint index = 0; index < tests->len; index++) {
        weak += tk_checks_nothing(weaknesses[index]);
        suspected += weaknesses[index] == TK_WEAKNESS_SUSPECTED;
    }
    tk_tell(format, "Tests that check nothing: %u of %u.", weak, tests->len);
    if (suspected > 0)
        tk_tell(format,
                "Others that seem to assert nothing, but were not run on all their mutants: %u.",
                suspected);
    fputs(format == TK_FORMAT_MARKDOWN ? "\n" : "", stdout);
    g_autofree guint32 *runners = tk_count_runners(tk_verifier_suite(verifier));
    g_autoptr(TkTable) table = tk_table_new(format, "test file line reason mutants_passed mutants");
    for (guint index = 0; index < tests->len; index++) {
        guint number = g_array_index(tests, guint, index);
        if (!tk_checks_nothing(weaknesses[index]))
            continue;
        const TkTest *test = tk_suite_test(tk_verifier_suite(verifier), number);
        g_autoptr(GPtrArray) passed = tk_mutants_passed(verifier, number, runners);
        if (format == TK_FORMAT_TEXT)
            print_text(test, weaknesses[index], passed, shows_all);
        else
            add_row(table, test, weaknesses[index], passed);
    }
    tk_table_print(table);
}

static int compare_tests(gconstpointer first, gconstpointer second, gpointer suite) {
    return tk_label_compare(tk_suite_test(suite, *(const guint *)first),
                            tk_suite_test(suite, *(const guint *)second));
}

TkExit tk_command_weak(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    gboolean shows_all = FALSE;
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &shows_all, "Show every mutant that a test passes", NULL},
        TK_VERIFICATION_OPTIONS(&verification),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, TK_ANY_NUMBER), arguments, &options,
                          error) ||
        !tk_verification_load(&verification, &options,
                              TK_LOAD_VALUES | TK_LOAD_FACTS | TK_LOAD_SOURCES, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(GArray) tests = tk_options_match_tests(verification.suite, options.operands, error);
    if (tests)
        g_array_sort_with_data(tests, compare_tests, verification.suite);
    g_autofree TkWeakness *weaknesses =
        tests ? tk_weaknesses_find(verification.verifier, tests, error) : NULL;
    if (!tk_verification_end(weaknesses != NULL))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(GPtrArray) caveats = tk_verification_caveats(verification.verifier, NULL);
    tk_notice_each(caveats);
    print_tests(verification.verifier, tests, weaknesses, options.format, shows_all);
    return TK_EXIT_DONE;
}
