/* One step of a 64-bit hash. Sites are named after the first two, so neither may ever change. */
#pragma once

#include <glib.h>
#include <string.h>

/* For machine code. */
static inline guint64 tk_hash_mix(guint64 hash, guint64 value) {
    hash = (hash ^ value) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* For text, where leading zeros must count. */
static inline guint64 tk_hash_join(guint64 hash, guint64 more) {
    hash = (hash + more + 1) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static inline guint64 tk_hash_bytes(guint64 hash, const void *bytes, gsize size) {
    for (gsize index = 0; index < size; index++)
        hash = tk_hash_join(hash, ((const guint8 *)bytes)[index]);
    return hash;
}

/* With its end, so that a list of texts can be hashed one by one. */
static inline guint64 tk_hash_text(guint64 hash, const char *text) {
    return tk_hash_bytes(hash, text, strlen(text) + 1);
}

/* Of a source file: the first 64 bits of its SHA-1. */
static inline guint64 tk_hash_source(const char *text, gsize length) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, (gssize)length);
    digest[2 * sizeof(guint64)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}

/* For a hash table that compares pointers. */
G_STATIC_ASSERT(sizeof(gpointer) == sizeof(guint64));
#define TK_AS_KEY(number) GSIZE_TO_POINTER(number)
