#include "source/git.h"

#include "formats/diff.h"
#include "util/error.h"
#include "util/process.h"

#include <glib/gstdio.h>
#include <string.h>

static char *ask(const char *const *command, GError **error) {
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_process_ask(&(TkLaunch){.command = (GStrv)command}, &result, &cause))
        return g_string_free(g_steal_pointer(&result.output), FALSE);
    const char *complaint = result.errors->len > 0 ? result.errors->str : cause->message;
    tk_fail_with(error, cause->code, "git: %.*s", (int)strcspn(complaint, "\n"), complaint);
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

/* `time` is in microseconds. A file's own may lag the clock by a tick. */
static gboolean is_newer(const char *path, gint64 time) {
    const gint64 tick = 10 * G_TIME_SPAN_MILLISECOND;
    GStatBuf own;
    return g_stat(path, &own) == 0 &&
           own.st_mtim.tv_sec * G_USEC_PER_SEC + own.st_mtim.tv_nsec / 1000 + tick >= time;
}

GStrv tk_git_untracked(gint64 since, GError **error) {
    g_autofree char *list = ask((const char *[]){"git", "-c", "core.quotePath=off", "ls-files",
                                                 "--others", "--exclude-standard", ":/", NULL},
                                error);
    if (!list)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(g_strchomp(list), "\n", -1);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (GStrv line = lines; *line; line++) {
        g_autofree char *path = tk_diff_read_path(*line);
        if (is_newer(path, since))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}
