#include "runners/build_tool.h"

#include "util/launch.h"

#include <string.h>

#define FOLDER_OPTIONS "-C|--directory"

static const TkOptionWords folder_words = {"-C.+", FOLDER_OPTIONS};
/* With these the command runs no test, or not by the folder's own rules. */
static const TkOptionWords other_tasks = {
    "-[fnqthv].*|--(dry-run|just-print|question|help|version)", "--(make)?file"};

/* A number is the value of -j or the like. */
static gboolean is_goal(const char *word) {
    return *word != '-' && !strchr(word, '=') && word[strspn(word, "0123456789.")];
}

static char *read_goals(const char *const *command, const char *target) {
    g_autofree char *folder = g_strdup(".");
    guint goals = 0;
    for (const char *const *word = command + 1; *word;) {
        guint length = tk_option_length(folder_words, word);
        if (length > 0) {
            const char *own = tk_option_value(
                (const char *[]){word[0], length == 2 ? word[1] : NULL, NULL}, FOLDER_OPTIONS);
            g_autofree char *above = g_steal_pointer(&folder);
            folder = g_path_is_absolute(own) || g_str_equal(above, ".")
                         ? g_strdup(own)
                         : g_build_filename(above, own, NULL);
        } else if (tk_option_length(other_tasks, word) > 0 ||
                   (is_goal(*word) && !g_str_equal(*word, target))) {
            return NULL;
        } else {
            goals += is_goal(*word);
        }
        word += MAX(length, 1);
    }
    return goals > 0 ? g_steal_pointer(&folder) : NULL;
}

char *tk_build_folder(const char *const *command, const char *target) {
    if (tk_command_is(command, TK_MAKE "|ninja"))
        return read_goals(command, target);
    return tk_command_is(command, "cmake") &&
                   g_strcmp0(tk_option_value(command, "-t|--target"), target) == 0
               ? g_strdup(tk_option_value(command, "--build"))
               : NULL;
}

gboolean tk_build_folder_holds(const char *const *command, const char *target, const char *name) {
    g_autofree char *folder = tk_build_folder(command, target);
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

GStrv tk_make_without_folder(const char *const *command) {
    return tk_words_without(command, folder_words);
}
