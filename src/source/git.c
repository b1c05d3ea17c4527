#include "source/git.h"

#include "formats/diff.h"
#include "util/error.h"
#include "util/process.h"

#include <string.h>

static char *ask_in(const char *folder, const char *const *command, GError **error) {
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_process_ask(&(TkLaunch){.command = (GStrv)command, (char *)folder}, &result, &cause))
        return g_string_free(g_steal_pointer(&result.output), FALSE);
    const char *complaint = result.errors->len > 0 ? result.errors->str : cause->message;
    tk_fail_with(error, cause->code, "git: %.*s", (int)strcspn(complaint, "\n"), complaint);
    return NULL;
}

static char *ask(const char *const *command, GError **error) {
    return ask_in(NULL, command, error);
}

static char *ask_for_line(const char *folder, const char *const *command, GError **error) {
    char *line = ask_in(folder, command, error);
    if (line)
        line[strcspn(line, "\n")] = '\0';
    return line;
}

char *tk_git_top(const char *folder, GError **error) {
    return ask_for_line(folder, (const char *[]){"git", "rev-parse", "--show-toplevel", NULL},
                        error);
}

char *tk_git_head(const char *folder) {
    return ask_for_line(folder, (const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL},
                        NULL);
}

char *tk_git_diff(const char *revision, GError **error) {
    /* Outside a checkout, git diff would compare two files. */
    g_autofree char *top = tk_git_top(NULL, error);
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

static GStrv ask_for_paths(const char *top, const char *const *command, GError **error) {
    g_autofree char *list = ask_in(top, command, error);
    GStrv lines = list ? g_strsplit(g_strchomp(list), "\n", -1) : NULL;
    for (GStrv line = lines; line && *line; line++) {
        g_autofree char *quoted = *line;
        *line = tk_diff_read_path(quoted);
    }
    return lines;
}

GStrv tk_git_changed_files(const char *top, const char *revision, GError **error) {
    return ask_for_paths(top,
                         (const char *[]){"git", "--no-optional-locks", "diff", "--name-only",
                                          "--no-renames", "--ignore-submodules=untracked",
                                          "--end-of-options", revision, "--", NULL},
                         error);
}

GStrv tk_git_untracked_files(const char *top, GError **error) {
    return ask_for_paths(
        top, (const char *[]){"git", "ls-files", "--others", "--exclude-standard", NULL}, error);
}

GStrv tk_git_files(const char *top, GError **error) {
    return ask_for_paths(
        top,
        (const char *[]){"git", "ls-files", "--cached", "--others", "--exclude-standard", NULL},
        error);
}
