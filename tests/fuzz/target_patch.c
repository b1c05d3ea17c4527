/* The target for src/patch and the removers. The first line has a file's name, the first and the
 * last line of a test function, and the names of its tests, split by tabs. The rest is that file. A
 * test goes unless its name ends in an exclamation mark. */
#include "formats/diff.h"
#include "fuzz/targets.h"
#include "patch/excerpts.h"
#include "patch/patch.h"
#include "source/tokens.h"
#include "util/folder.h"
#include "util/strings.h"

#include <stdlib.h>

enum {
    FIELD_FILE,
    FIELD_FIRST_LINE,
    FIELD_LAST_LINE,
    FIELD_NAMES,
};

static TkSuite *make_suite(GStrv fields, const char *text, GArray *flags) {
    TkSuite *suite = tk_suite_new();
    guint count = g_strv_length(fields + FIELD_NAMES);
    for (guint index = 0; index < count; index++) {
        g_autofree char *name = g_strdup(fields[FIELD_NAMES + index]);
        gboolean stays = g_str_has_suffix(name, "!");
        name[strlen(name) - stays] = '\0';
        TkTest *test = tk_suite_ensure(suite, name);
        if (test->definition.file)
            continue;
        test->case_name = g_strdup(strchr(name, '.') ? name : NULL);
        test->definition = (TkDefinition){g_strdup(fields[FIELD_FILE]),
                                          strtoul(fields[FIELD_FIRST_LINE], NULL, 10),
                                          strtoul(fields[FIELD_LAST_LINE], NULL, 10),
                                          .source_hash = tk_hash_source(text, strlen(text)),
                                          .case_count = count,
                                          .case_number = index + 1};
        if (!stays)
            g_array_append_vals(flags, &(TkFlag){tk_suite_size(suite) - 1, 0}, 1);
    }
    /* Else they would be the last of their file. */
    tk_suite_ensure(suite, "\n")->definition =
        (TkDefinition){g_strdup(fields[FIELD_FILE]), G_MAXINT, G_MAXINT};
    return suite;
}

/* The diff fits the text, and leaves its brackets in pairs. */
static void check_diff(const GString *diff, const char *file, const char *text) {
    GError *error = NULL;
    g_autoptr(GPtrArray) diffs = tk_diff_parse("patch", diff->str, diff->len, &error);
    g_assert_no_error(error);
    const TkFileDiff *own = diffs->pdata[0];
    g_autofree char *after =
        own->is_opaque ? g_strdup("") : tk_file_diff_apply(own, text, &(gboolean){0});
    g_assert_nonnull(after);
    g_assert_cmpuint(strlen(after), <=, strlen(text) + 1);
    g_autoptr(GArray) tokens = tk_tokens_of(after, tk_language_of(file));
    g_assert_true(tokens || strpbrk(text, "#\\/'\"`"));
}

void fuzz_patch(const FuzzInput *input) {
    const char *text = strchr(input->text, '\n');
    g_autofree char *head = text ? g_strndup(input->text, text++ - input->text) : NULL;
    g_auto(GStrv) fields = g_strsplit(head ? head : "", "\t", -1);
    if (!text || g_strv_length(fields) <= FIELD_NAMES ||
        !g_regex_match_simple("^\\w{1,20}\\.\\w{1,4}$", fields[FIELD_FILE], G_REGEX_RAW, 0))
        return;
    g_autoptr(TkFolder) folder = tk_folder_new(NULL);
    g_autofree char *path = g_build_filename(folder->path, fields[FIELD_FILE], NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    g_autoptr(TkSuite) suite = make_suite(fields, text, flags);
    g_auto(TkRemovalPatch) patch = {0};
    g_assert_true(tk_removal_patch_make(suite, flags, folder->path, &patch, NULL));
    if (patch.diff->len > 0)
        check_diff(patch.diff, fields[FIELD_FILE], text);
    g_autoptr(TkExcerpts) excerpts = tk_excerpts_new(suite, folder->path);
    g_strfreev(tk_excerpt_of(excerpts, 0));
}
