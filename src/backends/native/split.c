#include "backends/native/split.h"

#include "backends/native/framework_output.h"
#include "backends/native/harvest.h"
#include "backends/native/recipe.h"
#include "util/strings.h"

#include <math.h>
#include <string.h>

/* Check's START_TEST(name) defines the function name_fn. */
#define CHECK_SUFFIX "_fn"

/* Such a process is recorded, but no mutant would reach it. */
#define LOST_VARIABLE "it starts a program with an environment of its own"

/* A test's own segment, and the counter sets of it and its fixtures. */
typedef struct {
    const TkWireSegment *segment;
    char *name;
    GArray *views;
} Part;

typedef struct {
    const TkFinishedRun *run;
    TkOutcome outcome; /* of the whole command */
    char *message;
    const GArray *outside;   /* of TkFunctionTrace; NULL while the command runs */
    GHashTable *occurrences; /* by the names of segments */
} Splitter;

static GArray *new_views(void) {
    return g_array_new(FALSE, FALSE, sizeof(TkCounterSetView));
}

static void clear_part(gpointer data) {
    Part *part = data;
    g_free(part->name);
    g_array_unref(part->views);
}

/* Set-up goes to the test after it, and tear-down to the test before. */
static GArray *find_parts(TkChannel *channel, const GArray *segments, GArray *outside) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, clear_part);
    g_autoptr(GArray) upcoming = new_views();
    for (guint index = 0; index < segments->len; index++) {
        const TkWireSegment *segment = &g_array_index(segments, TkWireSegment, index);
        GArray *views = segment->role == TK_WIRE_SETUP ? upcoming : outside;
        if (segment->role == TK_WIRE_TEST_FUNCTION || segment->role == TK_WIRE_MARKED_TEST) {
            Part part = {segment, tk_channel_string(channel, segment->name), upcoming};
            g_array_append_val(parts, part);
            views = upcoming;
            upcoming = new_views();
        } else if (segment->role == TK_WIRE_TEARDOWN && parts->len > 0) {
            views = g_array_index(parts, Part, parts->len - 1).views;
        }
        tk_channel_counter_sets(channel, segment, views);
    }
    g_array_append_vals(outside, upcoming->data, upcoming->len);
    return parts;
}

static void remove_check_suffixes(GArray *parts) {
    for (guint index = 0; index < parts->len; index++) {
        const Part *part = &g_array_index(parts, Part, index);
        if (part->segment->role != TK_WIRE_TEST_FUNCTION ||
            !g_str_has_suffix(part->name, CHECK_SUFFIX))
            return;
    }
    for (guint index = 0; index < parts->len; index++) {
        char *name = g_array_index(parts, Part, index).name;
        name[strlen(name) - strlen(CHECK_SUFFIX)] = '\0';
    }
}

/* Tests that share a name, such as the turns of a loop test, become name[1], name[2], ... */
static GStrv distinct_names(const TkJob *job, const GArray *parts) {
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < parts->len; index++) {
        char *name = g_array_index(parts, Part, index).name;
        g_hash_table_insert(uses, name, GUINT_TO_POINTER(g_hash_table_contains(uses, name)));
    }
    GStrv names = g_new0(char *, parts->len + 1);
    for (guint index = 0; index < parts->len; index++) {
        char *name = g_array_index(parts, Part, index).name;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name));
        g_autofree char *own = g_strdup(*name ? name : "unnamed");
        if (number > 0) {
            do {
                g_free(own);
                own = g_strdup_printf("%s[%u]", name, number++);
            } while (g_hash_table_contains(uses, own));
            g_hash_table_insert(uses, name, GUINT_TO_POINTER(number));
        }
        names[index] = job->is_anonymous ? g_strdup(own) : g_strconcat(job->name, "/", own, NULL);
    }
    return names;
}

static gboolean was_cut_short(const Splitter *splitter) {
    return splitter->run->result->end != TK_PROCESS_EXITED;
}

/* For a marked test the name is of no use, and the outcome is ignored. */
static GArray *read_outcomes(const Splitter *splitter, const GArray *parts) {
    g_autofree const char **names = g_new0(const char *, parts->len + 1);
    for (guint index = 0; index < parts->len; index++)
        names[index] = g_array_index(parts, Part, index).name;
    /* A command that failed, or had to, says nothing about each of its parts. */
    gboolean is_telling =
        !tk_outcome_is_failure(splitter->outcome) && !splitter->run->job->must_fail;
    return tk_framework_outcomes(splitter->run->result->output, names,
                                 is_telling ? splitter->outcome : TK_OUTCOME_UNKNOWN);
}

static TkRun judge_part(const Splitter *splitter, const TkWireSegment *segment, TkRun reported) {
    static const TkOutcome marked[] = {TK_OUTCOME_UNKNOWN, TK_OUTCOME_PASSED, TK_OUTCOME_FAILED,
                                       TK_OUTCOME_SKIPPED};
    if (segment->role == TK_WIRE_MARKED_TEST)
        reported = (TkRun){segment->outcome < G_N_ELEMENTS(marked) ? marked[segment->outcome]
                                                                   : TK_OUTCOME_FAILED};
    if (!segment->ended && was_cut_short(splitter) && reported.outcome == TK_OUTCOME_UNKNOWN)
        return (TkRun){splitter->outcome, NAN, splitter->message};
    return reported;
}

static GArray *new_traces(void) {
    return g_array_new(FALSE, FALSE, sizeof(TkFunctionTrace));
}

static void give_recipe(const TkFinishedRun *run, TkNativeTest own, TkTest *test) {
    own.globs = &run->options->functions;
    const char *last = run->job->launch.command[g_strv_length(run->job->launch.command) - 1];
    own.last_word = strrchr(last, ' ') ? strrchr(last, ' ') + 1 : last;
    if (run->options->wants_profiles && !tk_profile_is_empty(&test->profile))
        test->recipe = tk_native_recipe(&own, run->channel, run->texts);
}

static void add_test_code(GArray *items, const GArray *traces) {
    for (guint index = 0; traces && index < traces->len; index++) {
        guint32 site = g_array_index(traces, TkFunctionTrace, index).site;
        if (site != TK_NO_SITE)
            tk_items_add(items, tk_feature(site, 0), 1);
    }
}

/* What runs around the tests of a program runs for each of them. `outside` may be NULL. */
static void give_test_code(TkTest *test, const GArray *traces, const GArray *outside) {
    g_autoptr(GArray) items = tk_items_new();
    add_test_code(items, traces);
    add_test_code(items, outside);
    if (items->len > 0)
        test->profile.sets[TK_KIND_TEST_CODE] = tk_feature_set_new(items);
}

static void harvest_part(const Splitter *splitter, const Part *part, TkTest *test) {
    const TkFinishedRun *run = splitter->run;
    g_autoptr(GArray) traces = new_traces();
    tk_harvest(run->channel, run->probe_map, part->views, run->options->is_light, &test->profile,
               traces);
    give_test_code(test, traces, splitter->outside);
    if (!splitter->outside)
        return;
    char *name = tk_channel_string(run->channel, part->segment->name);
    guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(splitter->occurrences, name));
    give_recipe(
        run, (TkNativeTest){part->segment->role, name, occurrence, NULL, traces, splitter->outside},
        test);
    g_hash_table_insert(splitter->occurrences, name, GUINT_TO_POINTER(occurrence + 1));
}

static TkTest *test_of_part(const Splitter *splitter, const Part *part, const char *name,
                            TkRun reported) {
    const TkWireSegment *segment = part->segment;
    TkTest *test = tk_test_new(name);
    reported = judge_part(splitter, segment, reported);
    double seconds = segment->ended >= segment->started
                         ? (double)(segment->ended - segment->started) / 1e9
                         : NAN;
    tk_test_add_run(test, reported.outcome, seconds, reported.message);
    harvest_part(splitter, part, test);
    if (segment->overlapped)
        tk_test_mark_partial(test, "it ran at the same time as another test of its command");
    if (segment->lost_variable)
        tk_test_mark_partial(test, LOST_VARIABLE);
    if (!segment->ended && was_cut_short(splitter))
        tk_test_mark_partial(test, "it was cut short");
    return test;
}

static void split_parts(const Splitter *splitter, GArray *parts, TkJobResult *result) {
    remove_check_suffixes(parts);
    g_autoptr(GArray) outcomes = read_outcomes(splitter, parts);
    g_auto(GStrv) names = distinct_names(splitter->run->job, parts);
    gboolean is_explained = !tk_outcome_is_failure(splitter->outcome);
    GPtrArray *tests = tk_tests_new();
    for (guint index = 0; index < parts->len; index++) {
        TkTest *test = test_of_part(splitter, &g_array_index(parts, Part, index), names[index],
                                    g_array_index(outcomes, TkRun, index));
        is_explained |= tk_outcome_is_failure(tk_test_latest_run(test)->outcome);
        g_ptr_array_add(tests, test);
    }
    if (!is_explained)
        result->unexplained_failure = g_strdup(splitter->message);
    tk_job_result_set_tests(result, tests);
}

static void note_test_functions(const TkFinishedRun *run, const GArray *parts) {
    for (guint index = 0; index < parts->len; index++) {
        const Part *part = &g_array_index(parts, Part, index);
        if (part->segment->role == TK_WIRE_TEST_FUNCTION)
            tk_probe_map_add_test_function(run->probe_map, part->name);
    }
}

GPtrArray *tk_split_so_far(const TkFinishedRun *run, guint *taken) {
    g_autoptr(GArray) segments = tk_channel_segments(run->channel);
    g_autoptr(GArray) outside = new_views();
    g_autoptr(GArray) parts = find_parts(run->channel, segments, outside);
    note_test_functions(run, parts);
    remove_check_suffixes(parts);
    GPtrArray *tests = tk_tests_new();
    if (*taken >= parts->len)
        return tests;
    Splitter splitter = {run, TK_OUTCOME_UNKNOWN};
    g_autoptr(GArray) outcomes = read_outcomes(&splitter, parts);
    g_auto(GStrv) names = distinct_names(run->job, parts);
    for (; *taken < parts->len && g_array_index(parts, Part, *taken).segment->ended; ++*taken)
        g_ptr_array_add(tests, test_of_part(&splitter, &g_array_index(parts, Part, *taken),
                                            names[*taken], g_array_index(outcomes, TkRun, *taken)));
    return tests;
}

void tk_split(const TkFinishedRun *run, TkJobResult *result) {
    g_autoptr(GArray) segments = tk_channel_segments(run->channel);
    g_autoptr(GArray) outside = new_views();
    g_autoptr(GArray) parts = find_parts(run->channel, segments, outside);
    note_test_functions(run, parts);
    TkTest *whole = result->tests->pdata[0];
    g_autoptr(GArray) traces = new_traces();
    tk_harvest(run->channel, run->probe_map, outside, run->options->is_light, &whole->profile,
               traces);
    if (parts->len == 0) {
        give_test_code(whole, traces, NULL);
        give_recipe(run, (TkNativeTest){TK_WIRE_OUTSIDE, "", .traces = traces}, whole);
        if (segments->len > 0 && g_array_index(segments, TkWireSegment, 0).lost_variable)
            tk_test_mark_partial(whole, LOST_VARIABLE);
        return;
    }
    result->has_boundaries = TRUE;
    result->has_code_outside_tests = !tk_profile_is_empty(&whole->profile);
    tk_sites_mark_outside(tk_probe_map_inventory(run->probe_map)->sites,
                          whole->profile.sets[TK_KIND_BLOCK]);
    const TkRun *own = tk_test_latest_run(whole);
    g_autoptr(GHashTable) occurrences = tk_string_table_new();
    split_parts(&(Splitter){run, own->outcome, own->message, traces, occurrences}, parts, result);
}
