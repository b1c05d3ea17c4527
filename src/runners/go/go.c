#include "runners/go/go.h"

#include "exec/check.h"
#include "util/strings.h"

extern const TkBackend tk_go_backend;

static gboolean recognises(const char *const *command) {
    return tk_command_is(command, "go[\\d.]*") && g_strcmp0(command[1], "test") == 0;
}

GStrv tk_go_command(GStrv command, const char *const *flags) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; *command && !g_str_equal(*command, "-args"); command++) {
        if (!g_str_equal(*command, "-json"))
            g_strv_builder_add(words, *command);
    }
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

GPtrArray *tk_go_listed_tests(const char *answer) {
    GPtrArray *names = tk_strings_new();
    g_autoptr(GRegex) regex = g_regex_new("^(Test|Example|Fuzz)[\\w\\x80-\\xff]*$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, answer, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 0));
    return names;
}

char *tk_go_pattern(const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_auto(GStrv) levels = g_strsplit(escaped, "/", -1);
    g_autofree char *joined = g_strjoinv("$/^", levels);
    return g_strconcat("^", joined, "$", NULL);
}

const TkRunner tk_go_runner = {
    .name = TK_GO,
    .backend = &tk_go_backend,
    .program = "go",
    .recognises = recognises,
    .idle_words = {"-v", "-count|-timeout|-p|-parallel"},
    .list_command = tk_go_list,
    .run = tk_go_run,
    .reports_parents = TRUE,
    .write_selection = tk_go_write_selection,
    .checks = (const TkCheck[]){{"record Go", "go", "golang-go", "\"$1\" version"}, {NULL}},
};
