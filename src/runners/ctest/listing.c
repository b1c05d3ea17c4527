/* ctest only lists the tests. Running each through it would read the whole
 * list once for every test, so their properties are honoured here. */
#include "formats/json_file.h"
#include "runners/ctest/ctest.h"
#include "runners/ctest/environment.h"
#include "util/error.h"
#include "util/strings.h"

#include <string.h>

static json_t *property(const json_t *test, const char *name) {
    const json_t *properties = json_object_get(test, "properties");
    for (size_t index = 0; index < json_array_size(properties); index++) {
        const json_t *entry = json_array_get(properties, index);
        if (g_strcmp0(json_string_value(json_object_get(entry, "name")), name) == 0)
            return json_object_get(entry, "value");
    }
    return NULL;
}

/* NULL for an absent or empty list. */
static GStrv strings_of(const json_t *array) {
    if (json_array_size(array) == 0)
        return NULL;
    GStrv strings = g_new0(char *, json_array_size(array) + 1);
    for (size_t index = 0; index < json_array_size(array); index++) {
        const char *text = json_string_value(json_array_get(array, index));
        strings[index] = g_strdup(text ? text : "");
    }
    return strings;
}

/* CMake's patterns have no classes such as \d and no counted repeats: a backslash only quotes, and
 * braces are ordinary. Within brackets a backslash is ordinary too. */
static void append_pattern(GString *output, const char *pattern) {
    const char *set = NULL; /* the first member, while within brackets */
    for (const char *cursor = pattern; *cursor; cursor++) {
        gboolean is_quoted = !set && *cursor == '\\' && cursor[1];
        cursor += is_quoted;
        gboolean is_literal =
            is_quoted || *cursor == '\\' || *cursor == '{' || (set && *cursor == '[');
        if (is_literal && !g_ascii_isalnum(*cursor))
            g_string_append_c(output, '\\');
        g_string_append_c(output, *cursor);
        if (!is_literal && !set && *cursor == '[')
            set = cursor + 1 + (cursor[1] == '^');
        else if (set && *cursor == ']' && cursor > set)
            set = NULL;
    }
}

static gboolean read_pattern(const json_t *test, const char *name, GRegex **regex, GError **error) {
    g_auto(GStrv) patterns = strings_of(property(test, name));
    if (!patterns)
        return TRUE;
    g_autoptr(GString) any = g_string_new(NULL);
    for (GStrv pattern = patterns; *pattern; pattern++) {
        g_string_append(any, pattern == patterns ? "" : "|");
        append_pattern(any, *pattern);
    }
    *regex = g_regex_new(any->str, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, error);
    return *regex != NULL;
}

static gboolean read_properties(TkJob *job, const TkJob *defaults, const json_t *test,
                                GError **error) {
    const char *folder = json_string_value(property(test, "WORKING_DIRECTORY"));
    if (folder)
        tk_launch_set_folder(&job->launch, folder);
    job->tags = strings_of(property(test, "LABELS"));
    const json_t *timeout = property(test, "TIMEOUT");
    job->timeout = timeout ? json_number_value(timeout) : defaults->timeout;
    job->insists_on_timeout = timeout != NULL;
    job->most_turns = defaults->most_turns;
    job->repeat_rule = defaults->repeat_rule;
    job->must_fail = json_is_true(property(test, "WILL_FAIL"));
    job->required_files = strings_of(property(test, "REQUIRED_FILES"));
    job->locks = strings_of(property(test, "RESOURCE_LOCK"));
    job->runs_alone = json_is_true(property(test, "RUN_SERIAL"));
    job->is_fixture = property(test, "FIXTURES_SETUP") || property(test, "FIXTURES_CLEANUP");
    if (property(test, "SKIP_RETURN_CODE"))
        job->skip_status = (int)json_integer_value(property(test, "SKIP_RETURN_CODE"));
    if (json_is_true(property(test, "DISABLED"))) {
        job->refusal = g_strdup("disabled");
        job->refused_outcome = TK_OUTCOME_SKIPPED;
    } else if (!job->launch.command) {
        job->refusal = g_strdup("ctest cannot find its program: has it been built?");
        job->refused_outcome = TK_OUTCOME_ERROR;
    }

    g_auto(GStrv) own = strings_of(property(test, "ENVIRONMENT"));
    g_auto(GStrv) settings = tk_strings_join(defaults->launch.environment, own);
    g_auto(GStrv) modifications = strings_of(property(test, "ENVIRONMENT_MODIFICATION"));
    job->launch.environment = tk_ctest_environment(settings, modifications, error);
    return job->launch.environment &&
           read_pattern(test, "PASS_REGULAR_EXPRESSION", &job->pass_pattern, error) &&
           read_pattern(test, "FAIL_REGULAR_EXPRESSION", &job->fail_pattern, error) &&
           read_pattern(test, "SKIP_REGULAR_EXPRESSION", &job->skip_pattern, error);
}

static gboolean lists_overlap(const json_t *first, const json_t *second) {
    for (size_t left = 0; left < json_array_size(first); left++) {
        for (size_t right = 0; right < json_array_size(second); right++) {
            if (json_equal(json_array_get(first, left), json_array_get(second, right)))
                return TRUE;
        }
    }
    return FALSE;
}

/* ctest has already turned fixtures into DEPENDS. A clean-up depends on the tests that use its
 * fixture only for order; any other test may need what the one before it leaves behind. */
static void link_job(GPtrArray *jobs, GHashTable *numbers, const json_t *tests, guint number) {
    TkJob *job = jobs->pdata[number];
    const json_t *test = json_array_get(tests, number);
    g_auto(GStrv) names = strings_of(property(test, "DEPENDS"));
    for (GStrv name = names; name && *name; name++) {
        gpointer found = NULL;
        if (!g_hash_table_lookup_extended(numbers, *name, NULL, &found) ||
            GPOINTER_TO_UINT(found) == number)
            continue;
        TkJob *earlier = jobs->pdata[GPOINTER_TO_UINT(found)];
        const json_t *earlier_test = json_array_get(tests, GPOINTER_TO_UINT(found));
        g_ptr_array_add(job->after, earlier);
        earlier->is_fixture |= !property(test, "FIXTURES_CLEANUP");
        if (lists_overlap(property(test, "FIXTURES_REQUIRED"),
                          property(earlier_test, "FIXTURES_SETUP")))
            g_ptr_array_add(job->setups, earlier);
    }
}

static GPtrArray *read_jobs(const json_t *tests, const TkJob *defaults, GError **error) {
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < json_array_size(tests); number++) {
        const json_t *test = json_array_get(tests, number);
        const char *name = json_string_value(json_object_get(test, "name"));
        g_auto(GStrv) command = strings_of(json_object_get(test, "command"));
        TkJob *job = tk_job_new(name && *name ? name : "unnamed", TK_CTEST, (const char **)command);
        g_ptr_array_add(jobs, job);
        /* Different folders of a project may use the same name. */
        tk_job_name_apart(job, numbers);
        g_hash_table_insert(numbers, job->name, GUINT_TO_POINTER(number));
        if (!read_properties(job, defaults, test, error)) {
            g_prefix_error(error, "ctest's test %s: ", job->name);
            return NULL;
        }
    }
    for (guint number = 0; number < jobs->len; number++)
        link_job(jobs, numbers, tests, number);
    return g_steal_pointer(&jobs);
}

GPtrArray *tk_ctest_list(const TkListingRequest *request, GError **error) {
    g_autofree char *list =
        tk_ctest_ask(request->command, request->path, TK_CTEST_LIST_OPTION, error);
    if (!list)
        return NULL;
    json_error_t problem;
    g_autoptr(json_t) document = json_loads(list, 0, &problem);
    const json_t *tests = json_object_get(document, "tests");
    g_autoptr(TkJob) defaults = tk_ctest_defaults(request);
    if (json_array_size(tests) > 0)
        return read_jobs(tests, defaults, error);
    if (!document && *list)
        tk_fail(error, "%s: ctest's list is not JSON: line %d: %s", request->path, problem.line,
                problem.text);
    else
        tk_fail(error, "%s: ctest lists no tests", request->path);
    return NULL;
}
