#include "record/java_log.h"

#include "jvm/method.h"
#include "record/java_classes.h"
#include "wire/java_log.h"

#include <math.h>

typedef struct {
    const TkJavaHarvest *harvest;
    TkJavaClasses *classes;
    GPtrArray *open; /* names */
    /* The test that ended last, which an epilogue may still add to; or NULL. */
    TkTest *latest;
    TkDraft draft;
} Reader;

static char *read_string(TkCursor *record) {
    return tk_java_text(tk_cursor_take(record, tk_cursor_number(record, 4)));
}

void tk_java_harvest_fill(const TkJavaHarvest *harvest, TkDraft *draft, TkProfile *profile) {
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
    tk_java_harvest_fill(reader->harvest, &reader->draft, &reader->latest->profile);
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

static void read_end(Reader *reader, TkCursor record) {
    g_autofree char *name = read_string(&record);
    g_autofree char *outcome_name = read_string(&record);
    g_autofree char *message = read_string(&record);
    g_autofree char *gap = read_string(&record);
    guint64 nanoseconds = tk_cursor_number(&record, 8);
    TkOutcome outcome = TK_OUTCOME_UNKNOWN;
    if (!tk_outcome_from_name(outcome_name, &outcome))
        outcome = TK_OUTCOME_UNKNOWN;
    guint position = 0;
    if (g_ptr_array_find_with_equal_func(reader->open, name, g_str_equal, &position))
        g_ptr_array_remove_index(reader->open, position);

    close_latest(reader);
    reader->latest = add_test(reader, name, outcome, nanoseconds ? (double)nanoseconds / 1e9 : NAN,
                              g_strchomp(message));
    reader->draft = tk_draft_start();
    if (*gap)
        tk_test_mark_partial(reader->latest, gap);
    add_rows(reader, record);
}

static void read_gap(Reader *reader, TkJavaRecord kind, TkCursor record) {
    g_autofree char *what =
        kind == TK_JAVA_GAP ? read_string(&record)
                            : g_strdup("left out as test code, since they use a test framework");
    g_autofree char *subject = read_string(&record);
    tk_inventory_note_gap(reader->harvest->inventory, what, subject);
}

/* A class that is not understood shows when its slots are met. */
static void read_record(Reader *reader, TkJavaRecord kind, TkCursor record) {
    if (kind == TK_JAVA_CLASS)
        tk_java_classes_add(reader->classes, record);
    else if (kind == TK_JAVA_GAP || kind == TK_JAVA_TEST_CLASS)
        read_gap(reader, kind, record);
    else if (kind == TK_JAVA_START)
        g_ptr_array_add(reader->open, read_string(&record));
    else if (kind == TK_JAVA_END)
        read_end(reader, record);
    else if (kind == TK_JAVA_EPILOGUE)
        add_rows(reader, record);
    else if (kind == TK_JAVA_REST)
        tk_java_classes_read_rows(reader->classes, record, reader->harvest->rest);
}

void tk_java_log_read(const TkJavaHarvest *harvest, const guint8 *bytes, gsize size) {
    g_autoptr(TkJavaClasses) classes = tk_java_classes_new(harvest->inventory);
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {harvest, classes, open};
    for (TkCursor log = tk_cursor(bytes, size); tk_cursor_left(&log) > 0;) {
        TkJavaRecord kind = tk_cursor_number(&log, 1);
        TkCursor record = tk_cursor_take(&log, tk_cursor_number(&log, 4));
        if (!record.has_failed)
            read_record(&reader, kind, record);
        else
            tk_inventory_note_gap(harvest->inventory, "some tests may be missing",
                                  "a JVM's recording breaks off; is the disk full?");
    }
    close_latest(&reader);
    for (guint index = 0; index < open->len; index++)
        tk_test_mark_partial(add_test(&reader, open->pdata[index], TK_OUTCOME_CRASHED, NAN,
                                      "its JVM ended while it ran"),
                             "it was cut short");
}
