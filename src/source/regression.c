#include "source/regression.h"

#include "util/patterns.h"

/* A word starts after what is no letter, or at a capital after a small letter. It ends likewise. */
#define START "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
#define END "(?![a-z])"
#define WORDS "bugs?|bugfix|issues?|jira|regress(?:ions?)?|cve|ghsa|oss-?fuzz|vulnerabilit(?:y|ies)"
#define NUMBERED "(?:gh|pr|ticket|bz|fix(?:es|ed)?)[-_# ]{0,2}\\d+"
/* Go numbers subtests as #01, and testkin namesakes as [#2]. */
#define ISSUE "(?<!\\[)#[1-9]\\d+\\b"
/* As Jira numbers them, and as standards do not. */
#define TICKET                                                                                     \
    "\\b(?!(?:UTF|UCS|ISO|IEEE|RFC|ECMA|PEP|JSR|SHA|AES|RSA|CRC|CP|IBM|GMT|UTC)-)[A-Z]{3,}-\\d{2," \
    "}\\b"

char *tk_regression_word(const char *text) {
    GRegex *regex =
        tk_pattern(START "(?i:" WORDS "|" NUMBERED ")" END "|" ISSUE "|" TICKET, G_REGEX_RAW);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

char *tk_regression_word_within(const char *text, const char *parts) {
    GRegex *regex = tk_pattern(parts, G_REGEX_RAW | G_REGEX_MULTILINE);
    g_autoptr(GMatchInfo) match = NULL;
    char *word = NULL;
    for (g_regex_match(regex, text, 0, &match); !word && g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *part = g_match_info_fetch(match, 1);
        word = part ? tk_regression_word(part) : NULL;
    }
    return word;
}
