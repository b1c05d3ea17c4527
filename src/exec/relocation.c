#include "exec/relocation.h"

#include "exec/relisting.h"
#include "util/error.h"
#include "util/paths.h"

#include <stdlib.h>
#include <string.h>

static gboolean is_in_tree(const char *path, const char *root) {
    g_autofree char *real = realpath(path, NULL);
    return real && (g_str_equal(real, root) || tk_path_is_within(real, root));
}

static gboolean holds_recorded_source(const char *folder, const TkSuite *suite) {
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, NULL);
    for (guint index = 0; index < functions->len; index++) {
        g_autofree char *path =
            g_build_filename(folder, ((const TkFunction *)functions->pdata[index])->file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

char *tk_suite_new_root(const TkSuite *suite, const char *old_root) {
    g_autofree char *here = tk_path_of_checkout();
    here = here ? here : realpath(".", NULL);
    gboolean has_moved = here && !g_str_equal(here, "/") && !is_in_tree(".", old_root) &&
                         holds_recorded_source(here, suite);
    for (guint test = 0; has_moved && test < tk_suite_size(suite); test++) {
        const char *folder = tk_suite_test(suite, test)->launch.folder;
        has_moved = !folder || !is_in_tree(".", folder);
    }
    return has_moved ? g_steal_pointer(&here) : NULL;
}

static void relocate(char **text, const GRegex *old_root, const char *new_root) {
    g_autofree char *old = *text;
    *text = old ? g_regex_replace_literal(old_root, old, -1, 0, new_root, 0, NULL) : NULL;
}

/* A script has quoted no more than the old path needed. */
static gboolean needs_more_quoting(const char *old_root, const char *new_root) {
    for (const char *next = new_root; *next; next++) {
        if (strchr(" \t\n!\"#$&'()*;<>?[\\]`{|}", *next) && !strchr(old_root, *next))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_suite_relocate(TkSuite *suite, const char *old_root, const char *new_root,
                           GError **error) {
    g_autofree char *escaped = g_regex_escape_string(old_root, -1);
    g_autofree char *pattern = g_strconcat("(?<![\\w./])", escaped, "(?![\\w.-])", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    gboolean is_risky = needs_more_quoting(old_root, new_root);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        GStrv command = test->launch.command;
        relocate(&test->listing, regex, new_root);
        relocate(&test->launch.folder, regex, new_root);
        for (GStrv program = test->recipe ? test->recipe->programs : NULL; program && *program;
             program++)
            relocate(program, regex, new_root);
        for (GStrv word = test->launch.listed_by; word && *word; word++)
            relocate(word, regex, new_root);
        for (guint index = 0; command && command[index]; index++) {
            if (is_risky && g_regex_match(regex, command[index], 0, NULL) &&
                tk_word_is_script((const char **)command, index) && !tk_runner_listing(test))
                return tk_fail(error,
                               "the script of %s names %s, and a shell would misread %s in its "
                               "place: record the suite here",
                               test->name, old_root, new_root);
            relocate(&command[index], regex, new_root);
        }
    }
    return TRUE;
}
