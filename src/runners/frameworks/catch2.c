/* Catch2 2 and 3, which differ in how they list and report. */
#include "formats/xml.h"
#include "runners/frameworks/report.h"
#include "runners/frameworks/selection.h"
#include "util/patterns.h"
#include "util/strings.h"

enum {
    ALL_SKIPPED_STATUS = 4
};

extern const TkRunner tk_catch2_runner;

#define REPORTING                                                                                  \
    { NULL, "-[rodDv]|--(reporter|out|durations|min-duration|verbosity)" }

static const TkOptionWords filter_words = {NULL, "-f|--(input-file|shard-count|shard-index)"};
/* What else takes a value. Any other word that is no option chooses cases. */
static const TkOptionWords other_words = {
    "-.*",
    "-[nxwcgpvrodD]|--(name|abortx|warn|section|generator-index|path-filter|verbosity|order|"
    "rng-seed|use-colour|colour-mode|wait-for-keypress|premature-exit-guard-file|reporter|out|"
    "durations|min-duration|benchmark-(samples|resamples|confidence-interval|warmup-time))"};

/* "[a][b]". Those that start with a sign are Catch2's own. */
static void add_tags(TkCase *own, const char *text) {
    g_auto(GStrv) tags = g_strsplit_set(text, "[]", -1);
    for (GStrv tag = tags; *tag; tag++) {
        if (**tag && !strchr("!.#", **tag))
            g_ptr_array_add(own->tags, g_strdup(*tag));
    }
}

static void start_result(TkCaseReport *report, const char *element, const char **attributes) {
    const char *file = tk_xml_attribute(attributes, "filename");
    const char *line = tk_xml_attribute(attributes, "line");
    gboolean has_failed = g_str_equal(tk_xml_attribute(attributes, "success"), "false");
    if (g_str_equal(element, "TestCase")) {
        add_tags(tk_case_report_add_case(report, tk_xml_attribute(attributes, "name"), file, line),
                 tk_xml_attribute(attributes, "tags"));
    } else if (g_str_equal(element, "OverallResult")) {
        gboolean is_skipped = g_ascii_strtoull(tk_xml_attribute(attributes, "skips"), NULL, 10) > 0;
        tk_case_report_end_case(report,
                                has_failed   ? TK_OUTCOME_FAILED
                                : is_skipped ? TK_OUTCOME_SKIPPED
                                             : TK_OUTCOME_PASSED,
                                tk_xml_attribute(attributes, "durationInSeconds"));
    } else if (has_failed ||
               tk_is_one_of(element, strlen(element), "Exception Failure FatalErrorCondition")) {
        tk_case_report_add_failure(report, file, line);
        if (g_str_equal(element, "FatalErrorCondition"))
            tk_case_report_end_case(report, TK_OUTCOME_CRASHED, "");
    }
}

/* "NAME<TAB>@FILE:LINE", with the name in quotes if it starts with #. The status is their number.
 */
static GPtrArray *list_in_version_2(const TkCaseProgram *program, G_GNUC_UNUSED const char *path,
                                    GError **error) {
    g_auto(TkProcessResult) result = {0};
    if (!tk_case_program_ask(
            program, (const char *[]){"--list-test-names-only", "--verbosity", "high", NULL},
            &result, error))
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new("^(?|\"(#.*)\"|(.*))\\t@(.*):(\\d+)$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *cases = tk_cases_new();
    for (g_regex_match(regex, result.output->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        tk_cases_add(cases, groups[1], groups[2], groups[3]);
    }
    return tk_case_program_answer(program, cases, &result, error);
}

static void start_listed(TkCaseReport *report, const char *element,
                         G_GNUC_UNUSED const char **attributes) {
    if (g_str_equal(element, "TestCase"))
        tk_case_report_add_case(report, "", "", "");
}

static void end_listed(TkCaseReport *report, const char *element) {
    TkCase *own = report->latest;
    char **field = !own                           ? NULL
                   : g_str_equal(element, "Name") ? &own->spelling
                   : g_str_equal(element, "File") ? &own->file
                                                  : NULL;
    if (field) {
        g_free(*field);
        *field = g_strdup(report->text->str);
    } else if (own && g_str_equal(element, "Line")) {
        own->line = g_ascii_strtoull(report->text->str, NULL, 10);
    } else if (own && g_str_equal(element, "Tags")) {
        add_tags(own, report->text->str);
    }
}

static GPtrArray *list_in_version_3(const TkCaseProgram *program, const char *path,
                                    GError **error) {
    return tk_case_report_ask_for_list(
        program, (const char *[]){"--list-tests", "--reporter", "xml", "--out", path, NULL}, path,
        &(TkCaseReportSyntax){start_listed, end_listed}, error);
}

/* An option that the program has added may take any word as its value. */
static GStrv without_filters(const char *const *arguments) {
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (gboolean may_be_value = FALSE; *arguments;) {
        guint dropped = tk_option_length(filter_words, arguments);
        guint length = dropped ? 0 : tk_option_length(other_words, arguments);
        for (guint index = 0; index < (length ? length : may_be_value && !dropped); index++)
            g_strv_builder_add(kept, arguments[index]);
        may_be_value =
            length == 1 &&
            tk_matches("^--(?!(success|break|nothrow|invisibles|abort|filenames-as-tags|"
                       "skip-benchmarks|benchmark-no-analysis|allow-running-no-tests)$)[^=]*$",
                       *arguments, G_REGEX_RAW);
        arguments += MAX(dropped + length, 1);
    }
    return g_strv_builder_end(kept);
}

static void append_name(GString *spec, const char *name) {
    g_string_append_c(spec, '"');
    for (; *name; name++)
        g_string_append_printf(spec, "%s%c", strchr("\\\",[]~", *name) ? "\\" : "", *name);
    g_string_append_c(spec, '"');
}

/* Case does not count, and a * at either end is a wildcard that cannot be escaped. */
static gboolean takes_along(const TkCase *own, const TkCase *other) {
    g_autofree char *pattern = g_strstrip(g_ascii_strdown(own->spelling, -1));
    g_autofree char *name = g_strstrip(g_ascii_strdown(other->spelling, -1));
    gboolean has_any_start = *pattern == '*';
    char *core = pattern + has_any_start;
    gboolean has_any_end = g_str_has_suffix(core, "*");
    core[strlen(core) - has_any_end] = '\0';
    if (has_any_start)
        return has_any_end ? strstr(name, core) != NULL : g_str_has_suffix(name, core);
    return has_any_end ? g_str_has_prefix(name, core) : g_str_equal(name, core);
}

static void append_spec(GString *spec, const TkCaseProgram *program, const TkCase *own) {
    append_name(spec, own->spelling);
    for (guint index = 0; strchr(own->spelling, '*') && index < program->cases->len; index++) {
        const TkCase *other = program->cases->pdata[index];
        if (takes_along(own, other) && !takes_along(other, own))
            append_name(g_string_append_c(spec, '~'), other->spelling);
    }
    /* Since version 3, cases of one name may differ by their tags. */
    for (guint index = 0; !g_str_equal(own->name, own->spelling) && index < own->tags->len; index++)
        g_string_append_printf(spec, "[%s]", (const char *)own->tags->pdata[index]);
}

static GStrv choose(const TkCaseProgram *program, const GPtrArray *chosen) {
    g_autoptr(GString) spec = g_string_new(NULL);
    for (guint index = 0; index < chosen->len; index++)
        append_spec(g_string_append(spec, index > 0 ? "," : ""), program, chosen->pdata[index]);
    return g_strdupv((char *[]){spec->str, NULL});
}

static GStrv ask_for_report(const char *path) {
    return g_strdupv(
        (char *[]){"--reporter", "xml", "--out", (char *)path, "--durations", "yes", NULL});
}

const TkFramework tk_catch2_v2_framework = {
    .runner = &tk_catch2_runner,
    .marks = (const char *const[]){"list all/matching test cases names only", NULL},
    .reporting = REPORTING,
    .list = list_in_version_2,
    .without_filters = without_filters,
    .choose = choose,
    .ask_for_report = ask_for_report,
    .report = {start_result, tk_case_report_join_expression},
};

const TkFramework tk_catch2_v3_framework = {
    .runner = &tk_catch2_runner,
    .marks = (const char *const[]){"_ZN5Catch7AutoRegC", "A Catch2 test executable", NULL},
    .reporting = REPORTING,
    .skip_status = ALL_SKIPPED_STATUS,
    .list = list_in_version_3,
    .without_filters = without_filters,
    .choose = choose,
    .ask_for_report = ask_for_report,
    .report = {start_result, tk_case_report_join_expression},
};

/* A file for -f. With no line it would run all. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_autoptr(TkCaseProgram) program =
        tk_selection_program(selection, &tk_catch2_runner, chosen, error);
    if (!program)
        return FALSE;
    for (guint index = 0; index < chosen->len; index++) {
        append_spec(selection->text, program, chosen->pdata[index]);
        g_string_append_c(selection->text, '\n');
    }
    if (chosen->len == 0)
        g_string_append(selection->text, "\"*\"~\"*\"\n");
    tk_selection_set_program_usage(selection, program, NULL,
                                   program->framework->skip_status
                                       ? "--allow-running-no-tests -f \"$(realpath FILE)\""
                                       : "-f \"$(realpath FILE)\"");
    return TRUE;
}

const TkRunner tk_catch2_runner = {
    .name = "catch2",
    TK_FRAMEWORK_RUNNER,
    .write_selection = write_selection,
    .selects_from_listing = TRUE,
};
