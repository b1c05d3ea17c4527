/* Feature sets as the store keeps them: differences as LEB128 numbers, in one zstd frame with a
 * checksum.
 *
 * A blob holds one set of features or, for `slice`, one for each slice. A set is a run of
 * unsigned LEB128 numbers:
 *
 * 1. Its size, and 1 if it has counts or else 0.
 * 2. For each feature in ascending order, its site minus the last one's, and the zigzag-coded
 *   32-bit difference between its detail and the last one's.
 * 3. Its counts, if any.
 *
 * The detail of an arc is the site that it leads to. A def-use pair has the definition as its
 * site and the use as its detail; one that is only a name has that site twice. The detail of
 * `near` and `value` is the number plus 2^20, or 0 if there is none. So is that of `kind`, whose
 * numbers `backends/native/kinds.h` gives. The kind `borrowed` holds the blocks of what a test
 * found in a cache, and `test-code` a site `:w0` for each function of native test code that it
 * ran. A result has the mutant's id as its site, and a status of `suite/mutants.h` as its
 * detail. */
#pragma once

#include "suite/features.h"

GBytes *tk_blob_encode(TkFeatureSet *const *sets, guint set_count);

/* The sets (TkFeatureSet), or NULL if the bytes are damaged or name a site that does not exist. */
GPtrArray *tk_blob_decode(const void *data, gsize size, TkKind kind, guint32 site_count);

/* Lists of strings, each ending in NUL. An empty list and NULL are the same. */
GBytes *tk_blob_from_strings(GStrv strings);
GStrv tk_blob_to_strings(const char *data, gsize size);

/* One zstd frame with a checksum. The second returns NULL if it is damaged. */
GBytes *tk_blob_pack(const GString *plain, int level);
guint8 *tk_blob_unpack(const void *data, gsize size, gsize *plain_size);
