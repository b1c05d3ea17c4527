#include "backends/native/valgrind/binary_scope.h"

#include "util/strings.h"

static const char *const system_binaries[] = {
    "ld-linux*", "ld-musl*",    "ld-2.*",      "libc.so*",     "libc-2.*",    "libm.so*",
    "libm-2.*",  "libdl[.-]*",  "librt[.-]*",  "libpthread*",  "libgcc_s.*",  "libstdc++.*",
    "libc++.*",  "libc++abi.*", "libunwind.*", "libtinfo.so*", "vgpreload_*", "sh",
    "dash",      "bash",        "busybox",     "env",          NULL};

static gboolean names_binary(const TkScope *scope, const char *const *globs, const char *path) {
    for (; globs && *globs; globs++) {
        if (tk_scope_glob_matches(scope, *globs, path))
            return TRUE;
    }
    return FALSE;
}

TkBinaryScope tk_binary_scope_of(const TkScope *scope, const char *path) {
    gboolean is_excluded = names_binary(scope, scope->exclude, path);
    if (!is_excluded && names_binary(scope, scope->include, path))
        return TK_BINARY_TAKEN;
    if (tk_name_matches_any(system_binaries, strrchr(path, '/') + 1))
        return TK_BINARY_SYSTEM;
    if (is_excluded)
        return TK_BINARY_EXCLUDED;
    return scope->include ? TK_BINARY_BY_SOURCE : TK_BINARY_TAKEN;
}
