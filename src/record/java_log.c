#include "record/java_log.h"

#include "jvm/method.h"
#include "record/folder.h"
#include "record/java_classes.h"
#include "record/java_family.h"
#include "wire/java_log.h"

#include <glib/gstdio.h>
#include <math.h>

enum {
    NANOSECONDS_IN_MILLISECOND = 1000000,
    NANOSECONDS_IN_SECOND = 1000000000,
};

/* Nanoseconds since 1970. */
typedef struct {
    guint64 start;
    guint64 end;
} Span;

/* A JVM that ran the application and no test. */
typedef struct {
    Span life;
    TkDraft draft;
    gboolean has_ended_well;
} Helper;

typedef struct {
    TkInventory *inventory;
    gboolean is_light;
    GArray *helpers; /* of Helper: those that started after the JVM that is being read */
} Harvest;

/* Of one JVM. */
typedef struct {
    const Harvest *harvest;
    TkJavaClasses *classes;
    TkJavaFamily *family;
    GPtrArray *tests;
    GPtrArray *open; /* names */
    /* The test that ended last, which an epilogue may still add to; or NULL. */
    TkTest *latest;
    TkDraft draft;
    Helper *self; /* in case it runs no test */
    gboolean has_classes;
} Reader;

static char *read_string(TkCursor *record) {
    return tk_java_text(tk_cursor_take(record, tk_cursor_number(record, 4)));
}

static void fill_profile(const Harvest *harvest, TkDraft *draft, TkProfile *profile) {
    tk_draft_fill_counts(draft, profile);
    if (harvest->is_light || tk_profile_is_empty(profile))
        return;
    tk_draft_fill_compared_values(draft, profile);
    tk_draft_fill_slices(draft, profile);
    tk_inventory_derive_pairs(harvest->inventory, profile);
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
    g_ptr_array_add(reader->tests, test);
    return test;
}

static void add_rows(Reader *reader, TkCursor rows) {
    if (reader->latest && !tk_java_classes_read_rows(reader->classes, rows, &reader->draft))
        tk_test_mark_partial(reader->latest, "its recording is damaged");
}

static void add_helper(const Helper *helper, TkTest *test, TkDraft *draft) {
    tk_draft_add_all(draft, &helper->draft);
    if (!helper->has_ended_well)
        tk_test_mark_partial(test, "a JVM that it started was killed, or is still running");
}

static void add_helpers_within(Reader *reader, Span span) {
    for (guint index = 0; index < reader->harvest->helpers->len; index++) {
        const Helper *helper = &g_array_index(reader->harvest->helpers, Helper, index);
        if (span.start <= helper->life.start && helper->life.end <= span.end)
            add_helper(helper, reader->latest, &reader->draft);
        else if (span.start < helper->life.end && helper->life.start < span.end)
            tk_test_mark_partial(reader->latest,
                                 "another JVM ran the application meanwhile, and not for it alone");
    }
}

static void read_end(Reader *reader, TkCursor record) {
    g_autofree char *name = read_string(&record);
    g_autofree char *outcome_name = read_string(&record);
    g_autofree char *message = read_string(&record);
    g_autofree char *gap = read_string(&record);
    g_autofree char *tags = read_string(&record);
    g_autofree char *needs = read_string(&record);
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
    tk_java_family_add_test(reader->family, reader->latest, tags, needs);
    add_rows(reader, record);
    if (duration)
        add_helpers_within(reader, (Span){start, start + duration + NANOSECONDS_IN_MILLISECOND});
}

static void read_shared(Reader *reader, TkCursor record) {
    g_autofree char *owner = read_string(&record);
    g_auto(TkDraft) draft = tk_draft_start();
    tk_java_classes_read_rows(reader->classes, record, &draft);
    tk_java_family_share(reader->family, owner, draft.items[TK_KIND_BLOCK]);
    if (reader->tests->len == 0)
        tk_draft_add_all(&reader->self->draft, &draft);
}

static void read_notice(Reader *reader, TkCursor record) {
    g_autofree char *what = read_string(&record);
    g_autofree char *subject = read_string(&record);
    tk_inventory_note_gap(reader->harvest->inventory, what, subject);
}

/* A class that is not understood shows when its slots are met. */
static void read_record(Reader *reader, TkJavaRecord kind, TkCursor record) {
    reader->has_classes |= kind == TK_JAVA_CLASS;
    reader->self->has_ended_well |= kind == TK_JAVA_REST;
    if (kind == TK_JAVA_CLASS)
        tk_java_classes_add(reader->classes, record);
    else if (kind == TK_JAVA_NOTICE)
        read_notice(reader, record);
    else if (kind == TK_JAVA_START)
        g_ptr_array_add(reader->open, read_string(&record));
    else if (kind == TK_JAVA_END)
        read_end(reader, record);
    else if (kind == TK_JAVA_EPILOGUE)
        add_rows(reader, record);
    else if (kind == TK_JAVA_SHARED)
        read_shared(reader, record);
    else if (kind == TK_JAVA_REST && reader->tests->len == 0)
        tk_java_classes_read_rows(reader->classes, record, &reader->self->draft);
}

static void read_records(Reader *reader, TkCursor log) {
    while (tk_cursor_left(&log) > 0) {
        TkJavaRecord kind = tk_cursor_number(&log, 1);
        TkCursor record = tk_cursor_take(&log, tk_cursor_number(&log, 4));
        if (!record.has_failed)
            read_record(reader, kind, record);
        else
            tk_inventory_note_gap(reader->harvest->inventory, "some tests may be missing",
                                  "a JVM's recording breaks off; is the disk full?");
    }
    close_latest(reader);
    tk_java_family_finish(reader->family, reader->tests);
    for (guint index = 0; index < reader->open->len; index++) {
        TkTest *test = add_test(reader, reader->open->pdata[index], TK_OUTCOME_CRASHED, NAN,
                                "its JVM ended while it ran");
        tk_test_mark_partial(test, "it was cut short");
    }
}

/* Until its last record. A file's time is coarse, and may seem to lie before its start. */
static Span life_of(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    guint64 start = g_ascii_strtoull(name + strlen(TK_JAVA_LOG_PREFIX), NULL, 10);
    GStatBuf status = {0};
    g_stat(path, &status);
    guint64 end = (guint64)status.st_mtim.tv_sec * NANOSECONDS_IN_SECOND + status.st_mtim.tv_nsec;
    return (Span){start, MAX(start, end)};
}

static GPtrArray *read_log(const Harvest *harvest, const char *path) {
    GPtrArray *tests = g_ptr_array_new_with_free_func((GDestroyNotify)tk_test_free);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (!file) {
        tk_inventory_note_gap(harvest->inventory, "some tests may be missing", cause->message);
        return tests;
    }
    g_autoptr(TkJavaClasses) classes = tk_java_classes_new(harvest->inventory);
    g_autoptr(TkJavaFamily) family = tk_java_family_new();
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    Helper self = {life_of(path), tk_draft_start()};
    Reader reader = {harvest, classes, family, tests, open, .self = &self};
    read_records(&reader, tk_cursor((const guint8 *)g_mapped_file_get_contents(file),
                                    g_mapped_file_get_length(file)));
    gboolean has_worked =
        self.has_ended_well ? self.draft.items[TK_KIND_BLOCK]->len > 0 : reader.has_classes;
    if (tests->len == 0 && has_worked)
        g_array_append_val(harvest->helpers, self);
    else
        tk_draft_clear(&self.draft);
    return tests;
}

static void clear_helper(gpointer helper) {
    tk_draft_clear(&((Helper *)helper)->draft);
}

static void give_all_to(const Harvest *harvest, TkTest *whole) {
    g_auto(TkDraft) draft = tk_draft_start();
    for (guint index = 0; index < harvest->helpers->len; index++)
        add_helper(&g_array_index(harvest->helpers, Helper, index), whole, &draft);
    tk_profile_clear(&whole->profile);
    fill_profile(harvest, &draft, &whole->profile);
}

GPtrArray *tk_java_logs_read(const char *folder, TkInventory *inventory, gboolean is_light,
                             TkTest *whole) {
    g_autoptr(GPtrArray) paths = tk_folder_list(folder, TK_JAVA_LOG_PREFIX);
    g_autoptr(GArray) helpers = g_array_new(FALSE, FALSE, sizeof(Helper));
    g_array_set_clear_func(helpers, clear_helper);
    Harvest harvest = {inventory, is_light, helpers};
    GPtrArray *tests = g_ptr_array_new_with_free_func((GDestroyNotify)tk_test_free);
    for (guint index = paths->len; index-- > 0;) {
        GPtrArray *later = tests;
        tests = read_log(&harvest, paths->pdata[index]);
        g_ptr_array_extend_and_steal(tests, later);
    }
    if (tests->len == 0 && helpers->len > 0 && tk_profile_is_empty(&whole->profile))
        give_all_to(&harvest, whole);
    return tests;
}
