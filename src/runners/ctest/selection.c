/* A file for `ctest -I`, which every version takes. It goes by numbers, which shift as tests are
 * added, so they come from ctest's present list. A filter beside -I would shift them too, so the
 * file does the work of the recorded ones. */
#include "exec/job_choice.h"
#include "runners/ctest/ctest.h"
#include "util/error.h"
#include "util/strings.h"

/* The options that say how tests run. */
static const TkOptionWords lasting_words = {
    "-C.+", TK_CTEST_CONFIGURATION "|--timeout|--repeat|--repeat-until-fail|--resource-spec-file"};

static const char *configuration_of(const TkJobChoice *choice) {
    return choice->command ? tk_option_value((const char **)choice->command, TK_CTEST_CONFIGURATION)
                           : NULL;
}

/* For each name, the numbers (GPtrArray) that ctest gives its tests under no filter. The list in
 * JSON has none, and lacks the tests that the configuration lacks. */
static GHashTable *read_numbers(const TkJobChoice *choice, GError **error) {
    const char *configuration = configuration_of(choice);
    g_autofree char *list =
        tk_ctest_ask((const char *[]){choice->command ? choice->command[0] : TK_CTEST,
                                      configuration ? "-C" : NULL, configuration, NULL},
                     choice->folder, "-N", error);
    if (!list)
        return NULL;
    GHashTable *numbers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GRegex) regex = g_regex_new("^ +Test +#(\\d+): (.*?)( \\(Disabled\\))?$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, list, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 2);
        if (!g_hash_table_contains(numbers, name))
            g_hash_table_insert(numbers, g_strdup(name), tk_strings_new());
        g_ptr_array_add(g_hash_table_lookup(numbers, name), g_match_info_fetch(match, 1));
    }
    return numbers;
}

/* Tests of one name all run if one must. */
static gboolean add_numbers(GString *text, const TkJobChoice *choice, GHashTable *numbers,
                            GError **error) {
    for (guint index = 0; index < choice->jobs->len; index++) {
        const TkJob *job = choice->jobs->pdata[index];
        GPtrArray *own = g_hash_table_lookup(numbers, job->launch.selector);
        if (!choice->must_run[index])
            continue;
        if (!own)
            return tk_fail(error, "\"ctest -N\" does not give the number of %s", job->name);
        for (guint position = 0; position < own->len; position++)
            g_string_append_printf(text, ",%s", (const char *)own->pdata[position]);
        g_ptr_array_set_size(own, 0);
    }
    return TRUE;
}

static void set_usage(TkSelection *selection, const TkJobChoice *choice) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, choice->command ? choice->command[0] : TK_CTEST, "--test-dir",
                            choice->folder, NULL);
    for (GStrv word = choice->command; word && *word; word++) {
        guint length = tk_option_length(lasting_words, (const char **)word);
        if (length > 0)
            g_strv_builder_add_many(words, word[0], length == 2 ? word[1] : NULL, NULL);
    }
    g_auto(GStrv) command = g_strv_builder_end(words);
    tk_selection_set_usage(selection, command, "-I \"$(realpath FILE)\"");
}

gboolean tk_ctest_write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) choices = tk_job_choices(selection, tk_runner_named(TK_CTEST), error);
    if (!choices)
        return FALSE;
    const TkJobChoice *first = choices->pdata[0];
    g_autoptr(GHashTable) known = read_numbers(first, error);
    if (!known)
        return FALSE;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (guint index = 0; index < choices->len; index++) {
        const TkJobChoice *choice = choices->pdata[index];
        if (g_strcmp0(configuration_of(choice), configuration_of(first)) != 0)
            return tk_fail(error, "the store has tests of several configurations, which ctest "
                                  "numbers differently: record them again with one -C");
        if (!add_numbers(numbers, choice, known, error))
            return FALSE;
    }
    /* With no number it would run all. */
    if (numbers->len == 0)
        g_string_append_printf(numbers, ",%d", G_MAXINT);
    g_string_append_printf(selection->text, "0,0,0%s\n", numbers->str);
    tk_selection_note(selection, "the file goes by ctest's numbers: write it again if tests are "
                                 "added, and give no filter such as -R or -L beside it");
    set_usage(selection, first);
    return TRUE;
}
