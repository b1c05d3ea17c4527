#include "backends/native/framework_output.h"

#include "util/output.h"
#include "util/patterns.h"

#include <math.h>
#include <string.h>

/* Each has the groups "name", "word" and "text". */
static const char *const report_patterns[] = {
    /* Unity, whose words may be coloured. */
    ("^(?<text>.*?:\\d+:(?<name>TEST\\(\\w+, "
     "\\w+\\)|\\w+)(\\(.*?\\))?:(\\e\\[\\d+m)?(?<word>PASS|FAIL|IGNORE).*)"),
    /* cmocka, where a test may have any name. */
    ("\\[ RUN +\\] (?<name>.+)\\n(\\[  ERROR   \\] --- )?(?<text>(?s).*?)"
     "\\[ +(?<word>OK|FAILED|SKIPPED|ERROR) +\\] \\k<name>$"),
    /* cmocka, as TAP. Old versions name a skipped test after the #. */
    "^(?<text>(?<word>ok|not ok) \\d+ - (?<name>(?:(?! # SKIP).)+)$(\\n# .*)*)",
    "^(?<text>(not )?ok \\d+ (?J)(- (?<name>.+) # (?<word>SKIP).*|# (?<word>SKIP) (?<name>.+)))",
    /* Check */
    "^(?<text>.*?:\\d+:(?<word>[PFE]):[^:\\n]*:(?<name>\\w+):\\d+: .*)",
};

/* Check and Unity's fixtures name no test that passed, but count those that failed. */
#define SUMMARY                                                                                    \
    "^(?|\\d+%: Checks: \\d+, Failures: (\\d+), Errors: (\\d+)$|\\d+ Tests (\\d+) Failures() )"

typedef struct {
    char *name;
    TkOutcome outcome;
    char *text;
} Report;

/* The calls of functions with one name, and the reports about that name. */
typedef struct {
    GArray *calls;      /* of guint: positions in the list of names */
    GPtrArray *reports; /* of Report */
} Group;

static void free_report(gpointer data) {
    Report *report = data;
    g_free(report->name);
    g_free(report->text);
    g_free(report);
}

static Group *new_group(void) {
    Group *group = g_new(Group, 1);
    *group = (Group){g_array_new(FALSE, FALSE, sizeof(guint)), g_ptr_array_new()};
    return group;
}

static void free_group(Group *group) {
    g_array_unref(group->calls);
    g_ptr_array_unref(group->reports);
    g_free(group);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, free_group)

static TkOutcome outcome_of(const char *word) {
    if (strchr("POo", word[0]))
        return TK_OUTCOME_PASSED;
    if (word[0] == 'F' || word[0] == 'n')
        return TK_OUTCOME_FAILED;
    return word[0] == 'E' ? TK_OUTCOME_ERROR : TK_OUTCOME_SKIPPED;
}

static GMatchInfo *search(const char *pattern, const GString *output) {
    GRegex *regex = tk_pattern(pattern, G_REGEX_MULTILINE | G_REGEX_RAW);
    GMatchInfo *match = NULL;
    g_regex_match_full(regex, output->str, (gssize)output->len, 0, 0, &match, NULL);
    return match;
}

static GPtrArray *read_reports(const GString *output) {
    GPtrArray *reports = g_ptr_array_new_with_free_func(free_report);
    for (gsize index = 0; index < G_N_ELEMENTS(report_patterns); index++) {
        g_autoptr(GMatchInfo) match = search(report_patterns[index], output);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *word = g_match_info_fetch_named(match, "word");
            Report *report = g_new(Report, 1);
            *report = (Report){g_match_info_fetch_named(match, "name"), outcome_of(word),
                               g_match_info_fetch_named(match, "text")};
            g_ptr_array_add(reports, report);
        }
    }
    return reports;
}

/* Whether a summary counted failures, and each of them was reported. */
static gboolean names_every_failure(const GString *output, const GPtrArray *reports) {
    guint64 counted = 0;
    g_autoptr(GMatchInfo) summary = search(SUMMARY, output);
    for (; g_match_info_matches(summary); g_match_info_next(summary, NULL)) {
        g_autofree char *failures = g_match_info_fetch(summary, 1);
        g_autofree char *errors = g_match_info_fetch(summary, 2);
        counted += g_ascii_strtoull(failures, NULL, 10) + g_ascii_strtoull(errors, NULL, 10);
    }
    guint64 reported = 0;
    for (guint index = 0; index < reports->len; index++)
        reported += tk_outcome_is_failure(((Report *)reports->pdata[index])->outcome);
    return counted > 0 && counted == reported;
}

/* With as many reports as calls, they pair up in order. */
static void judge_group(const Group *group, TkOutcome otherwise, GArray *outcomes) {
    gboolean pairs_up = group->calls->len == group->reports->len;
    for (guint index = 0; index < group->reports->len; index++) {
        if (((Report *)group->reports->pdata[index])->outcome != TK_OUTCOME_PASSED)
            otherwise = TK_OUTCOME_UNKNOWN;
    }
    for (guint index = 0; index < group->calls->len; index++) {
        TkRun *reported =
            &g_array_index(outcomes, TkRun, g_array_index(group->calls, guint, index));
        const Report *report = pairs_up ? group->reports->pdata[index] : NULL;
        *reported = (TkRun){report ? report->outcome : otherwise, NAN, NULL};
        if (report && tk_outcome_is_failure(report->outcome))
            reported->message = tk_output_tail(report->text, strlen(report->text));
    }
}

static void add_unseen(GPtrArray *unseen, const GPtrArray *reports) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < reports->len; index++) {
        const Report *report = reports->pdata[index];
        if (!g_hash_table_add(names, report->name))
            continue;
        g_autofree char *message = tk_outcome_is_failure(report->outcome)
                                       ? tk_output_tail(report->text, strlen(report->text))
                                       : NULL;
        g_ptr_array_add(unseen, tk_test_new(report->name));
        tk_test_add_run(unseen->pdata[unseen->len - 1], report->outcome, NAN, message);
    }
}

GArray *tk_framework_outcomes(const GString *output, const char *const *names, TkOutcome otherwise,
                              GPtrArray *unseen) {
    g_autoptr(GPtrArray) reports = read_reports(output);
    gboolean is_silence_a_pass = names_every_failure(output, reports);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)free_group);
    g_autoptr(Group) unmatched = new_group();
    guint count = g_strv_length((char **)names);
    for (guint call = 0; call < count; call++) {
        if (!g_hash_table_contains(groups, names[call]))
            g_hash_table_insert(groups, (char *)names[call], new_group());
    }
    for (guint index = 0; index < reports->len; index++) {
        Group *group = g_hash_table_lookup(groups, ((Report *)reports->pdata[index])->name);
        g_ptr_array_add((group ? group : unmatched)->reports, reports->pdata[index]);
    }
    for (guint call = 0; call < count; call++) {
        Group *group = g_hash_table_lookup(groups, names[call]);
        g_array_append_val((group->reports->len > 0 ? group : unmatched)->calls, call);
    }

    if (unseen && (unmatched->calls->len == 0 || is_silence_a_pass))
        add_unseen(unseen, unmatched->reports);
    if (is_silence_a_pass)
        g_ptr_array_set_size(unmatched->reports, 0);
    GArray *outcomes = tk_runs_new();
    g_array_set_size(outcomes, count);
    judge_group(unmatched, is_silence_a_pass ? TK_OUTCOME_PASSED : otherwise, outcomes);
    GHashTableIter iterator;
    gpointer group = NULL;
    for (g_hash_table_iter_init(&iterator, groups);
         g_hash_table_iter_next(&iterator, NULL, &group);)
        judge_group(group, otherwise, outcomes);
    return outcomes;
}
