/* Loads the agent into every JVM that a command starts, and gathers their tests. */
#include "backends/backend.h"

#include "backends/jvm/language.h"
#include "backends/jvm/log.h"
#include "backends/jvm/mutator.h"
#include "backends/jvm/setting.h"
#include "backends/jvm/wire/java_log.h"
#include "exec/check.h"
#include "record/empty_recording.h"
#include "record/observation.h"
#include "util/folder.h"
#include "util/output.h"
#include "util/strings.h"
#include "util/support.h"

#include <string.h>

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"

static gboolean watches_any_command(const TkSessionOptions *options) {
    return !options->is_binary;
}

/* The state is the agent's path, which a build without a JDK lacks. */
static gpointer start(G_GNUC_UNUSED TkSession *session) {
    return tk_support_file(TK_JAVA_AGENT, NULL);
}

static gboolean add_agent(const char *agent, const char *folder, TkLaunch *launch, GError **error) {
    char quote = strchr(agent, '"') || strchr(folder, '"') ? '\'' : '"';
    g_autofree char *option = g_strdup_printf("%c-agentpath:%s=%s%c", quote, agent, folder, quote);
    const TkRunner *runner = tk_runner_recognising((const char **)launch->command);
    if (runner && runner->pass_variable)
        return runner->pass_variable(launch, OPTIONS_VARIABLE, option, folder, error);
    tk_launch_prepend_variable(launch, OPTIONS_VARIABLE, option, " ");
    return TRUE;
}

/* Returns the folder of the JVMs' logs. */
static gpointer prepare(gpointer agent, TkObservation *observation, GError **error) {
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    const TkSessionOptions *options = &observation->attempt.session->options;
    if (!folder ||
        !tk_java_scope_write(folder->path, options->has_calls ? TK_JAVA_MODE_CALLS : NULL,
                             &options->scope, error) ||
        (agent && !add_agent(agent, folder->path, &observation->launch, error)))
        return NULL;
    return g_steal_pointer(&folder);
}

/* A test that ran again, or that shares its name with another, becomes name[#2]. After a failure
 * it may well be a second try. */
static void make_names_distinct(const GPtrArray *tests, const TkJob *job) {
    g_autoptr(GHashTable) uses = tk_string_table_new();
    g_autoptr(GHashTable) failures = tk_string_table_new();
    for (guint index = 0; index < tests->len; index++) {
        TkTest *test = tests->pdata[index];
        if (tk_test_has_ever_failed(test))
            g_hash_table_add(failures, g_strdup(test->name));
        else if (g_hash_table_contains(failures, test->name))
            tk_test_add_tag(test, TK_TAG_FLAKY);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, test->name)) + 1;
        g_autofree char *own =
            number > 1 ? g_strdup_printf("%s[#%u]", test->name, number) : g_strdup(test->name);
        g_hash_table_insert(uses, test->name, GUINT_TO_POINTER(number));
        test->name = job->is_anonymous ? g_strdup(own) : g_strconcat(job->name, "/", own, NULL);
    }
}

/* A test that its JVM did not live to finish has crashed, unless testkin ended that JVM. */
static void blame_testkin(TkRun *run, TkProcessEnd end) {
    if (run->outcome == TK_OUTCOME_CRASHED && end == TK_PROCESS_INTERRUPTED)
        run->outcome = TK_OUTCOME_UNKNOWN;
    else if (run->outcome == TK_OUTCOME_CRASHED && end == TK_PROCESS_TIMED_OUT)
        run->outcome = TK_OUTCOME_TIMEOUT;
}

/* The JVMs' tests take the place of a job that is one test. If they ran none, what they did goes to
 * that one test, unless it has a profile of native code. */
static gboolean collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                        G_GNUC_UNUSED GError **error) {
    const TkFolder *folder = prepared;
    TkSession *session = observation->attempt.session;
    if (result->has_boundaries)
        return TRUE;
    TK_SESSION_LOCK(session);
    TkTest *whole = result->tests->pdata[0];
    g_autoptr(GPtrArray) tests =
        tk_java_logs_read(folder->path, &observation->attempt.job->launch, session->inventory,
                          session->options.is_light, whole);
    if (tests->len == 0)
        return TRUE;
    gboolean is_explained = !tk_outcome_is_failure(tk_test_latest_run(whole)->outcome);
    for (guint index = 0; index < tests->len; index++) {
        TkRun *own = &g_array_index(((TkTest *)tests->pdata[index])->runs, TkRun, 0);
        is_explained |= tk_outcome_is_failure(own->outcome);
        blame_testkin(own, observation->process.end);
    }
    if (!is_explained)
        result->unexplained_failure = g_strdup(tk_test_latest_run(whole)->message);
    make_names_distinct(tests, observation->attempt.job);
    tk_job_result_set_tests(result, g_steal_pointer(&tests));
    result->has_boundaries = TRUE;
    return TRUE;
}

static GPtrArray *peek(gpointer prepared, const TkObservation *observation) {
    const TkSession *session = observation->attempt.session;
    const TkJob *job = observation->attempt.job;
    GPtrArray *tests = tk_java_logs_read(((const TkFolder *)prepared)->path, &job->launch,
                                         session->inventory, TRUE, NULL);
    make_names_distinct(tests, job);
    return tests;
}

static char *explain_failure(const TkRun *whole) {
    g_auto(GStrv) excerpt = tk_output_excerpt(whole->message ? whole->message : "");
    g_autofree char *cause = g_strjoinv(" / ", excerpt);
    return g_strdup_printf("the build failed before any test ran (%s)", cause);
}

static char *explain_empty(const TkEmptyRecording *recording) {
    GStrv command = tk_empty_recording_launch(recording).command;
    if (tk_empty_recording_saw_code(recording) || !command ||
        !tk_command_is((const char **)command, "java|mvnw?|gradlew?|ant"))
        return NULL;
    const TkRun *whole = tk_test_latest_run(recording->tests->pdata[0]);
    if (!recording->has_boundaries && tk_outcome_is_failure(whole->outcome))
        return explain_failure(whole);
    g_autofree char *agent = tk_support_file(TK_JAVA_AGENT, NULL);
    if (!agent)
        return g_strdup(
            "testkin was built without a JDK: install default-jdk-headless, and build it again");
    const char *const *include = recording->options->scope.include;
    if (recording->has_boundaries && include && *include)
        return g_strdup("they ran no class that --include matches; for Java it takes dotted names, "
                        "such as org.acme");
    if (recording->has_boundaries)
        return g_strdup("they ran no class of the application; if it loads from a jar, name its "
                        "package with --include");
    return g_strdup("no JUnit or TestNG test ran; were they skipped, or did the build "
                    "remove " OPTIONS_VARIABLE "?");
}

static const TkCheck checks[] = {
    {"record Java", "javac", "default-jdk-headless",
     "echo 'class Sample { public static void main(String[] words) {} }' > Sample.java && "
     "\"$1\" Sample.java && \"$0\" record -- java -cp . Sample",
     TK_JAVA_AGENT, "default-jdk-headless"},
    {NULL},
};

const TkBackend tk_jvm_backend = {
    .name = "jvm",
    .languages = (const TkLanguage *const[]){&tk_java_language, NULL},
    .watches_any_command = watches_any_command,
    .start = start,
    .stop = g_free,
    .prepare = prepare,
    .peek = peek,
    .collect = collect,
    .release = (GDestroyNotify)tk_folder_free,
    .explain_empty = explain_empty,
    .mutator = &tk_java_mutator,
    .checks = checks,
};
