#include "record/verdicts.h"

#include "record/job.h"

#include <string.h>

/* Each has the groups "name" and "word". */
static const char *const verdict_patterns[] = {
    /* Unity, whose words may be coloured. */
    ":\\d+:(?<name>\\w+)(\\(.*?\\))?:(\\e\\[\\d+m)?(?<word>PASS|FAIL|IGNORE).*$",
    /* cmocka */
    "\\[ +(?<word>OK|FAILED|SKIPPED|ERROR) +\\] (?<name>\\w+)$",
    /* Check */
    ":\\d+:(?<word>[PFE]):[^:\\n]*:(?<name>\\w+):\\d+: .*$",
};

/* Check names only the tests that failed, after a summary like this. */
#define CHECK_SUMMARY "^\\d+%: Checks: \\d+, Failures: (\\d+), Errors: (\\d+)$"

typedef struct {
    TkOutcome outcome;
    char *message;
} Verdict;

struct TkVerdicts {
    GHashTable *by_name;
    gboolean silence_means_passed;
};

static void free_verdict(gpointer verdict) {
    g_free(((Verdict *)verdict)->message);
    g_free(verdict);
}

static TkOutcome outcome_of(const char *word) {
    if (word[0] == 'P' || word[0] == 'O')
        return TK_OUTCOME_PASSED;
    if (word[0] == 'F')
        return TK_OUTCOME_FAILED;
    return word[0] == 'E' ? TK_OUTCOME_ERROR : TK_OUTCOME_SKIPPED;
}

/* Takes `name`. */
static void add_verdict(TkVerdicts *verdicts, char *name, TkOutcome outcome, const char *text,
                        gsize length) {
    const Verdict *known = g_hash_table_lookup(verdicts->by_name, name);
    if (known && (tk_outcome_is_failure(known->outcome) || outcome == TK_OUTCOME_PASSED)) {
        g_free(name);
        return;
    }
    Verdict *verdict = g_new(Verdict, 1);
    *verdict =
        (Verdict){outcome, tk_outcome_is_failure(outcome) ? tk_output_tail(text, length) : NULL};
    g_hash_table_replace(verdicts->by_name, name, verdict);
}

static GMatchInfo *search(const char *pattern, const GString *output) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    GMatchInfo *match = NULL;
    g_regex_match_full(regex, output->str, (gssize)output->len, 0, 0, &match, NULL);
    return match;
}

TkVerdicts *tk_verdicts_read(const GString *output) {
    TkVerdicts *verdicts = g_new(TkVerdicts, 1);
    verdicts->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_verdict);
    guint64 failures_named = 0;
    for (gsize index = 0; index < G_N_ELEMENTS(verdict_patterns); index++) {
        g_autoptr(GMatchInfo) match = search(verdict_patterns[index], output);
        /* A failure's message is all that was printed since the verdict before it. */
        for (int start = 0, end = 0; g_match_info_matches(match); start = end) {
            g_autofree char *word = g_match_info_fetch_named(match, "word");
            g_match_info_fetch_pos(match, 0, NULL, &end);
            add_verdict(verdicts, g_match_info_fetch_named(match, "name"), outcome_of(word),
                        output->str + start, end - start);
            failures_named += tk_outcome_is_failure(outcome_of(word));
            g_match_info_next(match, NULL);
        }
    }

    guint64 failures_counted = 0;
    g_autoptr(GMatchInfo) summary = search(CHECK_SUMMARY, output);
    for (; g_match_info_matches(summary); g_match_info_next(summary, NULL)) {
        g_autofree char *failures = g_match_info_fetch(summary, 1);
        g_autofree char *errors = g_match_info_fetch(summary, 2);
        failures_counted +=
            g_ascii_strtoull(failures, NULL, 10) + g_ascii_strtoull(errors, NULL, 10);
    }
    verdicts->silence_means_passed = failures_counted > 0 && failures_counted == failures_named;
    return verdicts;
}

void tk_verdicts_free(TkVerdicts *verdicts) {
    g_hash_table_unref(verdicts->by_name);
    g_free(verdicts);
}

TkOutcome tk_verdicts_find(const TkVerdicts *verdicts, const char *name, const char **message) {
    const Verdict *verdict = g_hash_table_lookup(verdicts->by_name, name);
    *message = verdict ? verdict->message : NULL;
    if (verdict)
        return verdict->outcome;
    return verdicts->silence_means_passed ? TK_OUTCOME_PASSED : TK_OUTCOME_UNKNOWN;
}
