/* Boost.Test. A case is named by its path, as in suite/case. */
#include "runners/frameworks/boost.h"

#include "formats/xml.h"
#include "runners/frameworks/report.h"
#include "runners/frameworks/selection.h"
#include "util/strings.h"

#define FILTER_OPTIONS "-t|--run_test"
#define FILTER_VARIABLE "BOOST_TEST_RUN_FILTERS"

extern const TkRunner tk_boost_runner;

/* The outermost suite is the program. */
static TkCase *add_case(TkCaseReport *report, const char **attributes) {
    g_autoptr(GString) path = g_string_new(NULL);
    for (guint index = 1; index < report->suites->len; index++)
        g_string_append_printf(path, "%s/", (const char *)report->suites->pdata[index]);
    g_string_append(path, tk_xml_attribute(attributes, "name"));
    return tk_case_report_add_case(report, path->str, tk_xml_attribute(attributes, "file"),
                                   tk_xml_attribute(attributes, "line"));
}

static void start_element(TkCaseReport *report, const char *element, const char **attributes) {
    gboolean is_running = report->latest && report->latest->outcome == TK_OUTCOME_UNKNOWN;
    if (g_str_equal(element, "TestSuite")) {
        g_ptr_array_add(report->suites, g_strdup(tk_xml_attribute(attributes, "name")));
    } else if (g_str_equal(element, "TestCase")) {
        add_case(report, attributes);
        if (*tk_xml_attribute(attributes, "skipped"))
            tk_case_report_end_case(report, TK_OUTCOME_SKIPPED, "");
    } else if (is_running && g_str_equal(element, "LastCheckpoint")) {
        g_string_append(report->latest->message, "; last checkpoint: ");
    } else if (is_running && tk_is_one_of(element, strlen(element), "Error FatalError Exception")) {
        tk_case_report_add_failure(report, tk_xml_attribute(attributes, "file"),
                                   tk_xml_attribute(attributes, "line"));
        if (g_str_equal(element, "Exception"))
            report->errors = G_MAXINT;
    }
}

static void end_element(TkCaseReport *report, const char *element) {
    TkCase *own = report->latest;
    if (g_str_equal(element, "TestSuite") && report->suites->len > 0)
        g_ptr_array_remove_index(report->suites, report->suites->len - 1);
    if (!own || own->outcome != TK_OUTCOME_UNKNOWN || !g_str_equal(element, "TestingTime"))
        return;
    const TkCase *listed =
        report->program ? g_hash_table_lookup(report->program->by_name, own->spelling) : NULL;
    g_autofree char *seconds = g_strconcat(report->text->str, "e-6", NULL);
    tk_case_report_end_case(report,
                            report->errors > (listed ? listed->expected_errors : 0)
                                ? TK_OUTCOME_FAILED
                                : TK_OUTCOME_PASSED,
                            seconds);
}

static GStrv find_filters(const TkCaseProgram *program) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (GStrv word = program->arguments; *word && !g_str_equal(*word, "--"); word++) {
        guint length = tk_option_length((TkOptionWords){NULL, FILTER_OPTIONS}, (const char **)word);
        if (length > 0)
            g_string_append_printf(all, "%s:", length == 2 ? word[1] : strchr(*word, '=') + 1);
    }
    g_autofree char *variable = tk_case_program_variable(program, FILTER_VARIABLE);
    return g_strsplit(all->len > 0 || !variable ? all->str : variable, ":", -1);
}

static GPtrArray *list_cases(const TkCaseProgram *program, G_GNUC_UNUSED const char *path,
                             GError **error) {
    g_auto(TkProcessResult) result = {0};
    if (!tk_case_program_ask(program, (const char *[]){"--list_content=DOT", NULL}, &result, error))
        return NULL;
    g_auto(GStrv) filters = find_filters(program);
    return tk_case_program_answer(
        program, tk_boost_read_tree(result.errors->str, (const char **)filters), &result, error);
}

static GStrv without_filters(const char *const *arguments) {
    return tk_words_without(arguments, (TkOptionWords){NULL, FILTER_OPTIONS});
}

/* Boost keeps the signs of its filters out of names. */
static GStrv choose(G_GNUC_UNUSED const TkCaseProgram *program, const GPtrArray *chosen) {
    GStrv words = g_new0(char *, chosen->len + 1);
    for (guint index = 0; index < chosen->len; index++)
        words[index] =
            g_strconcat("--run_test=", ((const TkCase *)chosen->pdata[index])->spelling, NULL);
    return words;
}

static GStrv ask_for_report(const char *path) {
    g_autofree char *option = g_strconcat("--logger=HRF,error,stdout:XML,test_suite,", path, NULL);
    return g_strdupv((char *[]){option, NULL});
}

const TkFramework tk_boost_framework = {
    .runner = &tk_boost_runner,
    .marks = (const char *const[]){"_ZN5boost9unit_test14unit_test_main",
                                   "_ZN5boost9unit_test9framework17master_test_suite",
                                   "ut_detail24auto_test_unit_registrar", "BOOST_TEST_LIST_CONTENT",
                                   NULL},
    .reporting = {NULL, "-[flkoe]|--(logger|log_(format|level|sink)|output_format|report_sink)"},
    .reporting_variables = (const char *const[]){"BOOST_TEST_REPORT_SINK", NULL},
    .has_dependencies = TRUE,
    .list = list_cases,
    .without_filters = without_filters,
    .choose = choose,
    .ask_for_report = ask_for_report,
    .report = {start_element, end_element},
};

/* One option on each line. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(TkCaseProgram) program =
        tk_selection_program(selection, &tk_boost_runner, chosen, error);
    if (!program)
        return FALSE;
    g_auto(GStrv) words = choose(program, chosen);
    for (GStrv word = words; *word; word++)
        g_string_append_printf(selection->text, "%s\n", *word);
    tk_selection_set_program_usage(selection, program, "xargs -r -d '\\n' -a FILE", NULL);
    return TRUE;
}

const TkRunner tk_boost_runner = {
    .name = "boost",
    TK_FRAMEWORK_RUNNER,
    .variables = (const char *const[]){FILTER_VARIABLE, NULL},
    .write_selection = write_selection,
    .selects_from_listing = TRUE,
};
