/* The target for the store's blobs. It packs its input, or no change would pass the checksum. */
#include "fuzz/targets.h"
#include "measure/facts/calls.h"
#include "store/blob.h"
#include "store/facts.h"

enum {
    SITE_COUNT = 1000
};

static void read_sets(const void *blob, gsize size, TkKind kind) {
    g_autoptr(GPtrArray) sets = tk_blob_decode(blob, size, kind, SITE_COUNT);
    for (guint index = 0; sets && index < sets->len; index++) {
        const TkFeatureSet *set = sets->pdata[index];
        for (gsize position = 0; position < set->size; position++) {
            g_assert_cmpuint(tk_feature_site(set->features[position]), <, SITE_COUNT);
            g_assert_true(position == 0 || set->features[position - 1] < set->features[position]);
            g_assert_cmpuint(tk_feature_set_count_at(set, position), >, 0);
        }
    }
}

static void read_facts(const void *blob, gsize size, const char *kind) {
    GError *error = NULL;
    g_autoptr(TkSuite) suite = tk_suite_new();
    TkTest *test = tk_suite_ensure(suite, "test");
    test->facts = tk_facts_new();
    if (tk_load_facts(test->facts, kind, blob, size) &&
        fuzz_check(tk_calls_annotate(suite, &(TkCallOptions){0}, &error), &error))
        tk_calls_add_features(suite);
}

void fuzz_store_blob(const FuzzInput *input) {
    static const char *const kinds[] = {"invokes", "mark", "exception", "endpoint"};
    g_autoptr(GString) plain = g_string_new_len(input->text, (gssize)input->size);
    g_autoptr(GBytes) packed = tk_blob_pack(plain, 1);
    gsize size = 0;
    const void *blob = g_bytes_get_data(packed, &size);
    read_sets(blob, size, TK_KIND_ARC);
    read_sets(blob, size, TK_KIND_VALUE);
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++)
        read_facts(blob, size, kinds[index]);
    read_sets(input->bytes, input->size, TK_KIND_BLOCK);
    g_strfreev(tk_blob_to_strings((const char *)input->bytes, input->size));
}
