/* Feature sets as the store keeps them: differences as LEB128 numbers, in one zstd frame with a
 * checksum. docs/store.md has the layout. */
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
