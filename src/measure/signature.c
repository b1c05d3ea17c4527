#include "measure/signature.h"

#include "util/patterns.h"
#include "util/strings.h"

#include <string.h>

enum {
    LONGEST_SIGNATURE = 200 /* characters */
};

typedef enum {
    PATTERN_ENDING,
    PATTERN_COMPLAINT,
    PATTERN_FRAME,
    PATTERN_VARIABLE,
    PATTERN_TOKEN,
    PATTERN_UNSPEAKABLE,
    PATTERN_COUNT,
} Pattern;

static GRegex *pattern(Pattern which) {
    static const char *const texts[PATTERN_COUNT] = {
        /* The first line that the recorder gives a command's message. */
        [PATTERN_ENDING] = "^(exit status|signal|stopped after) \\d|^its output matches",
        [PATTERN_COMPLAINT] =
            "(?i)assert|error|exception|fail|fatal|panic|abort|expected|differ|mismatch|not ok",
        [PATTERN_FRAME] = "^at (?!(java|javax|jdk|sun|junit)[./]|org\\.(junit|testng|opentest4j|"
                          "assertj|hamcrest|mockito)\\.)",
        /* A place in the source is passed over. Then: temporary files, quoted text, values in
         * brackets, identifiers such as hashes, and numbers. */
        [PATTERN_VARIABLE] =
            "\\.[A-Za-z+]{1,5}:\\d+(*SKIP)(*FAIL)|/(var/)?tmp/[^\\s:'\"]*+(?!:\\d)|\"[^\"]*\"|"
            "(?<!\\w)'[^']*'|(?<=[: ])<[^<>]*>|(?<=[: ])\\[[^\\[\\]]*\\]|"
            "\\b[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\\b|@[[:xdigit:]]+\\b|"
            "\\b(?=[[:xdigit:]]*\\d)[[:xdigit:]]{6,}\\b|\\b(?=(?:[A-Za-z]*\\d){2})[A-Za-z\\d]{6,}"
            "\\b|"
            "-?\\b\\d[\\w.]*|(?<=[-_])\\d+",
        [PATTERN_TOKEN] = "[\\w+/=#-]{6,}",
        /* What words and names seldom have: a long run of consonants, a q without a u, capitals
         * in quick succession, or a digit within letters. */
        [PATTERN_UNSPEAKABLE] =
            "[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{6}|q[a-km-tv-z]|"
            "[a-z][A-Z][a-z]{0,2}[A-Z][a-z]{0,2}(?![a-z])|[A-Za-z][\\d#]+[A-Za-z]",
    };
    return tk_pattern(texts[which], 0);
}

static GStrv find_line(GStrv lines, Pattern which) {
    while (*lines && !g_regex_match(pattern(which), *lines, 0, NULL))
        lines++;
    return *lines ? lines : NULL;
}

/* A Java exception is told by its root cause and, unless it is an assertion, whence it came. */
static char *gist_of_report(GStrv lines, TkOutcome outcome) {
    GStrv root = lines;
    for (GStrv line = lines; *line; line++)
        root = g_str_has_prefix(*line, "Caused by: ") ? line : root;
    GStrv frame = outcome == TK_OUTCOME_FAILED ? NULL : find_line(root, PATTERN_FRAME);
    /* AssertJ starts its text on the next line. */
    const char *more = g_str_has_suffix(*root, ":") && root[1] ? root[1] : "";
    return g_strjoin(" ", *root + (root > lines ? strlen("Caused by: ") : 0), more,
                     frame ? *frame : NULL, NULL);
}

static char *without_variables(const char *gist, const TkTest *test) {
    const char *slash = strrchr(test->name, '/');
    g_autofree char *name = g_regex_escape_string(slash && slash[1] ? slash + 1 : test->name, -1);
    g_autofree char *word = g_strdup_printf("(?<![\\w.])%s(?!\\w|\\.\\w+:\\d)", name);
    g_autoptr(GRegex) own_name = g_regex_new(word, 0, 0, NULL);
    g_autofree char *nameless =
        own_name ? g_regex_replace_literal(own_name, gist, -1, 0, "TEST", 0, NULL) : NULL;
    g_autofree char *plain = g_regex_replace_literal(
        pattern(PATTERN_VARIABLE), nameless ? nameless : gist, -1, 0, "#", 0, NULL);
    GString *text = g_string_new(NULL);
    const char *next = plain ? plain : gist;
    for (guint count = 0; *next && count < LONGEST_SIGNATURE;
         next = g_utf8_next_char(next), count++) {
        if (!g_ascii_isspace(*next))
            g_string_append_unichar(text, g_utf8_get_char(next));
        else if (text->len > 0 && !g_ascii_isspace(next[1]) && next[1])
            g_string_append_c(text, ' ');
    }
    return g_string_free(text, FALSE);
}

TkSignature tk_signature_of(const TkTest *test) {
    const TkRun *run = tk_test_latest_run(test);
    g_autofree char *message = g_strstrip(g_utf8_make_valid(run->message ? run->message : "", -1));
    if (!*message)
        return (TkSignature){
            run->outcome == TK_OUTCOME_FAILED ? NULL : g_strdup(tk_outcome_name(run->outcome))};
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (GStrv line = lines; *line; line++)
        g_strstrip(*line);
    if (find_line(lines, PATTERN_ENDING) != lines) {
        g_autofree char *gist = gist_of_report(lines, run->outcome);
        return (TkSignature){without_variables(gist, test), TRUE, g_strdup(gist)};
    }
    /* What a program printed before it was killed need not be about that. */
    GStrv complaint = find_line(lines + 1, PATTERN_COMPLAINT);
    gboolean has_exited = run->outcome == TK_OUTCOME_FAILED;
    if (!complaint && has_exited && lines[1])
        complaint = lines + g_strv_length(lines) - 1;
    if (!complaint && has_exited)
        return (TkSignature){0};
    g_autofree char *gist = g_strjoin(": ", has_exited ? *complaint : lines[0],
                                      complaint && !has_exited ? *complaint : NULL, NULL);
    return (TkSignature){without_variables(gist, test), complaint != NULL, g_strdup(gist)};
}

void tk_signature_clear(TkSignature *signature) {
    g_free(signature->text);
    g_free(signature->line);
}

/* The signatures that are the same but for one word. */
typedef struct {
    GPtrArray *members;
    GHashTable *words;
    guint unspeakable;
} Family;

static void free_family(gpointer data) {
    Family *family = data;
    g_ptr_array_unref(family->members);
    g_hash_table_unref(family->words);
    g_free(family);
}

static void join_families(GHashTable *families, TkSignature *signature) {
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern(PATTERN_TOKEN), signature->text, 0, &match);
    for (int start = 0, end = 0;
         g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end);
         g_match_info_next(match, NULL)) {
        g_autofree char *masked =
            g_strdup_printf("%.*s#%s", start, signature->text, signature->text + end);
        Family *family = g_hash_table_lookup(families, masked);
        if (!family) {
            family = g_memdup2(&(Family){g_ptr_array_new(), tk_string_table_new()}, sizeof *family);
            g_hash_table_insert(families, g_steal_pointer(&masked), family);
        }
        char *word = g_match_info_fetch(match, 0);
        gboolean is_unspeakable = g_regex_match(pattern(PATTERN_UNSPEAKABLE), word, 0, NULL);
        family->unspeakable += g_hash_table_add(family->words, word) && is_unspeakable;
        g_ptr_array_add(family->members, signature);
    }
}

void tk_signatures_mask_tokens(TkSignature *const *signatures, guint count) {
    g_autoptr(GHashTable) families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_family);
    g_autoptr(GHashTable) texts = tk_string_table_new();
    for (guint index = 0; index < count; index++) {
        if (signatures[index]->text) {
            g_hash_table_add(texts, g_strdup(signatures[index]->text));
            join_families(families, signatures[index]);
        }
    }
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(families), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next) {
        const Family *family = g_hash_table_lookup(families, key->data);
        /* A token that happens to hold digits is masked already. */
        guint masked = g_hash_table_contains(texts, key->data);
        guint words = g_hash_table_size(family->words) + masked;
        if (words < 2 || (family->unspeakable + masked) * 2 < words || family->unspeakable == 0)
            continue;
        for (guint index = 0; index < family->members->len; index++) {
            TkSignature *member = family->members->pdata[index];
            g_free(member->text);
            member->text = g_strdup(key->data);
        }
    }
}
