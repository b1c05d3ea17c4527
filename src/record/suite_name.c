#include "record/suite_name.h"

#include <glib.h>

static const struct {
    const char *program; /* a word of the command, without its folder */
    const char *flags;
    const char *options; /* that take a value, after = or as the next word */
} idle_words[] = {
    {"py\\.?test(-3)?",
     "-[qvxs]+|-r\\w+|-n(\\d+|auto)|--quiet|--verbose|--exitfirst|--no-header|--cov",
     "-n|--numprocesses|--dist|--tb|--color|--durations|--maxfail|--junit-?xml|--cov(?==)|--cov-"
     "report"},
    {"mvnw?", "-[qBoeXUV]|-ntp|-fae|-fn|-T\\w+|clean|--(quiet|batch-mode|offline|fail-at-end)",
     "-T|--threads"},
    {"gradlew?", "-[qi]|clean|--(quiet|info|continue|offline|(no-)?daemon)",
     "--console|--max-workers"},
    {"ctest", "-V+|-Q|-j\\d*|--(verbose|output-on-failure|progress)",
     "--parallel|--timeout|--output-junit"},
    {"go", "-v", "-count|-timeout|-p|-parallel"},
};

static gboolean is_one_of(const char *choices, const char *ending, const char *word) {
    g_autofree char *pattern = g_strconcat("^(", choices, ")", ending, NULL);
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* How many words from here on choose no tests. */
static guint count_idle(gsize tool, const char *const *words) {
    if (is_one_of(idle_words[tool].options, "$", words[0]) && words[1])
        return 2;
    return is_one_of(idle_words[tool].flags, "$", words[0]) ||
           is_one_of(idle_words[tool].options, "=", words[0]);
}

char *tk_suite_name_of(const char *const *command) {
    GString *name = g_string_new("command");
    gsize tool = G_N_ELEMENTS(idle_words);
    while (*command) {
        guint idle = tool < G_N_ELEMENTS(idle_words) ? count_idle(tool, command) : 0;
        g_autofree char *word = g_path_get_basename(*command);
        for (gsize index = 0; tool == G_N_ELEMENTS(idle_words) && index < tool; index++)
            tool = is_one_of(idle_words[index].program, "$", word) ? index : tool;
        if (idle == 0)
            g_string_append_printf(name, " %s", *command);
        command += MAX(idle, 1);
    }
    return g_string_free(name, FALSE);
}
