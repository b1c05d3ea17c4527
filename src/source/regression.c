#include "source/regression.h"

/* A word starts after what is no letter, or at a capital after a small letter. It ends likewise. */
#define START "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
#define END "(?![a-z])"
#define WORDS "bugs?|bugfix|issues?|jira|regress(?:ions?)?|cve|ghsa|oss-?fuzz|vulnerabilit(?:y|ies)"
#define NUMBERED "(?:gh|pr|ticket|bz|fix(?:es|ed)?)[-_# ]{0,2}\\d+"

char *tk_regression_word(const char *text) {
    static GRegex *regex;
    if (g_once_init_enter(&regex))
        g_once_init_leave(&regex,
                          g_regex_new(START "(?i:" WORDS "|" NUMBERED ")" END "|#\\d{2,}\\b",
                                      G_REGEX_RAW, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

char *tk_regression_word_within(const char *text, const char *parts) {
    g_autoptr(GRegex) regex = g_regex_new(parts, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    char *word = NULL;
    for (g_regex_match(regex, text, 0, &match); !word && g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *part = g_match_info_fetch(match, 1);
        word = part ? tk_regression_word(part) : NULL;
    }
    return word;
}
