/* GoogleTest. */
#include "formats/xml.h"
#include "runners/frameworks/program.h"
#include "runners/frameworks/report.h"
#include "util/error.h"
#include "util/strings.h"

#define NAME "gtest"
#define FILTER "--gtest_filter"
#define FILTER_VARIABLE "GTEST_FILTER"
#define DISABLED_VARIABLE "GTEST_ALSO_RUN_DISABLED_TESTS"

extern const TkRunner tk_gtest_runner;

/* A failure outside all tests is in a case without a name. */
static void start_element(TkCaseReport *report, const char *element, const char **attributes) {
    if (g_str_equal(element, "testsuite")) {
        g_ptr_array_set_size(report->suites, 0);
        g_ptr_array_add(report->suites, g_strdup(tk_xml_attribute(attributes, "name")));
    } else if (g_str_equal(element, "testcase") && report->suites->len > 0) {
        const char *own = tk_xml_attribute(attributes, "name");
        g_autofree char *name =
            g_strconcat(*own ? report->suites->pdata[0] : "", *own ? "." : "", own, NULL);
        tk_case_report_add_case(report, name, tk_xml_attribute(attributes, "file"),
                                tk_xml_attribute(attributes, "line"));
        gboolean is_skipped = g_str_equal(tk_xml_attribute(attributes, "status"), "notrun") ||
                              g_str_equal(tk_xml_attribute(attributes, "result"), "skipped");
        tk_case_report_end_case(report, is_skipped ? TK_OUTCOME_SKIPPED : TK_OUTCOME_PASSED,
                                tk_xml_attribute(attributes, "time"));
    } else if (g_str_equal(element, "failure")) {
        tk_case_report_add_failure(report, "", "");
        tk_case_report_end_case(report, TK_OUTCOME_FAILED, "");
    }
}

static GStrv ask_for_report(const char *path) {
    g_autofree char *option = g_strconcat("--gtest_output=xml:", path, NULL);
    return g_strdupv((char *[]){option, NULL});
}

/* "Suite." lines and, under each, "  Name" lines. Either may end in a comment. */
static void read_plain_list(GPtrArray *cases, char *list) {
    const char *suite = NULL;
    for (char *line = NULL; (line = strsep(&list, "\n"));) {
        char *comment = strstr(line, "  # ");
        if (comment)
            *comment = '\0';
        gboolean is_indented = g_str_has_prefix(line, "  ");
        g_autofree char *name = suite && is_indented ? g_strconcat(suite, line + 2, NULL) : NULL;
        if (name && line[2] && !strchr(line + 2, ' '))
            tk_cases_add(cases, name, "", "");
        if (!is_indented)
            suite = g_str_has_suffix(line, ".") ? line : NULL;
    }
}

/* Only the list in XML has places, and cannot be mixed up with what else the program prints. It
 * came with version 1.8.1. A program that keeps its arguments from GoogleTest runs its tests
 * instead. */
static GPtrArray *list_cases(const TkCaseProgram *program, const char *path, GError **error) {
    g_auto(GStrv) output = ask_for_report(path);
    g_auto(TkProcessResult) result = {0};
    if (!tk_case_program_ask(program, (const char *[]){"--gtest_list_tests", *output, NULL},
                             &result, error))
        return NULL;
    g_autoptr(TkCaseReport) report = tk_case_report_read(path, &program->framework->report, NULL);
    GPtrArray *cases = report->is_whole ? g_ptr_array_ref(report->cases) : tk_cases_new();
    if (!report->is_whole && tk_process_has_succeeded(&result) &&
        !strstr(result.output->str, "[ RUN      ]"))
        read_plain_list(cases, result.output->str);
    return tk_case_program_answer(program, cases, &result, error);
}

static GStrv without_filters(const char *const *arguments) {
    return tk_words_without(arguments, (TkOptionWords){"--gtest_(filter|repeat)=.*"});
}

/* Nothing can be escaped in a filter. */
static char *pattern_of(const TkCase *own) {
    return g_strdelimit(g_strdup(own->spelling), ":-*", '?');
}

/* Those that a pattern would take along, as far as they can be told from the chosen ones. */
static void exclude_lookalikes(GString *exclusions, const TkCaseProgram *program,
                               const char *pattern, const GPtrArray *chosen) {
    g_autoptr(GPtrArray) matches = tk_case_program_matches(program, pattern);
    for (guint index = 0; index < matches->len; index++) {
        g_autofree char *other = pattern_of(matches->pdata[index]);
        gboolean is_needed = FALSE;
        for (guint own = 0; !is_needed && own < chosen->len; own++)
            is_needed =
                g_pattern_match_simple(other, ((const TkCase *)chosen->pdata[own])->spelling);
        if (!is_needed)
            g_string_append_printf(exclusions, "%c%s", exclusions->len > 0 ? ':' : '-', other);
    }
}

static GStrv choose(const TkCaseProgram *program, const GPtrArray *chosen) {
    g_autoptr(GString) filter = g_string_new(FILTER "=");
    g_autoptr(GString) exclusions = g_string_new(NULL);
    for (guint index = 0; index < chosen->len; index++) {
        g_autofree char *pattern = pattern_of(chosen->pdata[index]);
        g_string_append_printf(filter, "%s%s", index > 0 ? ":" : "", pattern);
        if (strchr(pattern, '?'))
            exclude_lookalikes(exclusions, program, pattern, chosen);
    }
    g_string_append(filter, exclusions->str);
    g_autofree char *runs_disabled = tk_case_program_variable(program, DISABLED_VARIABLE);
    gboolean has_disabled = runs_disabled && !g_str_equal(runs_disabled, "0");
    return g_strdupv(
        (char *[]){filter->str, has_disabled ? "--gtest_also_run_disabled_tests" : NULL, NULL});
}

const TkFramework tk_gtest_framework = {
    .runner = &tk_gtest_runner,
    .marks = (const char *const[]){"8internal23MakeAndRegisterTestInfo", "[==========] ", NULL},
    .reporting = {"--gtest_output=.*"},
    .list = list_cases,
    .without_filters = without_filters,
    .choose = choose,
    .ask_for_report = ask_for_report,
    .report = {start_element},
};

static GPtrArray *list_program(const TkListingRequest *request, GError **error) {
    g_autofree char *path = g_canonicalize_filename(request->path, NULL);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(TkJob) job = tk_job_new(name, NAME, (const char *[]){path, NULL});
    g_autoptr(TkCaseProgram) program = tk_case_program_new(job, 0);
    if (!tk_case_program_list(program, error)) {
        g_prefix_error(error, "--gtest takes a GoogleTest program: ");
        return NULL;
    }
    job->is_anonymous = TRUE;
    job->case_names = g_new0(char *, program->cases->len + 1);
    for (guint index = 0; index < program->cases->len; index++)
        job->case_names[index] = g_strdup(((const TkCase *)program->cases->pdata[index])->name);
    GPtrArray *jobs = tk_jobs_new();
    g_ptr_array_add(jobs, g_steal_pointer(&job));
    return jobs;
}

static const char *filter_in(const TkLaunch *launch) {
    const char *filter =
        launch->command ? tk_option_value((const char **)launch->command, FILTER) : NULL;
    return filter || !launch->environment
               ? filter
               : tk_option_value((const char **)launch->environment, FILTER_VARIABLE);
}

/* A typed test's name may hold C++'s "::". A pattern can only have ?? for that, which a key keeps
 * apart from the wildcards that cannot be excluded. */
#define SCOPE_SIGN "\1"

/* Under ctest a test may have another name, and its command tells GoogleTest's. */
static char *key_of(const TkTest *test) {
    const char *filter = tk_test_is_whole_job(test) ? filter_in(&test->launch) : NULL;
    const char *name = test->case_name ? test->case_name : filter ? filter : test->name;
    GString *key = strchr(name, '.') ? g_string_new(name) : NULL;
    if (key)
        g_string_replace(key, "::", SCOPE_SIGN SCOPE_SIGN, 0);
    return key ? g_string_free(key, FALSE) : NULL;
}

static gboolean runs_one_test(const TkLaunch *launch) {
    const char *filter = filter_in(launch);
    return filter && !strpbrk(filter, "*?-");
}

static void protect(const char *key, GHashTable *kept) {
    g_hash_table_add(kept, g_strdup(key));
}

static gboolean can_exclude(const char *key, G_GNUC_UNUSED GHashTable *kept) {
    return !strpbrk(key, "*?:\n\r");
}

/* The one that all of GoogleTest's tests were recorded with; else one that lets all through. */
static const char *recorded_filter(const TkSuite *suite) {
    const char *common = NULL;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        const char *filter = filter_in(&test->launch);
        if (!test->case_name)
            continue;
        if (!filter || tk_test_is_whole_job(test) || (common && !g_str_equal(common, filter)))
            return "*";
        common = filter;
    }
    return common ? common : "*";
}

/* A flag file, with one filter that excludes. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) keys = tk_selection_exclusions(
        selection, &(TkExclusionRule){key_of, protect, can_exclude, "Suite.Name"}, NULL, error);
    if (!keys)
        return FALSE;
    const char *filter = recorded_filter(selection->suite);
    g_string_append_printf(selection->text, FILTER "=%s", filter);
    for (guint index = 0; index < keys->len; index++)
        g_string_append_printf(selection->text, "%c%s",
                               index == 0 && !strchr(filter, '-') ? '-' : ':',
                               g_strdelimit(keys->pdata[index], SCOPE_SIGN, '?'));
    g_string_append_c(selection->text, '\n');
    const TkTest *recorded = tk_selection_recorded_by(selection, NAME);
    g_auto(GStrv) command = tk_words_without(recorded ? (const char **)recorded->launch.command
                                                      : (const char *[]){"PROGRAM", NULL},
                                             (TkOptionWords){"--gtest_(filter|flagfile)=.*"});
    tk_selection_set_usage(selection, command, "--gtest_flagfile=FILE");
    return TRUE;
}

static const TkListingOption listing = {
    .argument = "EXE",
    .help = "Run the tests of a GoogleTest program",
    .list = list_program,
};

const TkRunner tk_gtest_runner = {
    .name = NAME,
    TK_FRAMEWORK_RUNNER,
    .variables = (const char *const[]){FILTER_VARIABLE, DISABLED_VARIABLE, "GTEST_TOTAL_SHARDS",
                                       "GTEST_SHARD_INDEX", "GTEST_REPEAT", NULL},
    .listing = &listing,
    .runs_one_test = runs_one_test,
    .write_selection = write_selection,
};
