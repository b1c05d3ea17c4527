/* The table of back ends. */
#include "backends/backend.h"

/* A row stands for the TkBackend tk_NAME_backend. */
#define BACKENDS(ROW)                                                                              \
    ROW(native)                                                                                    \
    ROW(valgrind)                                                                                  \
    ROW(jvm)                                                                                       \
    ROW(python)                                                                                    \
    ROW(go)                                                                                        \
    ROW(javascript)                                                                                \
    ROW(rust)

#define DECLARE(name) extern const TkBackend tk_##name##_backend;
#define ADDRESS(name) &tk_##name##_backend,

BACKENDS(DECLARE)

const TkBackend *const tk_backends[] = {BACKENDS(ADDRESS) NULL};
