#include "exec/tap.h"

#include "util/patterns.h"
#include "util/strings.h"

#define LINE "^(?:(not )?ok\\b(?:[^#\\n]*#\\s*((?i)skip|todo))?|1\\.\\.(\\d+)|Bail out!).*"

enum {
    GROUP_NOT = 1,
    GROUP_DIRECTIVE,
    GROUP_PLAN,
};

typedef struct {
    guint64 planned;
    guint plans;
    guint checks;
    guint skipped;
    char *failure;
    char *bail_out;
} Tally;

static char *group_of(const GMatchInfo *match, int number) {
    char *text = g_match_info_fetch(match, number);
    return text ? text : g_strdup("");
}

/* A check that is still to do must fail. */
static void count_line(Tally *tally, const GMatchInfo *match) {
    g_autofree char *line = group_of(match, 0);
    g_autofree char *negation = group_of(match, GROUP_NOT);
    g_autofree char *directive = group_of(match, GROUP_DIRECTIVE);
    g_autofree char *plan = group_of(match, GROUP_PLAN);
    char **complaint = NULL;
    if (*plan) {
        tally->plans++;
        tally->planned = g_ascii_strtoull(plan, NULL, 10);
    } else if (*line == 'B') {
        complaint = &tally->bail_out;
    } else {
        tally->checks++;
        tally->skipped += g_ascii_tolower(*directive) == 's';
        if ((*negation != '\0') != (g_ascii_tolower(*directive) == 't'))
            complaint = &tally->failure;
    }
    if (complaint && !*complaint) {
        g_autofree char *valid = g_utf8_make_valid(line, -1);
        *complaint = tk_shorten_line(valid);
    }
}

TkOutcome tk_tap_judge(const char *output, char **cause) {
    GRegex *regex = tk_pattern(LINE, G_REGEX_MULTILINE | G_REGEX_RAW);
    g_autoptr(GMatchInfo) match = NULL;
    Tally tally = {0};
    for (g_regex_match(regex, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        count_line(&tally, match);
    g_autofree char *failure = tally.failure;
    *cause = tally.bail_out;
    if (!*cause && tally.plans > 1)
        *cause = g_strdup("it printed more than one plan");
    else if (!*cause && tally.plans == 1 && tally.planned != tally.checks)
        *cause = g_strdup_printf("it planned %" G_GUINT64_FORMAT " checks, and made %u",
                                 tally.planned, tally.checks);
    if (*cause)
        return TK_OUTCOME_ERROR;
    *cause = g_steal_pointer(&failure);
    if (*cause)
        return TK_OUTCOME_FAILED;
    return tally.skipped == tally.checks ? TK_OUTCOME_SKIPPED : TK_OUTCOME_PASSED;
}
