#include "exec/listing.h"

#include "exec/suite_name.h"
#include "util/error.h"
#include "util/output.h"
#include "util/paths.h"
#include "util/strings.h"

#include <stdlib.h>

char *tk_listing_choices(const char *last_separator) {
    g_autoptr(GPtrArray) choices = tk_strings_new();
    for (const TkRunner *const *runner = tk_runners; *runner; runner++) {
        if ((*runner)->listing)
            g_ptr_array_add(
                choices, g_strdup_printf("--%s %s", (*runner)->name, (*runner)->listing->argument));
    }
    g_ptr_array_add(choices, g_strdup("-- COMMAND"));
    return tk_strings_as_choices(choices, last_separator);
}

gboolean tk_program_check(const char *program, GError **error) {
    g_autofree char *path = g_find_program_in_path(program);
    return path || tk_fail_with(error, TK_ERROR_NOT_STARTED,
                                "%s: no such program, or it is not executable", program);
}

/* NULL if the command is to stay plain. The user may have asked for another way to observe it than
 * its runner's own. */
static const TkRunner *find_runner(const TkSuiteSource *source, const TkSessionOptions *options) {
    const TkRunner *runner = source->name ? NULL : tk_runner_recognising(source->command);
    if (!runner && !source->name)
        runner = tk_framework_of(&(TkLaunch){.command = (GStrv)source->command});
    if (!runner || (runner->backend && options->is_binary) ||
        ((runner->backend || runner->is_framework) && options->functions.tests))
        return NULL;
    return tk_runner_takes_over(runner) ? runner : NULL;
}

/* Where success means failing, or printing something, it says nothing of a program's single tests.
 * A fixture may not bear being run again in parts. */
GPtrArray *tk_listing_jobs(const TkRunner *runner, const TkListingRequest *request,
                           GError **error) {
    GPtrArray *jobs = runner->listing->list(request, error);
    g_auto(GStrv) lasting = request->command && runner->listing->lasting_part
                                ? runner->listing->lasting_part(request->command)
                                : g_strdupv((GStrv)request->command);
    for (guint index = 0; jobs && index < jobs->len; index++) {
        TkJob *job = jobs->pdata[index];
        job->launch.listed_by = g_strdupv(lasting);
        if (!runner->listing->has_users_names && !job->must_fail && !job->pass_status)
            job->split = job->is_fixture || job->pass_pattern ? TK_SPLIT_FUNCTIONS : TK_SPLIT_ANY;
    }
    return jobs;
}

/* Each package of a project may have its own tests, and the same command for them. */
static char *name_suite(const char *const *command, const TkScope *scope) {
    g_autofree char *name = tk_suite_name_of(command);
    g_autofree char *folder = realpath(".", NULL);
    return folder && tk_path_is_within(folder, scope->root)
               ? g_strconcat(name, " in ", tk_scope_name(scope, folder), NULL)
               : g_steal_pointer(&name);
}

static gboolean list_path(const TkRunner *runner, const char *const *command, TkListing *listing,
                          GError **error) {
    g_autofree char *path = NULL;
    g_auto(GStrv) own = runner->listing->read_command(command, &path, error);
    if (!own)
        return FALSE;
    if (strchr(own[0], '/')) {
        g_autofree char *typed = own[0];
        own[0] = g_canonicalize_filename(typed, NULL);
    }
    listing->path = realpath(path, NULL);
    listing->jobs =
        tk_listing_jobs(runner, &(TkListingRequest){path, (const char **)own, TRUE}, error);
    return listing->jobs != NULL;
}

static gboolean list_command(const TkSuiteSource *source, const TkSessionOptions *options,
                             TkListing *listing, GError **error) {
    if (!tk_program_check(source->command[0], error))
        return FALSE;
    const TkRunner *runner = find_runner(source, options);
    g_auto(GStrv) masked = tk_command_masked(source->command);
    listing->suite = source->name ? g_strconcat(TK_NAMED_SUITE, source->name, NULL)
                                  : name_suite((const char **)masked, &options->scope);
    if (runner && runner->listing && runner->listing->read_command)
        return list_path(runner, source->command, listing, error);
    g_autofree char *line = g_strjoinv(" ", masked);
    g_autoptr(TkJob) job = tk_job_new(source->name ? source->name : line,
                                      runner ? runner->name : TK_PLAIN_COMMAND, source->command);
    job->is_anonymous = source->name == NULL;
    job->split = source->name ? TK_SPLIT_NONE : TK_SPLIT_ANY;
    job->echo = source->echo;
    job->skip_status = TK_USUAL_SKIP_STATUS;
    if (runner && runner->list_command) {
        listing->jobs = runner->list_command(&job->launch, error);
    } else {
        listing->jobs = tk_jobs_new();
        g_ptr_array_add(listing->jobs, g_steal_pointer(&job));
    }
    return listing->jobs != NULL;
}

static gboolean list_option(const TkSuiteSource *source, const TkSessionOptions *options,
                            TkListing *listing, GError **error) {
    listing->path = realpath(source->path, NULL);
    listing->suite = g_strjoin(
        " ", source->runner->name,
        listing->path ? tk_scope_name(&options->scope, listing->path) : source->path, NULL);
    listing->jobs =
        tk_listing_jobs(source->runner, &(TkListingRequest){source->path, NULL, TRUE}, error);
    return listing->jobs != NULL;
}

/* They move from testkin's environment into the jobs', so that they are stored with the tests. */
static void adopt_filters(const GPtrArray *jobs) {
    g_auto(GStrv) environment = g_get_environ();
    for (GStrv setting = environment; *setting; setting++) {
        if (!tk_is_filter_setting(*setting))
            continue;
        for (guint index = 0; index < jobs->len; index++) {
            TkLaunch *launch = &((TkJob *)jobs->pdata[index])->launch;
            g_auto(GStrv) own = launch->environment;
            launch->environment = tk_strings_join((char *[]){*setting, NULL}, own);
        }
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        g_unsetenv(name);
    }
}

gboolean tk_listing_make(const TkSuiteSource *source, const TkSessionOptions *options,
                         TkListing *listing, GError **error) {
    if (!(source->runner ? list_option : list_command)(source, options, listing, error))
        return FALSE;
    adopt_filters(listing->jobs);
    for (guint index = 0; options->functions.tests && index < listing->jobs->len; index++)
        ((TkJob *)listing->jobs->pdata[index])->split = TK_SPLIT_NONE;
    return TRUE;
}

void tk_listing_clear(TkListing *listing) {
    g_clear_pointer(&listing->jobs, g_ptr_array_unref);
    g_clear_pointer(&listing->suite, g_free);
    g_clear_pointer(&listing->path, g_free);
}

/* Some runners complain on their standard output. */
char *tk_listing_complaint(const TkProcessResult *result) {
    const GString *text = result->errors && result->errors->len ? result->errors : result->output;
    g_auto(GStrv) excerpt = tk_output_excerpt(text ? text->str : "");
    for (GStrv part = excerpt; *part; part++)
        g_strstrip(*part);
    return g_strjoinv(" / ", excerpt);
}

char *tk_listing_ask_or_say(const TkLaunch *launch, const char *failure, GError **error) {
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_process_ask(launch, &result, &cause))
        return g_string_free(g_steal_pointer(&result.output), FALSE);
    g_autofree char *detail = tk_listing_complaint(&result);
    tk_fail_with(error, cause->code, "%s: %s%s%s", failure, cause->message, *detail ? ": " : "",
                 detail);
    return NULL;
}

char *tk_listing_ask(const TkLaunch *launch, GError **error) {
    g_auto(GStrv) masked = tk_command_masked((const char **)launch->command);
    g_autofree char *line = g_strjoinv(" ", masked);
    g_autofree char *failure = g_strdup_printf("\"%s\" could not list the tests", line);
    return tk_listing_ask_or_say(launch, failure, error);
}
