#include "source/scope.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *const system_folders[] = {"/usr/include",
                                             "/usr/local/include",
                                             "/usr/lib*",
                                             "/usr/local/lib*",
                                             "/usr/src/googletest",
                                             "*/include/c++",
                                             "*/lib/gcc",
                                             "*/lib/clang",
                                             "*/sysroot/usr/include",
                                             "*/node_modules",
                                             "*/.cargo/registry",
                                             "*/.cargo/git",
                                             "*/lib/rustlib",
                                             "/rustc",
                                             NULL};

static const char *const test_folders[] = {
    "[Tt]est",     "[Tt]ests",    "testsuite", "unittest", "unittests", "unit[-_]tests",
    "googletest*", "googlemock*", "gtest",     "gmock",    "[Cc]atch2", "doctest",
    "cmocka",      "[Cc]mock",    "__tests__", NULL};

static const char *const test_files[] = {
    "test.*",    "tests.*",   "test[-_]*",  "tests[-_]*",          "*[-_]test.*", "*[-_]tests.*",
    "*Test.*",   "*Tests.*",  "Test[A-Z]*", "*unittest.*",         "unity.[ch]",  "unity_*.[ch]",
    "cmocka.*",  "catch.hpp", "doctest.h",  "catch_amalgamated.*", "munit.[ch]",  "greatest.h",
    "acutest.h", "utest.h",   "minunit.h",  "gtest*.cc",           "gmock*.cc",   "conftest.py",
    "*.test.*",  "*.spec.*",  NULL};

static const char *const system_binaries[] = {
    "ld-linux*", "ld-musl*",    "ld-2.*",      "libc.so*",     "libc-2.*",    "libm.so*",
    "libm-2.*",  "libdl[.-]*",  "librt[.-]*",  "libpthread*",  "libgcc_s.*",  "libstdc++.*",
    "libc++.*",  "libc++abi.*", "libunwind.*", "libtinfo.so*", "vgpreload_*", "sh",
    "dash",      "bash",        "busybox",     "env",          NULL};

/* `*` also matches `/`, and a folder matches all that it holds. */
static gboolean matches_any(const char *const *globs, const char *text) {
    for (; globs && *globs; globs++) {
        if (fnmatch(*globs, text, FNM_LEADING_DIR) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The path after the folders that it shares with the root. Where a project is kept says nothing
 * about its files: it may well lie under some "tests" folder. */
static const char *after_shared_folders(const char *root, const char *path) {
    const char *rest = path + 1;
    for (gsize index = 0; path[index]; index++) {
        if (path[index] == '/' && (root[index] == '/' || !root[index]))
            rest = path + index + 1;
        if (path[index] != root[index])
            break;
    }
    return rest;
}

const char *tk_scope_name(const TkScope *scope, const char *path) {
    const char *rest = after_shared_folders(scope->root, path);
    return (gsize)(rest - path) >= strlen(scope->root) ? rest : path;
}

/* A user's glob may spell the whole path, or start at any folder within the project. */
static gboolean user_glob_matches(const char *glob, const char *path, const char *own_part) {
    g_autofree char *plain = g_strdup(g_str_has_prefix(glob, "./") ? glob + 2 : glob);
    if (g_str_has_suffix(plain, "/"))
        plain[strlen(plain) - 1] = '\0';
    const char *globs[] = {plain, NULL};
    for (const char *slash = own_part - 1; slash; slash = strchr(slash + 1, '/')) {
        if (matches_any(globs, slash + 1))
            return TRUE;
    }
    return (plain[0] == '/' || g_str_has_prefix(plain, "*/")) && matches_any(globs, path);
}

static gboolean user_globs_match(const char *const *globs, const char *path, const char *own_part) {
    for (; globs && *globs; globs++) {
        if (user_glob_matches(*globs, path, own_part))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_scope_globs_match_name(const char *const *globs, const char *name) {
    g_autofree char *path = g_strconcat("/", name, NULL);
    return user_globs_match(globs, path, path + 1);
}

static gboolean is_test_code(const char *own_part) {
    g_auto(GStrv) parts = g_strsplit(own_part, "/", -1);
    for (GStrv part = parts; *part; part++) {
        if (matches_any(part[1] ? test_folders : test_files, *part))
            return TRUE;
    }
    return FALSE;
}

TkSourceKind tk_scope_classify(const TkScope *scope, const char *path) {
    const char *own_part = after_shared_folders(scope->root, path);
    gboolean is_excluded = user_globs_match(scope->exclude, path, own_part);
    if (!is_excluded && user_globs_match(scope->include, path, own_part))
        return TK_SOURCE_RECORDED;
    if (matches_any(system_folders, path) && !matches_any(system_folders, scope->root))
        return TK_SOURCE_SYSTEM;
    if (is_excluded || scope->include)
        return TK_SOURCE_EXCLUDED;
    return is_test_code(own_part) ? TK_SOURCE_TEST_CODE : TK_SOURCE_RECORDED;
}

/* Valgrind gives the real path, but people know a binary as awk or liblzma.so.5. */
static gboolean is_other_name(const char *glob, const char *path) {
    g_autofree char *program = g_find_program_in_path(glob);
    g_autofree char *real = realpath(program ? program : glob, NULL);
    const char *file = strrchr(path, '/') + 1;
    return g_strcmp0(real, path) == 0 ||
           (strstr(glob, ".so") && g_str_has_prefix(file, glob) && file[strlen(glob)] == '.');
}

/* A glob for Java classes, such as org.acme.Shop, against org/acme/Shop.java. */
static gboolean names_java_file(const char *glob, const char *name) {
    g_autofree char *prefix = g_strdelimit(g_strndup(glob, strcspn(glob, "$")), ".", '/');
    g_autofree char *pattern = g_strconcat("*/", prefix, "[/.]*", NULL);
    g_autofree char *rooted = g_strconcat("/", name, NULL);
    return fnmatch(pattern, rooted, 0) == 0;
}

gboolean tk_scope_glob_matches(const TkScope *scope, const char *glob, const char *path) {
    return (g_str_has_suffix(path, ".java") && names_java_file(glob, tk_scope_name(scope, path))) ||
           user_glob_matches(glob, path, after_shared_folders(scope->root, path)) ||
           is_other_name(glob, path);
}

static gboolean names_binary(const TkScope *scope, const char *const *globs, const char *path) {
    for (; globs && *globs; globs++) {
        if (tk_scope_glob_matches(scope, *globs, path))
            return TRUE;
    }
    return FALSE;
}

TkBinaryScope tk_scope_classify_binary(const TkScope *scope, const char *path) {
    gboolean is_excluded = names_binary(scope, scope->exclude, path);
    if (!is_excluded && names_binary(scope, scope->include, path))
        return TK_BINARY_TAKEN;
    if (matches_any(system_binaries, strrchr(path, '/') + 1))
        return TK_BINARY_SYSTEM;
    if (is_excluded)
        return TK_BINARY_EXCLUDED;
    return scope->include ? TK_BINARY_BY_SOURCE : TK_BINARY_TAKEN;
}
