/* Maven, whose Surefire runs the tests. */
#include "exec/check.h"
#include "exec/job.h"
#include "runners/junit_names.h"

#include <string.h>

/* With a later phase, Surefire would take the integration tests for its own. */
static gboolean can_run_subsets(const TkJob *job) {
    return g_strv_contains((const char **)job->launch.command, "test");
}

/* A module that holds none of the tests is no error, and a failure must not stop the next. */
static TkJob *job_for(gpointer state, const char *const *selectors, G_GNUC_UNUSED GError **error) {
    const TkJunitMethods *methods = state;
    g_autoptr(GString) option = g_string_new("-Dtest=");
    for (const char *const *selector = selectors; *selector; selector++) {
        g_string_append_printf(option, "%s%s", selector > selectors ? "," : "", *selector);
        if (strchr(*selector, '#') && g_hash_table_contains(methods->repeated, *selector))
            g_string_append_printf(option, "+%s[*]", strchr(*selector, '#') + 1);
    }
    TkJob *job = tk_junit_job(methods);
    tk_launch_add_words(&job->launch,
                        (const char *[]){option->str, "-Dsurefire.failIfNoSpecifiedTests=false",
                                         "-DfailIfNoTests=false",
                                         "-Dmaven.test.failure.ignore=true", NULL});
    return job;
}

static gboolean can_exclude(const char *key, G_GNUC_UNUSED GHashTable *kept) {
    return !strpbrk(key, "*?+,!%\n\r") && strchr(key, '#') == strrchr(key, '#');
}

static gboolean has_inner_classes(const TkSuite *suite) {
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const char *name = tk_suite_test(suite, number)->name;
        if (name[strcspn(name, "$[")] == '$')
            return TRUE;
    }
    return FALSE;
}

/* Surefire's file of exclusions. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) keys = tk_junit_exclusions(selection, can_exclude, error);
    if (!keys)
        return FALSE;
    g_string_append(selection->text, "# The tests that testkin leaves out.\n");
    /* Any exclusion drops the default one of inner classes. The project may have dropped it too, to
     * run them. Only those that Surefire would now find are named, so that a new @Nested one runs.
     */
    if (keys->len > 0 && !has_inner_classes(selection->suite))
        g_string_append(selection->text, "**/*$*Test\n**/*$*Tests\n**/*$*TestCase\n**/Test*$*\n");
    for (guint index = 0; index < keys->len; index++) {
        const char *key = keys->pdata[index];
        const char *method = strchr(key, '#');
        g_string_append(selection->text, key);
        if (method)
            g_string_append_printf(selection->text, "+%s[*]", method + 1);
        g_string_append_c(selection->text, '\n');
    }
    tk_selection_note(selection,
                      "the file needs Surefire 3.0.0-M6 or later, and -Dtest overrides it");
    selection->usage = g_strdup("mvn test -Dsurefire.excludesFile=\"$(realpath FILE)\"");
    return TRUE;
}

static TkJob *job_for_others(gpointer state, const TkSuite *suite, GError **error) {
    g_autofree char *path = NULL;
    TkJob *job = tk_junit_job_without(state, suite, &path, error);
    g_autofree char *option = g_strconcat("-Dsurefire.excludesFile=", path, NULL);
    if (job)
        tk_launch_add_words(&job->launch,
                            (const char *[]){option, "-DfailIfNoTests=false",
                                             "-Dmaven.test.failure.ignore=true", NULL});
    return job;
}

static const TkSubsets subsets = {TK_JUNIT_SUBSETS, .applies = can_run_subsets, .job_for = job_for,
                                  .job_for_others = job_for_others};

const TkRunner tk_maven_runner = {
    .name = "maven",
    .program = "mvnw?",
    .idle_words = {"-[qBoeXUV]|-ntp|-fae|-fn|-T\\w+|clean|--(quiet|batch-mode|offline|fail-at-end)",
                   "-T|--threads"},
    .filter_variable = "MAVEN_ARGS",
    .filter_options = "-D(test|(excludedG|g)roups|surefire\\.)|-pl|--projects",
    .subsets = &subsets,
    .write_selection = write_selection,
    .unit_of = tk_junit_key_of,
    .checks = (const TkCheck[]){{"record Maven", "mvn", "maven", TK_CHECK_VERSION}, {NULL}},
};
