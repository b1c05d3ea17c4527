#include "source/scope.h"

#include "backends/backend.h"
#include "source/language.h"
#include "util/strings.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* What holds for all languages. Each back end adds its own. */
static const TkPathRules common_rules = {
    .system_folders = (const char *const[]){"/usr/lib*", "/usr/local/lib*", "*/node_modules", NULL},
    .test_folders = (const char *const[]){"[Tt]est", "[Tt]ests", "testsuite", "unittest",
                                          "unittests", "unit[-_]tests", "__tests__", NULL},
    .test_files = (const char *const[]){"test.*", "tests.*", "test[-_]*", "tests[-_]*",
                                        "*[-_]test.*", "*[-_]tests.*", "*Test.*", "*Tests.*",
                                        "Test[A-Z]*", "*unittest.*", "*.test.*", "*.spec.*", NULL},
};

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

/* The common rules, then those of each back end, and then NULL. */
static const TkPathRules *rules_at(guint position) {
    if (position == 0)
        return &common_rules;
    return tk_backends[position - 1] ? &tk_backends[position - 1]->paths : NULL;
}

static gboolean is_in_system_folder(const char *path) {
    for (guint position = 0; rules_at(position); position++) {
        if (matches_any(rules_at(position)->system_folders, path))
            return TRUE;
    }
    return FALSE;
}

GStrv tk_scope_test_globs(gboolean are_for_folders) {
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    for (guint position = 0; rules_at(position); position++) {
        const char *const *own =
            are_for_folders ? rules_at(position)->test_folders : rules_at(position)->test_files;
        if (own)
            g_strv_builder_addv(globs, (const char **)own);
    }
    return g_strv_builder_end(globs);
}

static gboolean is_test_code(const char *own_part) {
    g_auto(GStrv) parts = g_strsplit(own_part, "/", -1);
    for (guint position = 0; rules_at(position); position++) {
        const TkPathRules *rules = rules_at(position);
        for (GStrv part = parts; *part; part++) {
            if (matches_any(part[1] ? rules->test_folders : rules->test_files, *part))
                return TRUE;
        }
    }
    return FALSE;
}

TkSourceKind tk_scope_classify(const TkScope *scope, const char *path) {
    const char *own_part = after_shared_folders(scope->root, path);
    gboolean is_excluded = user_globs_match(scope->exclude, path, own_part);
    if (!is_excluded && user_globs_match(scope->include, path, own_part))
        return TK_SOURCE_RECORDED;
    if (is_in_system_folder(path) && !is_in_system_folder(scope->root))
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

gboolean tk_scope_glob_matches(const TkScope *scope, const char *glob, const char *path) {
    const TkLanguage *language = tk_language_of(path);
    return (language && language->glob_names_file &&
            language->glob_names_file(glob, tk_scope_name(scope, path))) ||
           user_glob_matches(glob, path, after_shared_folders(scope->root, path)) ||
           is_other_name(glob, path);
}

const char *tk_scope_describe(const TkScope *scope) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *const *glob = scope->include; glob && *glob; glob++)
        g_string_append_printf(text, "+%s\n", *glob);
    for (const char *const *glob = scope->exclude; glob && *glob; glob++)
        g_string_append_printf(text, "-%s\n", *glob);
    return text->len > 0 ? tk_intern_text(text->str) : NULL;
}

gboolean tk_scope_leaves_out(const char *description, const char *root, const char *name) {
    TkScope scope = {root && *root == '/' ? root : "/"};
    g_autofree char *path = g_canonicalize_filename(name, scope.root);
    g_auto(GStrv) lines = g_strsplit(description ? description : "", "\n", -1);
    gboolean has_includes = FALSE;
    gboolean is_included = FALSE;
    for (GStrv line = lines; *line && **line; line++) {
        gboolean matches = tk_scope_glob_matches(&scope, *line + 1, path);
        if (matches && **line == '-')
            return TRUE;
        has_includes |= **line == '+';
        is_included |= matches;
    }
    return has_includes ? !is_included : tk_scope_classify(&scope, path) != TK_SOURCE_RECORDED;
}
