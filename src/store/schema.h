/* The store's tables. docs/store.md describes them. */
#pragma once

enum {
    TK_STORE_APPLICATION_ID = 0x746b696e, /* "tkin" */
    TK_STORE_FORMAT = 1,
};

/* The `kind` of a profile's row that holds its time slices. */
#define TK_STORE_SLICES "slice"

extern const char tk_store_schema[];
