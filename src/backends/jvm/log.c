#include "backends/jvm/log.h"

#include "backends/jvm/family.h"
#include "backends/jvm/logged_classes.h"
#include "backends/jvm/process.h"
#include "backends/jvm/recipes.h"
#include "backends/jvm/text.h"
#include "backends/jvm/wire/java_log.h"
#include "backends/plugin/code.h"
#include "explore/path_tree.h"
#include "runners/runner.h"
#include "util/strings.h"

#include <math.h>

enum {
    NANOSECONDS_IN_MILLISECOND = 1000000,
    NANOSECONDS_IN_SECOND = 1000000000,
};

typedef struct {
    const TkLaunch *launch;
    TkInventory *inventory;
    gboolean is_light;
    const GPtrArray *jvms;
    GPtrArray *tests;
    gboolean is_early; /* the JVMs are still running */
} Harvest;

/* Of one JVM. */
typedef struct {
    const Harvest *harvest;
    TkJvm *jvm;
    TkJavaClasses *classes;
    TkJavaFamily *family;
    TkJavaRecipes *recipes;
    GPtrArray *open; /* names */
    TkLoaded *loaded;
    TkCursor trace; /* of the test that is about to end; or empty */
    /* The test that ended last, which an epilogue may still add to; or NULL. */
    TkTest *latest;
    TkDraft draft;
} Reader;

static GStrv read_lines(TkCursor *record) {
    g_autofree char *text = tk_java_read_string(record);
    return g_strsplit(g_strchomp(text), "\n", -1);
}

static void fill_profile(const Harvest *harvest, TkDraft *draft, TkProfile *profile) {
    tk_plugin_draft_finish(draft, harvest->inventory, harvest->is_light, profile);
}

static void close_latest(Reader *reader) {
    if (!reader->latest)
        return;
    fill_profile(reader->harvest, &reader->draft, &reader->latest->profile);
    tk_draft_clear(&reader->draft);
    reader->latest = NULL;
}

static TkTest *add_test(Reader *reader, const char *name, TkOutcome outcome, double seconds,
                        const char *message) {
    TkTest *test = tk_test_new(*name ? name : "unnamed");
    tk_test_add_run(test, outcome, seconds, *message ? message : NULL);
    g_ptr_array_add(reader->harvest->tests, test);
    return test;
}

static void add_rows(Reader *reader, TkCursor rows) {
    if (reader->latest && !tk_java_classes_read_rows(reader->classes, rows, &reader->draft))
        tk_test_mark_partial(reader->latest, "its recording is damaged");
}

static void add_facts(Reader *reader) {
    g_autoptr(TkReplay) replay = tk_replay(reader->loaded, reader->trace, &(TkReplayOptions){0});
    g_autoptr(GPtrArray) replays = g_ptr_array_new();
    g_ptr_array_add(replays, replay);
    reader->latest->facts = tk_path_tree_facts(replays, NULL, NULL);
    reader->trace = (TkCursor){0};
    if (replay->ending)
        tk_inventory_note_gap(reader->harvest->inventory,
                              "only the first calls of these are stored", reader->latest->name);
    if (replay->has_other_threads)
        tk_inventory_note_gap(reader->harvest->inventory,
                              "the calls that these make on other threads are not stored",
                              reader->latest->name);
}

static void read_end(Reader *reader, TkCursor record) {
    g_autofree char *name = tk_java_read_string(&record);
    g_autofree char *outcome_name = tk_java_read_string(&record);
    g_autofree char *message = tk_java_read_string(&record);
    g_autofree char *gap = tk_java_read_string(&record);
    g_auto(GStrv) tags = read_lines(&record);
    g_auto(GStrv) needs = read_lines(&record);
    g_auto(GStrv) owners = read_lines(&record);
    g_autofree char *selector = tk_java_read_string(&record);
    guint64 heap_bytes = tk_cursor_number(&record, 8);
    guint64 start = tk_cursor_number(&record, 8) * NANOSECONDS_IN_MILLISECOND;
    guint64 duration = tk_cursor_number(&record, 8);
    TkOutcome outcome = TK_OUTCOME_UNKNOWN;
    if (!tk_outcome_from_name(outcome_name, &outcome))
        outcome = TK_OUTCOME_UNKNOWN;
    guint position = 0;
    if (g_ptr_array_find_with_equal_func(reader->open, name, g_str_equal, &position))
        g_ptr_array_remove_index(reader->open, position);

    close_latest(reader);
    double seconds = duration ? (double)duration / NANOSECONDS_IN_SECOND : NAN;
    reader->latest = add_test(reader, name, outcome, seconds, g_strchomp(message));
    reader->draft = tk_draft_start();
    if (*gap)
        tk_test_mark_partial(reader->latest, gap);
    for (GStrv tag = tags; *tag; tag++)
        tk_test_add_tag(reader->latest, *tag);
    tk_java_family_add_test(reader->family, reader->latest, owners, needs);
    add_rows(reader, record);
    if (reader->harvest->is_early)
        return;
    if (reader->trace.next)
        add_facts(reader);
    TkSpan span = {start, start + duration + NANOSECONDS_IN_MILLISECOND};
    gboolean has_helpers = duration && tk_jvms_add_helpers(reader->harvest->jvms, reader->jvm, span,
                                                           reader->latest, &reader->draft);
    tk_java_recipes_add(reader->recipes,
                        &(TkEndedTest){reader->latest, selector, heap_bytes, has_helpers},
                        &reader->draft);
}

static void read_shared(Reader *reader, TkCursor record) {
    g_autofree char *owner = tk_java_read_string(&record);
    g_auto(TkDraft) draft = tk_draft_start();
    tk_java_classes_read_rows(reader->classes, record, &draft);
    tk_java_family_share(reader->family, owner, draft.items[TK_KIND_BLOCK]);
    if (!reader->jvm->has_tests)
        tk_draft_add_all(&reader->jvm->work, &draft);
}

static void read_muted(Reader *reader, TkCursor record) {
    g_auto(TkDraft) draft = tk_draft_start();
    tk_java_classes_read_rows(reader->classes, record, &draft);
    g_autoptr(TkFeatureSet) blocks = tk_feature_set_new(draft.items[TK_KIND_BLOCK]);
    tk_sites_mark_outside(reader->harvest->inventory->sites, blocks);
}

static void read_notice(Reader *reader, TkCursor record) {
    g_autofree char *what = tk_java_read_string(&record);
    g_autofree char *subject = tk_java_read_string(&record);
    tk_inventory_note_gap(reader->harvest->inventory, what, subject);
}

/* A class that is not understood shows when its slots are met. */
static void read_record(Reader *reader, TkJavaRecord kind, TkCursor record) {
    if (kind == TK_JAVA_CLASS)
        tk_java_classes_add(reader->classes, record);
    else if (kind == TK_JAVA_TEST_CLASS)
        tk_java_classes_add_of_tests(reader->classes, record);
    else if (kind == TK_JAVA_TYPE)
        tk_java_classes_name_type(reader->classes, record);
    else if (kind == TK_JAVA_SETTING)
        tk_java_recipes_take_setting(reader->recipes, record);
    else if (kind == TK_JAVA_TRACED_CLASS)
        tk_loaded_add(reader->loaded, record);
    else if (kind == TK_JAVA_TRACE)
        reader->trace = record;
    else if (kind == TK_JAVA_NOTICE)
        read_notice(reader, record);
    else if (kind == TK_JAVA_START)
        g_ptr_array_add(reader->open, tk_java_read_string(&record));
    else if (kind == TK_JAVA_END)
        read_end(reader, record);
    else if (kind == TK_JAVA_EPILOGUE)
        add_rows(reader, record);
    else if (kind == TK_JAVA_SHARED)
        read_shared(reader, record);
    else if (kind == TK_JAVA_MUTED)
        read_muted(reader, record);
    else if (kind == TK_JAVA_REST && !reader->jvm->has_tests)
        tk_java_classes_read_rows(reader->classes, record, &reader->jvm->work);
}

static void read_records(Reader *reader, TkCursor log) {
    while (tk_cursor_left(&log) > 0) {
        TkJavaRecord kind = tk_cursor_number(&log, 1);
        TkCursor record = tk_cursor_take(&log, tk_cursor_number(&log, 4));
        if (!record.has_failed)
            read_record(reader, kind, record);
        else if (!reader->harvest->is_early)
            tk_inventory_note_gap(reader->harvest->inventory, "some tests may be missing",
                                  "a JVM's recording breaks off; is the disk full?");
    }
    close_latest(reader);
    tk_java_family_finish(reader->family);
    if (reader->harvest->is_early)
        return;
    tk_java_recipes_finish(reader->recipes);
    if (reader->jvm->has_tests)
        tk_java_family_mark_unclaimed(reader->family, reader->harvest->inventory->sites);
    for (guint index = 0; index < reader->open->len; index++) {
        TkTest *test = add_test(reader, reader->open->pdata[index], TK_OUTCOME_CRASHED, NAN,
                                "its JVM ended while it ran");
        tk_test_mark_partial(test, "it was cut short");
    }
}

static void read_jvms(const Harvest *harvest, gboolean with_tests) {
    for (guint index = 0; index < harvest->jvms->len; index++) {
        TkJvm *jvm = harvest->jvms->pdata[index];
        if (jvm->has_tests != with_tests)
            continue;
        g_autoptr(TkJavaClasses) classes =
            tk_java_classes_new(harvest->inventory, tk_runner_of(harvest->launch) != NULL);
        g_autoptr(TkJavaFamily) family = tk_java_family_new();
        g_autoptr(GPtrArray) open = tk_strings_new();
        g_autoptr(TkLoaded) loaded = tk_loaded_new();
        g_autoptr(TkJavaRecipes) recipes =
            tk_java_recipes_new(classes, harvest->launch, harvest->inventory->scope);
        read_records(&(Reader){harvest, jvm, classes, family, recipes, open, loaded},
                     tk_jvm_log(jvm));
    }
}

static void give_all_to(const Harvest *harvest, TkTest *whole) {
    g_auto(TkDraft) draft = tk_draft_start();
    for (guint index = 0; index < harvest->jvms->len; index++) {
        if (tk_jvm_is_helper(harvest->jvms->pdata[index]))
            tk_jvm_add_work(harvest->jvms->pdata[index], whole, &draft);
    }
    tk_profile_clear(&whole->profile);
    fill_profile(harvest, &draft, &whole->profile);
}

GPtrArray *tk_java_logs_read(const char *folder, const TkLaunch *launch, TkInventory *inventory,
                             gboolean is_light, TkTest *whole) {
    g_autoptr(GPtrArray) jvms = tk_jvms_find(folder, inventory);
    Harvest harvest = {launch, inventory, is_light, jvms, tk_tests_new(), whole == NULL};
    read_jvms(&harvest, FALSE);
    read_jvms(&harvest, TRUE);
    if (whole && harvest.tests->len == 0 && jvms->len > 0 && tk_profile_is_empty(&whole->profile))
        give_all_to(&harvest, whole);
    return harvest.tests;
}
