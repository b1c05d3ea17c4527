#include "backends/go/commands.h"

#include "util/strings.h"

/* It stands before each of a program's own lines. */
#define MARK "\x16"

static gboolean is_gos_own(const char *word) {
    return word && !tk_is_one_of(word, strlen(word), "-args --args --");
}

GStrv tk_go_command(GStrv command, const char *const *flags) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; is_gos_own(*command); command++) {
        if (!g_str_equal(*command, "-json"))
            g_strv_builder_add(words, *command);
    }
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

GPtrArray *tk_go_find_tests(const char *text, const char *before, const char *after) {
    GPtrArray *names = tk_strings_new();
    g_autofree char *pattern =
        g_strconcat(before, "(?=((?:Test|Example|Fuzz)[\\w\\x80-\\xff]*)", after, ")", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
    return names;
}

char *tk_go_pattern(const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_auto(GStrv) levels = g_strsplit(escaped, "/", -1);
    g_autofree char *joined = g_strjoinv("$/^", levels);
    return g_strconcat("^", joined, "$", NULL);
}

GStrv tk_go_build_flags(GStrv command) {
    g_autoptr(GPtrArray) flags = tk_strings_new();
    for (; is_gos_own(*command); command++) {
        const char *name = *command + strspn(*command, "-");
        gsize length = name > *command ? strcspn(name, "=") : 0;
        gboolean takes_value =
            tk_is_one_of(name, length, "asmflags gcflags mod modfile overlay pgo tags toolexec");
        if (takes_value && !name[length] && command[1])
            tk_strings_add(flags, "-%s=%s", name, *++command);
        else if (takes_value || tk_is_one_of(name, length, "asan msan race trimpath"))
            tk_strings_add(flags, "-%s", name);
    }
    g_ptr_array_add(flags, NULL);
    return (GStrv)g_ptr_array_steal(flags, NULL);
}

const char *tk_go_flag_value(GStrv words, const char *flag) {
    const char *value = NULL;
    for (gsize length = strlen(flag); *words; words++) {
        if (strncmp(*words, flag, length) == 0 && (*words)[length] == '=')
            value = *words + length + 1;
    }
    return value;
}

TkSuite *tk_go_read_outcomes(const GString *output) {
    TkSuite *ended = tk_suite_new();
    g_autoptr(GRegex) regex =
        g_regex_new(MARK " *--- (PASS|FAIL|SKIP): ([^ \\n]+) \\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, output->str, (gssize)output->len, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        tk_test_add_run(tk_suite_ensure(ended, name),
                        *word == 'P'   ? TK_OUTCOME_PASSED
                        : *word == 'F' ? TK_OUTCOME_FAILED
                                       : TK_OUTCOME_SKIPPED,
                        0, NULL);
    }
    return ended;
}

TkOutcome tk_go_outcome_in(const TkSuite *ended, const char *name) {
    guint number = 0;
    return tk_suite_find(ended, name, &number)
               ? tk_test_latest_run(tk_suite_test(ended, number))->outcome
               : TK_OUTCOME_UNKNOWN;
}

void tk_go_remove_report(GString *output) {
    g_autoptr(GRegex) regex = g_regex_new(
        MARK "(===.*| *--- (PASS|SKIP).*|FAIL|PASS)\\n|[" MARK "\\x0e\\x0f]", G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, output->str, -1, 0, "", 0, NULL);
    g_string_assign(output, rest ? rest : "");
}

/* The words after a user's -args may end the flags, so a new one goes first. */
void tk_go_set_flag(TkLaunch *launch, const char *flag, const char *value) {
    g_autofree char *start = g_strconcat(flag, "=", NULL);
    g_autofree char *own = g_strconcat(start, value, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, launch->command[0], own, NULL);
    for (GStrv word = launch->command + 1; *word; word++) {
        if (!g_str_has_prefix(*word, start))
            g_strv_builder_add(words, *word);
    }
    tk_launch_set_command(launch, g_strv_builder_end(words));
}

void tk_go_choose_test(TkLaunch *launch, const char *pattern) {
    tk_go_set_flag(launch, "-test.v", "test2json");
    tk_go_set_flag(launch, "-test.run", pattern);
}
