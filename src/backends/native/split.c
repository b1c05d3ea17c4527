#include "backends/native/split.h"

#include "backends/native/framework_output.h"
#include "backends/native/harvest.h"
#include "backends/native/recipe.h"
#include "backends/native/test_functions.h"
#include "util/strings.h"

#include <math.h>
#include <string.h>

/* Check's START_TEST(name) defines the function name_fn. */
#define CHECK_SUFFIX "_fn"

/* Such a process is recorded, but no mutant would reach it. */
#define LOST_VARIABLE "it starts a program with an environment of its own"

enum {
    PROGRAMS_OF_A_SUITE = 3
};

/* A test's own segment, and the counter sets of it and its fixtures. */
typedef struct {
    const TkWireSegment *segment;
    char *name;
    char *function; /* or its mark's name */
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
    g_free(part->function);
    g_array_unref(part->views);
}

/* A program that marks its tests knows best, whatever framework it has. */
static GArray *find_segments(const TkFinishedRun *run) {
    GArray *segments = tk_channel_segments(run->channel);
    gboolean has_marks = FALSE;
    for (guint index = 0; index < segments->len; index++)
        has_marks |= g_array_index(segments, TkWireSegment, index).role == TK_WIRE_MARKED_TEST;
    for (guint index = 0; has_marks && !run->options->functions.tests && index < segments->len;
         index++) {
        TkWireSegment *segment = &g_array_index(segments, TkWireSegment, index);
        segment->role = segment->role == TK_WIRE_MARKED_TEST ? segment->role : TK_WIRE_OUTSIDE;
    }
    return segments;
}

/* Set-up goes to the test after it, and tear-down to the test before. */
static GArray *find_parts(const TkFinishedRun *run, const GArray *segments, GArray *outside) {
    TkChannel *channel = run->channel;
    gboolean is_by_glob = run->options->functions.tests != NULL;
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, clear_part);
    g_autoptr(GArray) upcoming = new_views();
    for (guint index = 0; index < segments->len; index++) {
        const TkWireSegment *segment = &g_array_index(segments, TkWireSegment, index);
        GArray *views = segment->role == TK_WIRE_SETUP ? upcoming : outside;
        if (segment->role == TK_WIRE_TEST_FUNCTION || segment->role == TK_WIRE_MARKED_TEST) {
            Part part = {segment,
                         tk_channel_string(channel, segment->title && !is_by_glob ? segment->title
                                                                                  : segment->name),
                         tk_channel_string(channel, segment->name), upcoming};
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
            !g_str_equal(part->name, part->function) || !g_str_has_suffix(part->name, CHECK_SUFFIX))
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
        names[index] = tk_job_name_of_part(job, own);
    }
    return names;
}

static gboolean was_cut_short(const Splitter *splitter) {
    return splitter->run->result->end != TK_PROCESS_EXITED;
}

/* For a marked test the name is of no use, and the outcome is ignored. */
static GArray *read_outcomes(const Splitter *splitter, const GArray *parts, GPtrArray *unseen) {
    g_autofree const char **names = g_new0(const char *, parts->len + 1);
    for (guint index = 0; index < parts->len; index++)
        names[index] = g_array_index(parts, Part, index).name;
    /* A command that failed, or had to, says nothing about each of its parts. */
    gboolean is_telling =
        !tk_outcome_is_failure(splitter->outcome) && !splitter->run->job->must_fail;
    return tk_framework_outcomes(splitter->run->result->output, names,
                                 is_telling ? splitter->outcome : TK_OUTCOME_UNKNOWN, unseen);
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

static const char *last_word_of(const TkJob *job) {
    const char *last = job->launch.command[g_strv_length(job->launch.command) - 1];
    return strrchr(last, ' ') ? strrchr(last, ' ') + 1 : last;
}

static void give_recipe(const TkFinishedRun *run, TkNativeTest own, TkTest *test) {
    own.globs = &run->options->functions;
    own.last_word = last_word_of(run->job);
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

static void give_definition(TkTest *test, const GArray *traces, const char *function) {
    for (guint index = 0; !test->definition.file && index < traces->len; index++) {
        const TkFunctionTrace *trace = &g_array_index(traces, TkFunctionTrace, index);
        if (g_str_equal(trace->name, function) && trace->first_line <= trace->last_line)
            test->definition =
                (TkDefinition){g_strdup(trace->home->name), trace->first_line, trace->last_line};
    }
}

/* A command may end in the path of its test's function, which lacks only the program's name. */
static void give_definition_by_path(TkTest *test, const GArray *traces, const TkJob *job) {
    for (guint index = 0; index < traces->len; index++) {
        const TkFunctionTrace *trace = &g_array_index(traces, TkFunctionTrace, index);
        const char *path = strstr(trace->name, "::");
        if (trace->site == TK_NO_SITE || !path ||
            !g_str_equal(path + strlen("::"), last_word_of(job)))
            continue;
        give_definition(test, traces, trace->name);
        /* Much of its input only passes through the standard library, and leaves no feature. */
        test->definition.text_hash = trace->code_hash;
    }
}

static void harvest_part(const Splitter *splitter, const Part *part, TkTest *test) {
    const TkFinishedRun *run = splitter->run;
    g_autoptr(GArray) traces = new_traces();
    tk_harvest(run->channel, run->probe_map, part->views, run->options->is_light, &test->profile,
               traces);
    give_test_code(test, traces, splitter->outside);
    if (!splitter->outside)
        return;
    char *name = g_strdup(part->function);
    if (part->segment->role == TK_WIRE_TEST_FUNCTION)
        give_definition(test, traces, name);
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

/* It was once named after its function, or was its whole command. */
static void give_former_names(const TkJob *job, const GArray *parts, guint index, TkTest *test) {
    g_autofree char *by_function =
        tk_job_name_of_part(job, g_array_index(parts, Part, index).function);
    test->former_names =
        g_strdupv((char *[]){by_function, parts->len == 1 ? job->name : NULL, NULL});
}

static void add_unseen(GPtrArray *tests, const TkJob *job, GPtrArray *unseen) {
    for (guint index = 0; index < unseen->len; index++) {
        TkTest *test = unseen->pdata[index];
        g_autofree char *own = test->name;
        test->name = tk_job_name_of_part(job, own);
    }
    g_ptr_array_extend_and_steal(tests, unseen);
}

static void split_parts(const Splitter *splitter, GArray *parts, TkJobResult *result) {
    const TkJob *job = splitter->run->job;
    gboolean is_by_roster = !splitter->run->options->functions.tests &&
                            g_array_index(parts, Part, 0).segment->role == TK_WIRE_TEST_FUNCTION;
    remove_check_suffixes(parts);
    GPtrArray *unseen = tk_tests_new();
    g_autoptr(GArray) outcomes = read_outcomes(splitter, parts, is_by_roster ? unseen : NULL);
    g_auto(GStrv) names = distinct_names(job, parts);
    GPtrArray *tests = tk_tests_new();
    for (guint index = 0; index < parts->len; index++) {
        g_ptr_array_add(tests, test_of_part(splitter, &g_array_index(parts, Part, index),
                                            names[index], g_array_index(outcomes, TkRun, index)));
        if (is_by_roster)
            give_former_names(job, parts, index, tests->pdata[index]);
    }
    add_unseen(tests, job, unseen);
    gboolean is_explained = !tk_outcome_is_failure(splitter->outcome);
    double rest = splitter->run->result->seconds;
    for (guint index = 0; index < tests->len; index++) {
        const TkRun *run = tk_test_latest_run(tests->pdata[index]);
        is_explained |= tk_outcome_is_failure(run->outcome);
        rest -= fmax(run->seconds, 0);
    }
    for (guint index = 0; index < tests->len; index++)
        ((TkTest *)tests->pdata[index])->start_seconds = fmax(rest, 0);
    if (!is_explained)
        result->unexplained_failure = g_strdup(splitter->message);
    tk_job_result_set_tests(result, tests);
}

/* A script that a runner takes for one test may be a runner itself. */
static void note_programs(const TkFinishedRun *run, const GArray *traces) {
    g_autoptr(GHashTable) mains = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < traces->len; index++) {
        const TkFunctionTrace *trace = &g_array_index(traces, TkFunctionTrace, index);
        if (trace->home->kind == TK_SOURCE_TEST_CODE && g_str_equal(trace->name, "main"))
            g_hash_table_add(mains, (gpointer)trace->home);
    }
    if (g_hash_table_size(mains) >= PROGRAMS_OF_A_SUITE && run->job->split != TK_SPLIT_NONE &&
        !run->job->is_anonymous)
        tk_inventory_note_gap(tk_probe_map_inventory(run->probe_map),
                              "these each run many test programs, and were stored as one test; to "
                              "tell those apart, list their commands for --each",
                              run->job->name);
}

/* For a command that is one test. One case may once have been found by its function's name, and
 * several should have been told apart. */
static void note_cases(const TkFinishedRun *run, const GArray *traces, TkTest *whole) {
    const TkFunctionTrace *first = NULL;
    gboolean are_several = FALSE;
    for (guint index = 0; index < traces->len; index++) {
        const TkFunctionTrace *trace = &g_array_index(traces, TkFunctionTrace, index);
        if (!tk_is_case_function(trace->name))
            continue;
        first = first ? first : trace;
        are_several |= trace->name != first->name;
    }
    g_autofree char *name = first ? tk_job_name_of_part(run->job, first->name) : NULL;
    if (first && !are_several)
        whole->former_names = g_strdupv((char *[]){name, NULL});
    if (!are_several || run->job->split == TK_SPLIT_NONE)
        return;
    g_autofree char *program = tk_channel_string(run->channel, first->module);
    tk_inventory_note_gap(
        tk_probe_map_inventory(run->probe_map),
        "the cases of these programs were stored as one test, since a script starts "
        "them or their runner's rules need them whole; record each by itself, as in "
        "\"testkin record -- PROGRAM\"",
        program);
}

static void note_test_functions(const TkFinishedRun *run, const GArray *parts) {
    for (guint index = 0; index < parts->len; index++) {
        const Part *part = &g_array_index(parts, Part, index);
        if (part->segment->role == TK_WIRE_TEST_FUNCTION)
            tk_probe_map_add_test_function(run->probe_map, part->function);
    }
}

GPtrArray *tk_split_so_far(const TkFinishedRun *run, guint *taken) {
    g_autoptr(GArray) segments = find_segments(run);
    g_autoptr(GArray) outside = new_views();
    g_autoptr(GArray) parts = find_parts(run, segments, outside);
    note_test_functions(run, parts);
    remove_check_suffixes(parts);
    GPtrArray *tests = tk_tests_new();
    if (*taken >= parts->len)
        return tests;
    Splitter splitter = {run, TK_OUTCOME_UNKNOWN};
    g_autoptr(GArray) outcomes = read_outcomes(&splitter, parts, NULL);
    g_auto(GStrv) names = distinct_names(run->job, parts);
    for (; *taken < parts->len && g_array_index(parts, Part, *taken).segment->ended; ++*taken)
        g_ptr_array_add(tests, test_of_part(&splitter, &g_array_index(parts, Part, *taken),
                                            names[*taken], g_array_index(outcomes, TkRun, *taken)));
    return tests;
}

void tk_split(const TkFinishedRun *run, TkJobResult *result) {
    g_autoptr(GArray) segments = find_segments(run);
    g_autoptr(GArray) outside = new_views();
    g_autoptr(GArray) parts = find_parts(run, segments, outside);
    note_test_functions(run, parts);
    TkTest *whole = result->tests->pdata[0];
    g_autoptr(GArray) traces = new_traces();
    tk_harvest(run->channel, run->probe_map, outside, run->options->is_light, &whole->profile,
               traces);
    if (parts->len == 0) {
        give_test_code(whole, traces, NULL);
        give_definition_by_path(whole, traces, run->job);
        note_cases(run, traces, whole);
        note_programs(run, traces);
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
