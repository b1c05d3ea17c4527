#include "record/git.h"

#include "formats/diff.h"
#include "suite/error.h"

#include <string.h>

static char *ask(const char *const *command, GError **error) {
    g_autofree char *answer = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer,
                     &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return g_steal_pointer(&answer);
    if (complaint && *complaint)
        tk_fail(error, "git: %.*s", (int)strcspn(complaint, "\n"), complaint);
    else
        tk_fail(error, "git: %s", cause->message);
    return NULL;
}

char *tk_git_diff(const char *revision, GError **error) {
    /* Outside a checkout, git diff would compare two files. */
    g_autofree char *top =
        ask((const char *[]){"git", "rev-parse", "--show-toplevel", NULL}, error);
    if (!top)
        return NULL;
    /* The user's configuration can change each of these. */
    char *text =
        ask((const char *[]){"git", "diff", "--no-color", "--no-ext-diff", "--no-textconv",
                             "--no-relative", "--no-renames", "--submodule=short", "--unified=3",
                             "--ignore-submodules=untracked", "--src-prefix=a/", "--dst-prefix=b/",
                             "--end-of-options", revision, "--", NULL},
            error);
    g_autofree char *is_shallow =
        text ? NULL
             : ask((const char *[]){"git", "rev-parse", "--is-shallow-repository", NULL}, NULL);
    if (is_shallow && g_str_has_prefix(is_shallow, "true"))
        g_prefix_error(error, "this clone is shallow, so fetch that commit first: ");
    return text;
}

GStrv tk_git_untracked(GError **error) {
    g_autofree char *list = ask((const char *[]){"git", "-c", "core.quotePath=off", "ls-files",
                                                 "--others", "--exclude-standard", ":/", NULL},
                                error);
    GStrv paths = list ? g_strsplit(g_strchomp(list), "\n", -1) : NULL;
    for (GStrv path = paths; path && *path; path++) {
        g_autofree char *spelt = *path;
        *path = tk_diff_read_path(spelt);
    }
    return paths;
}
