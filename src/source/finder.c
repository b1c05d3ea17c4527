#include "source/finder.h"

#include "source/scope.h"
#include "util/strings.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

struct TkFinder {
    const char *root;
    /* These are NULL until a name needs them. */
    GHashTable *paths;   /* by base name, a GPtrArray */
    GHashTable *modules; /* the folder of each module */
    GHashTable *endings; /* for each name so far, a GPtrArray of the paths that end so */
};

TkFinder *tk_finder_new(const char *root) {
    return g_memdup2(&(TkFinder){root}, sizeof(TkFinder));
}

void tk_finder_free(TkFinder *finder) {
    g_clear_pointer(&finder->paths, g_hash_table_unref);
    g_clear_pointer(&finder->modules, g_hash_table_unref);
    g_clear_pointer(&finder->endings, g_hash_table_unref);
    g_free(finder);
}

static void add_file(TkFinder *finder, const FTSENT *entry) {
    if (!g_hash_table_contains(finder->paths, entry->fts_name))
        g_hash_table_insert(finder->paths, g_strdup(entry->fts_name), tk_strings_new());
    g_ptr_array_add(g_hash_table_lookup(finder->paths, entry->fts_name), g_strdup(entry->fts_path));
}

static void survey(TkFinder *finder) {
    static const char *const foreign[] = {"node_modules", "vendor", "testdata", NULL};
    if (finder->paths)
        return;
    finder->paths =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    finder->endings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    FTS *walk = fts_open((char *[]){(char *)finder->root, NULL},
                         FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F)
            add_file(finder, entry);
        else if (entry->fts_level > 0 &&
                 (*entry->fts_name == '.' || g_strv_contains(foreign, entry->fts_name)))
            fts_set(walk, entry, FTS_SKIP);
    }
    g_clear_pointer(&walk, fts_close);
}

static void find_modules(TkFinder *finder, const TkModuleNaming *naming) {
    if (finder->modules)
        return;
    survey(finder);
    finder->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GRegex) regex =
        g_regex_new(naming->pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    const GPtrArray *manifests = g_hash_table_lookup(finder->paths, naming->manifest);
    for (guint index = 0; manifests && index < manifests->len; index++) {
        g_autofree char *text = NULL;
        g_autoptr(GMatchInfo) match = NULL;
        if (g_file_get_contents(manifests->pdata[index], &text, NULL, NULL) &&
            g_regex_match(regex, text, 0, &match))
            g_hash_table_insert(finder->modules, g_match_info_fetch(match, 1),
                                g_path_get_dirname(manifests->pdata[index]));
    }
}

static char *find_in_module(TkFinder *finder, const char *name, const TkModuleNaming *naming) {
    find_modules(finder, naming);
    g_autofree char *module = g_strdup(name);
    for (char *slash = NULL; (slash = strrchr(module, '/'));) {
        *slash = '\0';
        const char *folder = g_hash_table_lookup(finder->modules, module);
        if (folder)
            return g_build_filename(folder, name + strlen(module), NULL);
    }
    return NULL;
}

static const GPtrArray *paths_ending_in(TkFinder *finder, const char *name) {
    survey(finder);
    GPtrArray *found = g_hash_table_lookup(finder->endings, name);
    if (found)
        return found;
    found = g_ptr_array_new();
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *ending = g_strconcat("/", name, NULL);
    const GPtrArray *paths = g_hash_table_lookup(finder->paths, base);
    for (guint index = 0; paths && index < paths->len; index++) {
        if (g_str_has_suffix(paths->pdata[index], ending))
            g_ptr_array_add(found, paths->pdata[index]);
    }
    g_hash_table_insert(finder->endings, g_strdup(name), found);
    return found;
}

/* The only file whose path ends so. */
static char *find_by_ending(TkFinder *finder, const char *name) {
    const GPtrArray *paths = paths_ending_in(finder, name);
    return paths->len == 1 ? g_strdup(paths->pdata[0]) : NULL;
}

static char *existing(const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(path, NULL) : NULL;
}

/* The project lay elsewhere: the longest ending of the path that is a file here. */
static char *find_moved(const TkFinder *finder, const char *path) {
    char *found = NULL;
    if (tk_scope_classify(&(TkScope){finder->root}, path) == TK_SOURCE_SYSTEM)
        return NULL;
    for (const char *slash = strchr(path, '/'); slash && !found; slash = strchr(slash + 1, '/'))
        found = existing(finder->root, slash + strspn(slash, "/"));
    return found;
}

char *tk_finder_find(TkFinder *finder, const char *name, const TkModuleNaming *naming) {
    g_autofree char *plain = g_strdelimit(g_strdup(name), "\\", '/');
    gboolean is_absolute = *plain == '/' || (*plain && plain[1] == ':');
    char *found = naming ? find_in_module(finder, plain, naming) : NULL;
    if (!found)
        found = existing(NULL, plain);
    if (!found)
        found = existing(finder->root, plain);
    if (!found && is_absolute)
        found = find_moved(finder, plain);
    if (!found && !is_absolute && !naming)
        found = find_by_ending(finder, plain);
    return found ? found : g_canonicalize_filename(plain, finder->root);
}

/* A module is mostly named after its folder, and its report lies within that. A report that lies
 * merely near a file says nothing against one that has the very name. */
static guint rate_namesake(const TkFinder *finder, const char *path, const char *name,
                           const TkNameOrigin *origin, gboolean needs_ancestor) {
    g_autofree char *home = g_strndup(path, strlen(path) - strlen(name));
    g_autofree char *folder = g_strconcat("/", origin->module, "/", NULL);
    if (origin->module && strstr(home + strlen(finder->root), folder))
        return G_MAXUINT;
    if (needs_ancestor && !g_str_has_prefix(origin->report, home))
        return 0;
    guint shared_folders = 0;
    for (gsize index = 0; home[index] && home[index] == origin->report[index]; index++)
        shared_folders += home[index] == '/';
    return shared_folders;
}

char *tk_finder_find_namesake(TkFinder *finder, const char *name, const TkNameOrigin *origin) {
    name += g_str_has_prefix(name, "./") ? 2 : 0;
    const GPtrArray *paths = *name == '/' ? NULL : paths_ending_in(finder, name);
    if (!paths || paths->len == 1 || (paths->len == 0 && !origin->has_other_modules))
        return NULL;
    g_autofree char *plain = existing(finder->root, name);
    const char *best = NULL;
    guint best_rating = 0;
    for (guint index = 0; index < paths->len; index++) {
        guint rating = rate_namesake(finder, paths->pdata[index], name, origin, plain != NULL);
        if (rating >= best_rating)
            best = rating > best_rating ? paths->pdata[index] : NULL;
        best_rating = MAX(rating, best_rating);
    }
    if (best && g_strcmp0(best, plain) != 0)
        return g_strdup(best);
    return origin->module && !plain ? g_build_filename(finder->root, origin->module, name, NULL)
                                    : NULL;
}
