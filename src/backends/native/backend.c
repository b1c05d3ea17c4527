/* Programs that `testkin cc` has built. Their probes count in memory that they share with testkin,
 * and mark where each test begins and ends. */
#include "backends/backend.h"

#include "backends/native/language.h"
#include "backends/native/mutation/mutator.h"
#include "backends/native/orphans.h"
#include "backends/native/recipe.h"
#include "backends/native/split.h"
#include "exec/check.h"
#include "record/empty_recording.h"
#include "record/observation.h"
#include "runners/advice.h"
#include "util/error.h"

/* Once a library that is opened at run time has probes, all its thread-local data must fit in
 * glibc's small reserve. That comes out of every thread's stack, so it is enlarged only a little.
 */
#define TLS_RESERVE "glibc.rtld.optional_static_tls=4096"

typedef struct {
    TkSession *session;
    TkProbeMap *probe_map;
    GPtrArray *orphans; /* the channels of jobs whose processes live on */
    GHashTable *texts;
} Native;

typedef struct {
    Native *native;
    TkChannel *channel;
    guint64 orphan_activity; /* before the command */
    guint tests_peeked;
} Watch;

static gboolean watches_any_command(const TkSessionOptions *options) {
    return !options->is_binary;
}

static gpointer start(TkSession *session) {
    Native *native = g_new(Native, 1);
    *native = (Native){session, tk_probe_map_new(session->inventory),
                       g_ptr_array_new_with_free_func((GDestroyNotify)tk_channel_free),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev)};
    return native;
}

static void stop(gpointer state) {
    Native *native = state;
    g_ptr_array_unref(native->orphans);
    g_hash_table_unref(native->texts);
    tk_probe_map_free(native->probe_map);
    g_free(native);
}

static gpointer prepare(gpointer state, TkObservation *observation, GError **error) {
    Native *native = state;
    TkChannel *channel = tk_channel_new(&native->session->options.functions, error);
    if (!channel)
        return NULL;
    if (observation->attempt.job->split != TK_SPLIT_NONE)
        tk_channel_take_roster(channel);
    tk_launch_prepend_variable(&observation->launch, "GLIBC_TUNABLES", TLS_RESERVE, ":");
    tk_launch_set_variable(&observation->launch, TK_WIRE_VARIABLE, tk_channel_path(channel));
    observation->request.mark = tk_channel_mark(channel);
    TK_SESSION_LOCK(native->session);
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){native, channel, tk_orphans_activity(native->orphans)};
    return watch;
}

static void release(gpointer prepared) {
    Watch *watch = prepared;
    g_clear_pointer(&watch->channel, tk_channel_free);
    g_free(watch);
}

static GPtrArray *peek(gpointer prepared, const TkObservation *observation) {
    Watch *watch = prepared;
    Native *native = watch->native;
    gboolean was_damaged = tk_channel_is_damaged(watch->channel);
    GPtrArray *tests = tk_split_so_far(
        &(TkFinishedRun){observation->attempt.job, &observation->process, watch->channel,
                         native->probe_map, &native->session->options},
        &watch->tests_peeked);
    /* A record may have been half written. */
    if (!was_damaged)
        tk_channel_forget_damage(watch->channel);
    return tests;
}

static const char *find_gap(const Watch *watch, gboolean is_outlived) {
    if (tk_channel_is_damaged(watch->channel))
        return "the program overwrote its own recording";
    if (tk_channel_trouble(watch->channel) & TK_WIRE_TROUBLE_SPACE)
        return "its recording outgrew the memory for it";
    if (is_outlived)
        return "a process that it started was still running at its end";
    return tk_orphans_activity(watch->native->orphans) != watch->orphan_activity
               ? "a process that an earlier test left running was at work meanwhile"
               : NULL;
}

static gboolean collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                        GError **error) {
    Watch *watch = prepared;
    Native *native = watch->native;
    const TkJob *job = observation->attempt.job;
    if (tk_channel_trouble(watch->channel) == TK_WIRE_TROUBLE_VERSION &&
        !tk_channel_is_damaged(watch->channel))
        return tk_fail(error, "%s runs code that another version of testkin built: rebuild it",
                       job->name);
    gboolean is_outlived =
        observation->process.end != TK_PROCESS_INTERRUPTED && tk_orphans_outlive(watch->channel);

    TK_SESSION_LOCK(native->session);
    tk_split(&(TkFinishedRun){job, &observation->process, watch->channel, native->probe_map,
                              &native->session->options, native->texts},
             result);
    result->gap = find_gap(watch, is_outlived);
    if (is_outlived)
        g_ptr_array_add(native->orphans, g_steal_pointer(&watch->channel));
    return TRUE;
}

static char *explain_empty(const TkEmptyRecording *recording) {
    TkLaunch launch = tk_empty_recording_launch(recording);
    char *advice = tk_empty_recording_saw_code(recording) ? NULL : tk_advice_for_language(&launch);
    if (advice)
        return advice;
    if (!tk_empty_recording_saw_code(recording))
        return g_strdup_printf(
            "%swas the program built with \"testkin cc\"? Rebuild it from clean, its C++ too; if "
            "it cannot be, use --binary; for other languages, see \"testkin import --help\"",
            recording->summary->outcomes[TK_OUTCOME_PASSED] ? "" : "can the commands be run, and ");
    if (recording->options->functions.tests && !recording->has_boundaries)
        return g_strdup("no function that matches --test-function ran; does the glob fit their "
                        "names, and were they built with \"testkin cc\" and not inlined "
                        "(-fno-inline)?");
    return NULL;
}

#define COMPILE_AND_RECORD                                                                         \
    "echo 'int main(int count, char **words) { return count > 1 && !words[1]; }' > sample.c && "   \
    "\"$0\" cc \"$1\" sample.c -o sample && \"$0\" record -- ./sample"

static const TkCheck checks[] = {
    {"record C with gcc", "gcc", "gcc", COMPILE_AND_RECORD},
    {"record C with clang", "clang", "clang", COMPILE_AND_RECORD},
    {NULL},
};

static const char *const system_folders[] = {
    "/usr/include",          "/usr/local/include", "/usr/src/googletest",
    "*/include/c++",         "*/lib/gcc",          "*/lib/clang",
    "*/sysroot/usr/include", "*/boost/test",       NULL};

static const char *const test_folders[] = {"googletest*", "googlemock*", "gtest",
                                           "gmock",       "[Cc]atch2",   "doctest",
                                           "cmocka",      "[Cc]mock",    NULL};

static const char *const test_files[] = {
    "unity.[ch]",          "unity_*.[ch]", "cmocka.*",   "catch.hpp", "doctest.h",
    "catch_amalgamated.*", "munit.[ch]",   "greatest.h", "acutest.h", "utest.h",
    "minunit.h",           "gtest*.cc",    "gmock*.cc",  NULL};

const TkBackend tk_native_backend = {
    .name = TK_NATIVE_BACKEND,
    .languages = tk_native_languages,
    .paths = {system_folders, test_folders, test_files},
    .watches_any_command = watches_any_command,
    .start = start,
    .stop = stop,
    .prepare = prepare,
    .peek = peek,
    .collect = collect,
    .release = release,
    .explain_empty = explain_empty,
    .recall_options = tk_native_recall_options,
    .mutator = &tk_native_mutator,
    .checks = checks,
};
