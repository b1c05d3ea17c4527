#include "cli/change_options.h"

#include "cli/drift.h"
#include "cli/messages.h"
#include "formats/diff.h"
#include "formats/input.h"
#include "source/git.h"
#include "source/scope.h"
#include "util/error.h"
#include "util/strings.h"

#include <string.h>

enum {
    CHANGES_SHOWN = 8
};

void tk_change_flags_clear(TkChangeFlags *flags) {
    g_clear_pointer(&flags->diff_path, g_free);
    g_clear_pointer(&flags->revision, g_free);
    g_clear_pointer(&flags->ignore, g_strfreev);
}

GOptionEntry tk_diff_option(TkChangeFlags *flags) {
    return (GOptionEntry){
        "diff", .arg = G_OPTION_ARG_FILENAME, &flags->diff_path,
        "The change, as a unified diff from the recorded code; - for standard input", "FILE"};
}

GOptionEntry tk_since_option(TkChangeFlags *flags) {
    return (GOptionEntry){"since", .arg = G_OPTION_ARG_FILENAME, &flags->revision,
                          "The change from this git revision to the working tree", "REV"};
}

GOptionEntry tk_ignore_option(TkChangeFlags *flags) {
    return (GOptionEntry){"ignore", .arg = G_OPTION_ARG_FILENAME_ARRAY, &flags->ignore,
                          "Changes to these files touch no test (repeatable)", "GLOB"};
}

static GPtrArray *read_file(const char *path, GError **error) {
    const char *name = g_strcmp0(path, "-") == 0 ? "(standard input)" : path;
    g_autoptr(GString) text = tk_input_read_bytes(path, TK_LARGEST_DIFF_MIB, error);
    g_autoptr(GPtrArray) diffs = text ? tk_diff_parse(name, text->str, text->len, error) : NULL;
    if (diffs && diffs->len == 0)
        tk_fail(error, "%s: the diff is empty: did the command that made it fail?", name);
    return *error ? NULL : g_steal_pointer(&diffs);
}

static GPtrArray *read_since(const char *revision, GError **error) {
    g_autofree char *text = tk_git_diff(revision, error);
    GPtrArray *diffs = text ? tk_diff_parse("git diff", text, strlen(text), error) : NULL;
    g_prefix_error(error, "--since %s: ", revision);
    return diffs;
}

GPtrArray *tk_change_read(const TkChangeFlags *flags, GError **error) {
    if (flags->diff_path && flags->revision) {
        tk_fail(error, "--diff and --since exclude each other: give one");
        return NULL;
    }
    return flags->revision ? read_since(flags->revision, error)
                           : read_file(flags->diff_path, error);
}

gboolean tk_change_complete(GPtrArray *diffs, const TkChangeFlags *flags, const TkOptions *options,
                            const TkSuite *suite, GError **error) {
    if (!(suite ? tk_drift_add(diffs, suite, options->store_path, flags->revision != NULL, error)
                : tk_drift_add_new_sources(diffs, options->store_path, error)))
        return FALSE;
    g_auto(GStrv) globs = tk_strings_join(options->settings.ignore, flags->ignore);
    for (guint index = diffs->len; index-- > 0;) {
        if (tk_scope_globs_match_name((const char **)globs,
                                      ((const TkFileDiff *)diffs->pdata[index])->path))
            g_ptr_array_remove_index(diffs, index);
    }
    return TRUE;
}

char *tk_change_describe(const TkChange *change) {
    if (change->reach == TK_REACH_LINES)
        return g_strdup(change->runners > 0 ? "only the tests that come to it are touched"
                                            : "no test executes it");
    if (change->reach == TK_REACH_FUNCTION)
        return g_strdup("any test that runs its function could be touched");
    return g_strdup_printf("%s, so %s could be touched", change->cause,
                           change->reach == TK_REACH_ALL ? "every test"
                                                         : "every test that runs the file");
}

void tk_change_tell(const TkImpact *impact, const TkSuite *suite) {
    g_autoptr(GPtrArray) unexecuted = tk_strings_new();
    guint unseen = 0;
    gboolean has_strange_file = FALSE;
    for (guint index = 0; index < impact->changes->len; index++) {
        const TkChange *change = &g_array_index(impact->changes, TkChange, index);
        g_autofree char *place = tk_change_place(change);
        g_autofree char *description = tk_change_describe(change);
        if (change->reach > TK_REACH_FUNCTION && unseen++ < CHANGES_SHOWN)
            tk_notice("%s: %s", place, description);
        has_strange_file |= change->lines.first == 0 && !tk_language_of(change->file);
        if (change->is_unexecuted)
            g_ptr_array_add(unexecuted, g_steal_pointer(&place));
    }
    if (unseen > CHANGES_SHOWN)
        tk_notice(
            "and %u more changes that no profile can see: \"testkin impact --changes\" lists them",
            unseen - CHANGES_SHOWN);
    if (has_strange_file)
        tk_notice("--ignore GLOB leaves out files that no test depends on, such as '*.md'");
    tk_notice_list("changed lines that no test executes", (char **)unexecuted->pdata,
                   unexecuted->len);
    if (g_hash_table_size(tk_sites_sources(suite->sites)) == 0)
        tk_notice("the store has no source lines, so it cannot tell which tests a change touches");
}
