#include "runners/frameworks/program.h"

#include "exec/listing.h"
#include "runners/frameworks/recognition.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/strings.h"

#include <math.h>
#include <stdlib.h>

static void free_case(gpointer data) {
    TkCase *own = data;
    g_free(own->spelling);
    g_free(own->name);
    g_free(own->file);
    g_ptr_array_unref(own->tags);
    g_string_free(own->message, TRUE);
    g_free(own);
}

GPtrArray *tk_cases_new(void) {
    return g_ptr_array_new_with_free_func(free_case);
}

TkCase *tk_cases_add(GPtrArray *cases, const char *spelling, const char *file, const char *line) {
    TkCase *own = g_new(TkCase, 1);
    *own = (TkCase){.spelling = g_strdup(spelling),
                    .file = g_strdup(file),
                    .line = strtoul(line, NULL, 10),
                    .tags = tk_strings_new(),
                    .outcome = TK_OUTCOME_UNKNOWN,
                    .seconds = NAN,
                    .message = g_string_new(NULL)};
    g_ptr_array_add(cases, own);
    return own;
}

/* The user's word holds for a program that hides its framework, such as a script. */
static const TkFramework *find_framework(const TkLaunch *launch, guint *position) {
    const TkFramework *found = tk_framework_find(launch, position);
    const TkRunner *runner = tk_runner_named(launch->runner);
    for (const TkFramework *const *own = tk_frameworks; !found && *own; own++) {
        *position = 0;
        found = (*own)->runner == runner && runner->listing ? *own : NULL;
    }
    return found;
}

TkCaseProgram *tk_case_program_new(const TkJob *job, double timeout) {
    guint position = 0;
    const TkFramework *framework = find_framework(&job->launch, &position);
    if (!framework)
        return NULL;
    TkCaseProgram program = {
        framework,
        tk_job_copy(job),
        position,
        tk_words_without((const char **)job->launch.command + position + 1, framework->reporting),
        tk_job_timeout(job, timeout),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .by_spelling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                             (GDestroyNotify)g_ptr_array_unref)};
    program.job->speaks_tap = FALSE;
    for (const char *const *name = framework->reporting_variables; name && *name; name++)
        tk_launch_set_variable(&program.job->launch, *name, NULL);
    return g_memdup2(&program, sizeof program);
}

void tk_case_program_free(TkCaseProgram *program) {
    tk_job_free(program->job);
    g_strfreev(program->arguments);
    g_hash_table_unref(program->by_name);
    g_hash_table_unref(program->by_spelling);
    g_clear_pointer(&program->cases, g_ptr_array_unref);
    g_free(program);
}

static int compare_places(gconstpointer first, gconstpointer second) {
    const TkCase *left = *(const TkCase *const *)first;
    const TkCase *right = *(const TkCase *const *)second;
    int order = strcmp(left->file, right->file);
    return order ? order : (left->line > right->line) - (left->line < right->line);
}

/* Those that share a name become name[1], name[2] and so on. */
static void name_namesakes(TkCaseProgram *program, const char *plain, GPtrArray *namesakes) {
    g_ptr_array_sort(namesakes, compare_places);
    for (guint index = 0, number = 1; index < namesakes->len; index++) {
        TkCase *own = namesakes->pdata[index];
        own->name = g_strdup(*plain ? plain : "unnamed");
        while (namesakes->len > 1 && g_hash_table_contains(program->by_spelling, own->name)) {
            g_free(own->name);
            own->name = g_strdup_printf("%s[%u]", plain, number++);
        }
        g_hash_table_insert(program->by_name, own->name, own);
    }
}

/* Reports lose the spaces around a name. */
static void name_cases(TkCaseProgram *program) {
    for (guint index = 0; index < program->cases->len; index++) {
        TkCase *own = program->cases->pdata[index];
        g_autofree char *plain = g_strstrip(g_strdup(own->spelling));
        if (!g_hash_table_contains(program->by_spelling, plain))
            g_hash_table_insert(program->by_spelling, g_strdup(plain), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(program->by_spelling, plain), own);
    }
    GHashTableIter iterator;
    gpointer plain = NULL;
    gpointer namesakes = NULL;
    g_hash_table_iter_init(&iterator, program->by_spelling);
    while (g_hash_table_iter_next(&iterator, &plain, &namesakes))
        name_namesakes(program, plain, namesakes);
}

gboolean tk_case_program_list(TkCaseProgram *program, GError **error) {
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    g_autofree char *path = folder ? g_build_filename(folder->path, "list.xml", NULL) : NULL;
    program->cases = path ? program->framework->list(program, path, error) : NULL;
    if (program->cases)
        name_cases(program);
    return program->cases != NULL;
}

TkCase *tk_case_program_find(const TkCaseProgram *program, const TkTest *test) {
    return g_hash_table_lookup(program->by_name,
                               test->case_name ? test->case_name : tk_test_own_name(test));
}

/* What follows "--" is not the framework's. */
static void set_arguments(const TkCaseProgram *program, TkLaunch *launch, GStrv arguments,
                          const char *const *options) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (guint index = 0; index <= program->position; index++)
        g_strv_builder_add(words, launch->command[index]);
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_strv_builder_add(words, *arguments);
    if (options)
        g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_addv(words, (const char **)arguments);
    tk_launch_set_command(launch, g_strv_builder_end(words));
}

TkJob *tk_case_program_job(const TkCaseProgram *program, const GPtrArray *chosen,
                           const char *report_path) {
    const TkFramework *framework = program->framework;
    TkJob *job = tk_job_copy(program->job);
    g_auto(GStrv) arguments = chosen ? framework->without_filters((const char **)program->arguments)
                                     : g_strdupv(program->arguments);
    g_auto(GStrv) choice = chosen ? framework->choose(program, chosen) : NULL;
    g_auto(GStrv) reporting = report_path ? framework->ask_for_report(report_path) : NULL;
    g_auto(GStrv) options = tk_strings_join(choice, reporting);
    set_arguments(program, &job->launch, arguments, (const char **)options);
    for (const char *const *name = framework->runner->variables; chosen && name && *name; name++)
        tk_launch_set_variable(&job->launch, *name, NULL);
    if (chosen && framework->skip_status)
        job->skip_status = framework->skip_status;
    return job;
}

gboolean tk_case_program_ask(const TkCaseProgram *program, const char *const *options,
                             TkProcessResult *result, GError **error) {
    g_auto(TkLaunch) launch = {0};
    tk_launch_copy(&launch, &program->job->launch);
    set_arguments(program, &launch, program->arguments, options);
    return tk_process_run(&(TkProcessRequest){.launch = &launch,
                                              .timeout = program->timeout,
                                              .is_question = TRUE},
                          result, error) &&
           (result->end != TK_PROCESS_INTERRUPTED || tk_fail_interrupted(error));
}

GPtrArray *tk_case_program_answer(const TkCaseProgram *program, GPtrArray *cases,
                                  const TkProcessResult *result, GError **error) {
    if (cases->len > 0)
        return cases;
    g_ptr_array_unref(cases);
    g_autofree char *complaint =
        tk_process_has_succeeded(result) ? g_strdup("") : tk_listing_complaint(result);
    tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "%s lists no tests%s%s",
                 program->job->launch.command[program->position], *complaint ? ": " : "",
                 complaint);
    return NULL;
}

char *tk_case_program_variable(const TkCaseProgram *program, const char *name) {
    g_auto(GStrv) environment = tk_environment_with(program->job->launch.environment);
    return g_strdup(g_environ_getenv(environment, name));
}

GPtrArray *tk_case_program_matches(const TkCaseProgram *program, const char *pattern) {
    GPtrArray *matches = g_ptr_array_new();
    g_autoptr(GPatternSpec) spec = g_pattern_spec_new(pattern);
    for (guint index = 0; index < program->cases->len; index++) {
        TkCase *own = program->cases->pdata[index];
        if (g_pattern_spec_match_string(spec, own->spelling))
            g_ptr_array_add(matches, own);
    }
    return matches;
}
