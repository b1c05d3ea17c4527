/* The store's tables. docs/store.md describes them. */
#pragma once

enum {
    TK_STORE_APPLICATION_ID = 0x746b696e /* "tkin" */
};

/* The `kind` of a profile's row that holds its time slices. */
#define TK_STORE_SLICES "slice"

/* SQL, and then NULL. The first makes format 1, and each after it the next format from the one
 * before. A new store takes them all, so it cannot differ from one that has been migrated. A step
 * that has been released must never change. */
extern const char *const tk_store_migrations[];
