#include "store/profiles.h"

#include "store/blob.h"
#include "store/schema.h"
#include "util/memory.h"

enum {
    BATCH_SIZE = 1 << 20, /* in stored bytes */
    SIZE_FOR_THREADS = 1 << 18,
    SAMPLE_SHARE = 32, /* the memory for all tests is judged by one in so many */
};

typedef struct {
    TkTest *test;
    TkKind kind;
    gboolean is_sliced;
    gsize start; /* in the batch */
    gsize size;
    GPtrArray *sets;
} Row;

struct TkProfileReader {
    TkStore *store;
    guint32 site_count;
    TkLoadFlags flags;
    guint test_count;
    GArray *rows;
    GString *batch;
    const TkTest *last_test;
    guint tests_read;
    double bytes_taken;
    gboolean has_checked_memory;
};

TkProfileReader *tk_profile_reader_new(TkStore *store, const TkSites *sites, TkLoadFlags flags,
                                       guint test_count) {
    TkProfileReader *reader = g_new(TkProfileReader, 1);
    *reader = (TkProfileReader){store,
                                tk_sites_count(sites),
                                flags,
                                test_count,
                                g_array_new(FALSE, FALSE, sizeof(Row)),
                                g_string_new(NULL)};
    return reader;
}

static void hand_over(TkProfileReader *reader, const Row *row) {
    g_autoptr(GPtrArray) sets = row->sets;
    TkProfile *profile = &row->test->profile;
    reader->tests_read += row->test != reader->last_test;
    reader->last_test = row->test;
    for (guint index = 0; sets && index < sets->len; index++) {
        const TkFeatureSet *set = sets->pdata[index];
        reader->bytes_taken += (double)(set->size * (sizeof(TkFeature) + set->count_size));
    }
    if (!sets || (!row->is_sliced && (sets->len != 1 || profile->sets[row->kind]))) {
        g_autofree char *what = g_strdup_printf("the profile of %s is unreadable", row->test->name);
        tk_database_report_damage(reader->store, what);
    } else if (!row->is_sliced) {
        profile->sets[row->kind] = g_ptr_array_steal_index(sets, 0);
    } else if (!profile->slices) {
        profile->slices = g_steal_pointer(&sets);
    }
}

static void decode_batch(TkProfileReader *reader) {
#pragma omp parallel for schedule(dynamic, 16) if (reader->batch->len >= SIZE_FOR_THREADS)
    for (guint index = 0; index < reader->rows->len; index++) {
        Row *row = &g_array_index(reader->rows, Row, index);
        row->sets = tk_blob_decode(reader->batch->str + row->start, row->size, row->kind,
                                   reader->site_count);
    }
    for (guint index = 0; index < reader->rows->len; index++)
        hand_over(reader, &g_array_index(reader->rows, Row, index));
    g_array_set_size(reader->rows, 0);
    g_string_truncate(reader->batch, 0);
}

static void check_memory(TkProfileReader *reader) {
    if (reader->has_checked_memory || reader->store->failure ||
        reader->tests_read <= reader->test_count / SAMPLE_SHARE)
        return;
    reader->has_checked_memory = TRUE;
    double tests_left = (double)reader->test_count - reader->tests_read;
    g_autofree char *what = g_strdup_printf("loading these %u tests", reader->test_count);
    tk_memory_check(reader->bytes_taken / reader->tests_read * tests_left, what,
                    "record them with --light or --include, or into several stores",
                    &reader->store->failure);
}

void tk_profile_reader_add(TkProfileReader *reader, sqlite3_stmt *row, TkTest *test) {
    const char *name = tk_column_text(row, 1);
    TkKind kind = TK_KIND_BLOCK;
    gboolean is_sliced = g_strcmp0(name, TK_STORE_SLICES) == 0;
    if (!is_sliced && !(name && tk_kind_from_name(name, &kind)))
        tk_database_report_damage(reader->store, "a profile is of no known kind");
    TkLoadFlags needed = kind == TK_KIND_TEST_CODE    ? TK_LOAD_SOURCES
                         : tk_kind_is_in_tables(kind) ? TK_LOAD_VALUES
                                                      : TK_LOAD_MUTANTS;
    if (reader->store->failure || (kind > TK_KIND_ARC && !(reader->flags & needed)))
        return;
    const char *data = sqlite3_column_blob(row, 2);
    int size = sqlite3_column_bytes(row, 2);
    g_array_append_vals(reader->rows, &(Row){test, kind, is_sliced, reader->batch->len, size}, 1);
    g_string_append_len(reader->batch, data, size);
    if (reader->batch->len < BATCH_SIZE)
        return;
    decode_batch(reader);
    check_memory(reader);
}

void tk_profile_reader_finish(TkProfileReader *reader) {
    decode_batch(reader);
    g_array_unref(reader->rows);
    g_string_free(reader->batch, TRUE);
    g_free(reader);
}
