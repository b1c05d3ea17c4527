#include "store/blob.h"

#include "util/varint.h"

#include <string.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 3,
    LARGEST_CONTENT = 1 << 30,
};

/* Blobs are small, and making a context for each would cost more than the work. */
static GPrivate compressor = G_PRIVATE_INIT((GDestroyNotify)(void (*)(void))ZSTD_freeCCtx);
static GPrivate decompressor = G_PRIVATE_INIT((GDestroyNotify)(void (*)(void))ZSTD_freeDCtx);

/* Signed differences as small unsigned numbers: 0, -1, 1, -2, ... */
static guint32 zigzag(guint32 difference) {
    return difference << 1 ^ (0U - (difference >> 31));
}

static guint32 unzigzag(guint32 number) {
    return number >> 1 ^ (0U - (number & 1));
}

static void write_set(GString *bytes, const TkFeatureSet *set) {
    tk_varint_write(bytes, set->size);
    tk_varint_write(bytes, set->counts != NULL);
    TkFeature previous = 0;
    for (gsize index = 0; index < set->size; index++) {
        TkFeature feature = set->features[index];
        tk_varint_write(bytes, tk_feature_site(feature) - tk_feature_site(previous));
        tk_varint_write(bytes, zigzag(tk_feature_detail(feature) - tk_feature_detail(previous)));
        previous = feature;
    }
    for (gsize index = 0; set->counts && index < set->size; index++)
        tk_varint_write(bytes, tk_feature_set_count_at(set, index));
}

GBytes *tk_blob_pack(const GString *plain, int level) {
    if (!g_private_get(&compressor))
        g_private_set(&compressor, ZSTD_createCCtx());
    ZSTD_CCtx *context = g_private_get(&compressor);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    gsize capacity = ZSTD_compressBound(plain->len);
    void *packed = g_malloc(capacity);
    gsize size = ZSTD_compress2(context, packed, capacity, plain->str, plain->len);
    g_assert(!ZSTD_isError(size)); /* only memory can run out */
    return g_bytes_new_take(packed, size);
}

GBytes *tk_blob_encode(TkFeatureSet *const *sets, guint set_count) {
    g_autoptr(GString) plain = g_string_new(NULL);
    for (guint index = 0; index < set_count; index++)
        write_set(plain, sets[index]);
    return tk_blob_pack(plain, COMPRESSION_LEVEL);
}

guint8 *tk_blob_unpack(const void *data, gsize size, gsize *plain_size) {
    *plain_size = ZSTD_getFrameContentSize(data, size);
    if (*plain_size == 0 || *plain_size > LARGEST_CONTENT)
        return NULL;
    if (!g_private_get(&decompressor))
        g_private_set(&decompressor, ZSTD_createDCtx());
    g_autofree guint8 *plain = g_malloc(*plain_size);
    return ZSTD_decompressDCtx(g_private_get(&decompressor), plain, *plain_size, data, size) ==
                   *plain_size
               ? g_steal_pointer(&plain)
               : NULL;
}

/* Loading spends most of its time here, so it works on a copy of the reader that can stay in
 * registers, and checks once what only grows. */
static void read_features(TkByteReader *shared_reader, TkFeatureSet set, guint32 site_count,
                          guint32 detail_limit) {
    TkByteReader reader = *shared_reader;
    guint64 site = 0;
    guint64 all_steps = 0;
    guint32 detail = 0;
    guint32 largest_detail = 0;
    TkFeature least = 0;
    for (gsize index = 0; index < set.size; index++) {
        guint64 step = tk_varint_read(&reader);
        site += step;
        all_steps |= step;
        detail += unzigzag((guint32)tk_varint_read(&reader));
        largest_detail = MAX(largest_detail, detail);
        set.features[index] = tk_feature((guint32)site, detail);
        reader.has_failed |= set.features[index] < least;
        least = set.features[index] + 1;
    }
    reader.has_failed |= set.size > 0 && (all_steps > G_MAXUINT32 || site >= site_count ||
                                          largest_detail >= detail_limit);
    *shared_reader = reader;
}

static TkFeatureSet *read_set(TkByteReader *reader, TkKind kind, guint32 site_count) {
    TkFeatureSet *set = g_new0(TkFeatureSet, 1);
    set->size = tk_varint_read_length(reader);
    set->features = g_new(TkFeature, set->size);
    gboolean has_counts = tk_varint_read_below(reader, 2) != 0;
    read_features(reader, *set, site_count,
                  tk_kind_joins_sites(kind) ? site_count : 2 * TK_DETAIL_LIMIT);
    if (!has_counts)
        return set;
    g_autofree guint64 *counts = g_new(guint64, set->size);
    for (gsize index = 0; index < set->size; index++) {
        counts[index] = tk_varint_read(reader);
        reader->has_failed |= counts[index] == 0;
    }
    tk_feature_set_put_counts(set, counts);
    return set;
}

GPtrArray *tk_blob_decode(const void *data, gsize size, TkKind kind, guint32 site_count) {
    gsize plain_size = 0;
    g_autofree guint8 *plain = tk_blob_unpack(data, size, &plain_size);
    if (!plain)
        return NULL;

    TkByteReader reader = {plain, plain + plain_size, FALSE};
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)tk_feature_set_free);
    while (reader.next < reader.end && !reader.has_failed)
        g_ptr_array_add(sets, read_set(&reader, kind, site_count));
    return reader.has_failed ? NULL : g_steal_pointer(&sets);
}

GBytes *tk_blob_from_strings(GStrv strings) {
    if (!strings || !*strings)
        return NULL;
    GString *bytes = g_string_new(NULL);
    for (; *strings; strings++)
        g_string_append_len(bytes, *strings, (gssize)strlen(*strings) + 1);
    return g_string_free_to_bytes(bytes);
}

GStrv tk_blob_to_strings(const char *data, gsize size) {
    if (size == 0)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (gsize start = 0; start < size;) {
        g_autofree char *string = g_strndup(data + start, strnlen(data + start, size - start));
        g_strv_builder_add(builder, string);
        start += strlen(string) + 1;
    }
    return g_strv_builder_end(builder);
}
