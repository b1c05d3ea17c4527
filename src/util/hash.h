/* One step of a 64-bit hash. Sites are named after both of these, so neither may ever change. */
#pragma once

#include <glib.h>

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
