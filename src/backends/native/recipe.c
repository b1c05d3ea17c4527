#include "backends/native/recipe.h"

#include "backends/native/test_functions.h"
#include "formats/input.h"
#include "source/regression.h"
#include "util/hash.h"
#include "util/strings.h"

#include <stdlib.h>

/* A recipe's words. Globs are joined as in TkWireHeader. */
enum {
    WORD_VERSION,
    WORD_ROLE,
    WORD_NAME,
    WORD_OCCURRENCE,
    WORD_TEST_GLOBS,
    WORD_SETUP_GLOBS,
    WORD_TEARDOWN_GLOBS,
    WORD_COUNT,
};

/* Strings and characters are matched too, so that what they hold is passed over. */
#define COMMENTS "(//.*|/\\*(?s:.*?)\\*/)|\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])'"

static char *join_globs(const char *const *globs) {
    GString *text = g_string_new(NULL);
    for (; globs && *globs; globs++)
        g_string_append_printf(text, "%s\n", *globs);
    return g_string_free(text, FALSE);
}

static GStrv words_of(const TkNativeTest *test) {
    GStrv words = g_new0(char *, WORD_COUNT + 1);
    words[WORD_VERSION] = g_strdup_printf("%d", TK_WIRE_VERSION);
    words[WORD_ROLE] = g_strdup_printf("%u", test->role);
    words[WORD_NAME] = g_strdup(test->name);
    words[WORD_OCCURRENCE] = g_strdup_printf("%u", test->occurrence);
    gboolean has_globs = test->role == TK_WIRE_TEST_FUNCTION;
    words[WORD_TEST_GLOBS] = join_globs(has_globs ? test->globs->tests : NULL);
    words[WORD_SETUP_GLOBS] = join_globs(has_globs ? test->globs->setups : NULL);
    words[WORD_TEARDOWN_GLOBS] = join_globs(has_globs ? test->globs->teardowns : NULL);
    return words;
}

gboolean tk_native_subject(const TkRecipe *recipe, TkWireSubject *subject) {
    GStrv words = recipe->words;
    if (g_strv_length(words) != WORD_COUNT ||
        strtoul(words[WORD_VERSION], NULL, 10) != TK_WIRE_VERSION)
        return FALSE;
    *subject = (TkWireSubject){.role = strtoul(words[WORD_ROLE], NULL, 10),
                               .occurrence = strtoul(words[WORD_OCCURRENCE], NULL, 10),
                               .place = TK_WIRE_NO_PLACE};
    subject->takes_roster = subject->role == TK_WIRE_TEST_FUNCTION && !*words[WORD_TEST_GLOBS];
    g_strlcpy(subject->name, words[WORD_NAME], sizeof subject->name);
    for (TkWireRole role = TK_WIRE_TEST_FUNCTION; role <= TK_WIRE_TEARDOWN; role++)
        g_strlcpy(subject->globs[role], words[WORD_TEST_GLOBS + role - TK_WIRE_TEST_FUNCTION],
                  TK_WIRE_GLOBS_SIZE);
    return TRUE;
}

static const char *const *recall_globs(const char *text, GPtrArray *owned) {
    g_autofree char *lines = g_strchomp(g_strdup(text));
    g_ptr_array_add(owned, g_strsplit(lines, "\n", -1));
    return owned->pdata[owned->len - 1];
}

void tk_native_recall_options(const TkRecipe *recipe, TkSessionOptions *options, GPtrArray *owned) {
    GStrv words = recipe->words;
    if (g_strv_length(words) == WORD_COUNT && *words[WORD_TEST_GLOBS])
        options->functions = (TkFunctionGlobs){recall_globs(words[WORD_TEST_GLOBS], owned),
                                               recall_globs(words[WORD_SETUP_GLOBS], owned),
                                               recall_globs(words[WORD_TEARDOWN_GLOBS], owned)};
}

/* The test function; or one that stands for it, where the test is marked or a whole command. */
static gboolean is_own_function(const TkNativeTest *test, const TkFunctionTrace *trace) {
    if (test->role == TK_WIRE_TEST_FUNCTION)
        return g_str_equal(trace->name, test->name);
    const char *name = test->role == TK_WIRE_OUTSIDE ? test->last_word : test->name;
    return trace->site != TK_NO_SITE &&
           ((*name && g_str_has_suffix(trace->name, name)) ||
            (test->role == TK_WIRE_OUTSIDE && g_str_equal(trace->name, "main")));
}

static GStrv lines_of(const TkSourceFile *file, GHashTable *texts) {
    GStrv lines = g_hash_table_lookup(texts, file);
    if (!lines) {
        g_autoptr(GString) text = tk_input_read_source(file->path);
        lines = g_strsplit(text ? text->str : "", "\n", -1);
        g_hash_table_insert(texts, (gpointer)file, lines);
    }
    return lines;
}

/* What belongs to something else: the end of a declaration, or a line of the preprocessor. */
static gboolean ends_comments(const char *line) {
    g_autofree char *bare = g_strstrip(g_strdup(line));
    if (g_str_has_prefix(bare, "//") || g_str_has_prefix(bare, "/*") || *bare == '*')
        return FALSE;
    return *bare == '#' || *bare == '}' || g_str_has_suffix(bare, ";") ||
           g_str_has_suffix(bare, "}") || g_str_equal(bare, "END_TEST");
}

/* In the name of its file, or in the comments above and within its function. */
static char *find_regression_word(const TkFunctionTrace *function, GHashTable *texts) {
    char *word = function->home->name[0] == '/' ? NULL : tk_regression_word(function->home->name);
    GStrv lines = lines_of(function->home, texts);
    guint end = MIN(function->last_line, g_strv_length(lines));
    if (word || function->first_line > end || function->first_line == 0)
        return word;
    guint first = function->first_line - 1;
    while (first > 0 && !ends_comments(lines[first - 1]))
        first--;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; first < end; first++)
        g_string_append_printf(text, "%s\n", lines[first]);
    return tk_regression_word_within(text->str, COMMENTS);
}

/* A function has a trace for each thread and process. The runner's own code around the tests does
 * not count, or adding a test would undo the results of all others. */
static guint64 hash_code(const TkNativeTest *test) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint64 sum = TK_WIRE_VERSION;
    const GArray *lists[] = {test->traces, test->outside};
    for (gsize list = 0; list < G_N_ELEMENTS(lists) && lists[list]; list++) {
        for (guint index = 0; index < lists[list]->len; index++) {
            TkFunctionTrace *trace = &g_array_index(lists[list], TkFunctionTrace, index);
            if ((list == 0 || (trace->is_in_scope && !g_str_equal(trace->name, "main"))) &&
                g_hash_table_add(seen, &trace->identity))
                sum += trace->identity;
        }
    }
    return sum;
}

static GStrv find_programs(const GArray *traces, TkChannel *channel) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) paths = tk_strings_new();
    for (guint index = 0; index < traces->len; index++) {
        TkWireOffset module = g_array_index(traces, TkFunctionTrace, index).module;
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(module)))
            continue;
        g_autofree char *path = tk_channel_string(channel, module);
        tk_strings_add_sorted(paths, path);
    }
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_steal(paths, NULL);
}

TkRecipe *tk_native_recipe(const TkNativeTest *test, TkChannel *channel, GHashTable *texts) {
    TkRecipe *recipe = g_new(TkRecipe, 1);
    *recipe = (TkRecipe){.backend = g_strdup(TK_NATIVE_BACKEND),
                         .fingerprint = hash_code(test),
                         .programs = find_programs(test->traces, channel),
                         .words = words_of(test)};
    /* Beside a case's function, main() is the framework's. */
    gboolean is_case = FALSE;
    for (guint index = 0; index < test->traces->len; index++)
        is_case |= tk_is_case_function(g_array_index(test->traces, TkFunctionTrace, index).name);
    for (guint index = 0; !recipe->regression && index < test->traces->len; index++) {
        const TkFunctionTrace *trace = &g_array_index(test->traces, TkFunctionTrace, index);
        if (is_case ? tk_is_case_function(trace->name) : is_own_function(test, trace))
            recipe->regression = find_regression_word(trace, texts);
    }
    for (GStrv word = recipe->words; *word; word++)
        recipe->fingerprint = tk_hash_text(recipe->fingerprint, *word);
    return recipe;
}
