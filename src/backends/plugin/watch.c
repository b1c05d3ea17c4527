#include "backends/plugin/watch.h"

#include "backends/plugin/log.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    NANOSECONDS_BETWEEN_LOOKS = 250 * 1000 * 1000
};

typedef struct {
    TkPluginLog *log;
    off_t offset; /* up to which it has been read. There may be too many to keep open */
} Follower;

typedef struct {
    TkAttempt attempt;
    TkFolder *folder;
    int timer;
    TkHarvest harvest;
    GHashTable *followers; /* by path */
    GPtrArray *tests;      /* with distinct names */
    GHashTable *places;    /* in those, by name */
} Watch;

static void free_follower(gpointer data) {
    Follower *follower = data;
    tk_plugin_log_close(follower->log);
    g_free(follower);
}

/* A line that is still being written is read the next time. */
static void read_new_lines(Follower *follower, const char *path) {
    struct stat status;
    FILE *file =
        stat(path, &status) == 0 && status.st_size > follower->offset ? fopen(path, "re") : NULL;
    if (!file)
        return;
    g_autofree char *line = NULL;
    size_t capacity = 0;
    fseeko(file, follower->offset, SEEK_SET);
    for (ssize_t size = 0; (size = getline(&line, &capacity, file)) > 0 && line[size - 1] == '\n';
         follower->offset += size) {
        line[size - 1] = '\0';
        tk_plugin_log_read(follower->log, line);
    }
    fclose(file);
}

static int severity_of(const TkTest *test) {
    TkOutcome outcome = tk_test_latest_run(test)->outcome;
    return tk_outcome_is_failure(outcome) ? 2 : outcome == TK_OUTCOME_PASSED;
}

static void remove_blocks(TkFeatureSet **set, const TkFeatureSet *blocks) {
    g_autoptr(TkFeatureSet) old = *set;
    g_autoptr(GArray) items = tk_items_new();
    for (gsize index = 0; index < tk_feature_set_size(old); index++) {
        if (tk_feature_set_count(blocks, old->features[index]) == 0)
            tk_items_add(items, old->features[index], 1);
    }
    *set = items->len > 0 ? tk_feature_set_new(items) : NULL;
}

/* A test may run once in each of several environments. It then has all their work and their time,
 * and the worst of their outcomes. */
static void join(TkTest *test, TkTest *earlier) {
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
        if (!earlier->profile.sets[kind])
            continue;
        g_autoptr(GArray) items = tk_items_new();
        tk_items_add_set(items, earlier->profile.sets[kind]);
        tk_items_add_set(items, test->profile.sets[kind]);
        tk_feature_set_free(test->profile.sets[kind]);
        test->profile.sets[kind] = tk_feature_set_new(items);
        if (kind > TK_KIND_ARC)
            g_clear_pointer(&test->profile.sets[kind]->counts, g_free);
    }
    remove_blocks(&test->profile.sets[TK_KIND_BORROWED], test->profile.sets[TK_KIND_BLOCK]);
    for (guint index = 0; index < earlier->tags->len; index++)
        tk_test_add_tag(test, earlier->tags->pdata[index]);
    if (earlier->partial_reason)
        tk_test_mark_partial(test, earlier->partial_reason);
    TkRun *run = &g_array_index(test->runs, TkRun, 0);
    const TkRun *other = tk_test_latest_run(earlier);
    run->seconds += other->seconds;
    if (severity_of(earlier) > severity_of(test)) {
        g_free(run->message);
        *run = (TkRun){other->outcome, run->seconds, g_strdup(other->message)};
    }
}

static void take_tests(Watch *watch, GPtrArray *tests) {
    gsize count = 0;
    g_autofree TkTest **taken = (TkTest **)g_ptr_array_steal(tests, &count);
    for (gsize index = 0; index < count; index++) {
        gpointer place = NULL;
        if (g_hash_table_lookup_extended(watch->places, taken[index]->name, NULL, &place)) {
            g_autoptr(TkTest) earlier = watch->tests->pdata[GPOINTER_TO_UINT(place)];
            join(taken[index], earlier);
            watch->tests->pdata[GPOINTER_TO_UINT(place)] = taken[index];
            continue;
        }
        g_hash_table_insert(watch->places, g_strdup(taken[index]->name),
                            GUINT_TO_POINTER(watch->tests->len));
        g_ptr_array_add(watch->tests, taken[index]);
    }
}

static void read_logs(Watch *watch) {
    g_autoptr(GPtrArray) paths = tk_folder_list(watch->folder->path, TK_PLUGIN_LOG_PREFIX);
    for (guint index = 0; index < paths->len; index++) {
        Follower *follower = g_hash_table_lookup(watch->followers, paths->pdata[index]);
        if (!follower) {
            follower = g_new(Follower, 1);
            *follower = (Follower){tk_plugin_log_new(&watch->harvest)};
            g_hash_table_insert(watch->followers, g_strdup(paths->pdata[index]), follower);
        }
        read_new_lines(follower, paths->pdata[index]);
    }
    take_tests(watch, watch->harvest.finished);
}

static gboolean look(gpointer data) {
    Watch *watch = data;
    TkSession *session = watch->attempt.session;
    guint64 expiries = 0;
    TK_SESSION_LOCK(session);
    read_logs(watch);
    if (session->store_early)
        session->store_early(session->recorder, watch->attempt.job, watch->tests);
    return read(watch->timer, &expiries, sizeof expiries) > 0;
}

gpointer tk_plugin_watch(const TkPlugin *plugin, TkObservation *observation, GError **error) {
    TkSession *session = observation->attempt.session;
    const TkSessionOptions *options = &session->options;
    TkFolder *folder =
        tk_plugin_prepare(plugin, options->wants_profiles ? TK_PLUGIN_RECORD : TK_PLUGIN_OUTCOMES,
                          &options->scope, &observation->launch, error);
    if (!folder)
        return NULL;
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){observation->attempt,
                     folder,
                     timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK),
                     {plugin, &observation->attempt.job->launch, options, session->inventory},
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_follower),
                     tk_tests_new(),
                     tk_string_table_new()};
    tk_harvest_start(&watch->harvest, folder->path);
    struct timespec pause = {0, NANOSECONDS_BETWEEN_LOOKS};
    timerfd_settime(watch->timer, 0, &(struct itimerspec){pause, pause}, NULL);
    observation->request.watch = (TkProcessWatch){watch->timer, look, watch};
    return watch;
}

/* A test that its process did not live to finish has crashed, unless testkin ended that process. */
static void blame(const GPtrArray *unfinished, TkProcessEnd end, const TkRun *whole) {
    TkOutcome outcome = end == TK_PROCESS_TIMED_OUT ? TK_OUTCOME_TIMEOUT : TK_OUTCOME_CRASHED;
    for (guint index = 0; index < unfinished->len; index++) {
        tk_test_add_run(unfinished->pdata[index], outcome, NAN,
                        end == TK_PROCESS_EXITED ? "its process ended within it" : whole->message);
        tk_test_mark_partial(unfinished->pdata[index], "it was cut short");
    }
}

static gboolean explain_lack_of_tests(const TkHarvest *harvest, const TkProcessResult *process,
                                      const TkRun *whole, GError **error) {
    const char *complaint = strstr(process->output->str, "ERROR: ");
    const char *runners = harvest->plugin->runners;
    g_autofree char *guess =
        runners
            ? g_strdup_printf("testkin sees those of %s", runners)
            : g_strdup(
                  "none that testkin could observe: did it start them without its environment?");
    const char *cause = harvest->failure   ? harvest->failure
                        : harvest->refusal ? harvest->refusal
                        : complaint        ? complaint
                        : whole->message   ? whole->message
                                           : guess;
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "the command ran no test (%.*s)",
                        (int)strcspn(cause, "\n"), cause);
}

gboolean tk_plugin_collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                           GError **error) {
    Watch *watch = prepared;
    TkHarvest *harvest = &watch->harvest;
    const TkProcessResult *process = &observation->process;
    const TkRun *whole = tk_test_latest_run(result->tests->pdata[0]);
    TK_SESSION_LOCK(watch->attempt.session);
    read_logs(watch);
    g_hash_table_remove_all(watch->followers);
    if (process->end != TK_PROCESS_INTERRUPTED) {
        blame(harvest->unfinished, process->end, whole);
        take_tests(watch, harvest->unfinished);
        if (watch->tests->len == 0 && !observation->attempt.job->may_be_empty)
            return explain_lack_of_tests(harvest, process, whole, error);
    }
    gboolean is_explained =
        !tk_outcome_is_failure(whole->outcome) || process->end == TK_PROCESS_INTERRUPTED;
    for (guint index = 0; index < watch->tests->len; index++)
        is_explained |= tk_test_has_ever_failed(watch->tests->pdata[index]);
    if (harvest->failure || !is_explained)
        result->unexplained_failure =
            g_strdup(harvest->failure ? harvest->failure : whole->message);
    if (harvest->refusal)
        tk_inventory_note_gap(harvest->inventory, "some work went unseen", harvest->refusal);
    tk_job_result_set_tests(result, g_ptr_array_ref(watch->tests));
    result->has_boundaries = TRUE;
    return TRUE;
}

void tk_plugin_release(gpointer prepared) {
    Watch *watch = prepared;
    g_hash_table_unref(watch->followers);
    tk_harvest_clear(&watch->harvest);
    g_hash_table_unref(watch->places);
    g_ptr_array_unref(watch->tests);
    close(watch->timer);
    tk_folder_free(watch->folder);
    g_free(watch);
}

char *tk_plugin_explain_empty(const TkEmptyRecording *recording, const char *advice) {
    if (recording->options->scope.include || recording->options->scope.exclude)
        return g_strdup("they ran no code that --include and --exclude leave in");
    return tk_empty_recording_file(recording, TK_SOURCE_RECORDED) ? NULL : g_strdup(advice);
}
