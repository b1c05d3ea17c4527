/* A GoogleTest program: each test runs in a process of its own, so that static initialisers and
 * lazily filled caches are charged to every test alike. */
#include "exec/listing.h"
#include "exec/selection.h"
#include "util/error.h"

#include <string.h>

#define NAME "gtest"
#define FLAG "--gtest_filter="

/* Any of these in the user's environment would change which tests run, or how often. */
static char *unset_variables[] = {"GTEST_FILTER", "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX",
                                  "GTEST_REPEAT", "GTEST_COLOR",        NULL};

static TkJob *new_job(const char *program, const char *name, GRegex *skip_pattern) {
    g_autofree char *filter = g_strconcat(FLAG, name, NULL);
    TkJob *job = tk_job_new(name, NAME, (const char *[]){program, filter, NULL});
    job->launch.environment = g_strdupv(unset_variables);
    job->skip_pattern = g_regex_ref(skip_pattern);
    if (g_regex_match_simple("(^|[./])DISABLED_", name, 0, 0)) {
        job->refusal = g_strdup("disabled");
        job->refused_outcome = TK_OUTCOME_SKIPPED;
    }
    return job;
}

/* The list has "Suite." lines and, under each, "  Name" lines. Either may end in a comment, and
 * the program may print anything else besides. */
static void read_list(GPtrArray *jobs, const char *program, char *list) {
    g_autoptr(GRegex) skip_pattern = g_regex_new("^\\[(  SKIPPED \\] |=+\\] 0 tests from)",
                                                 G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    const char *suite = NULL;
    for (char *line = NULL; (line = strsep(&list, "\n"));) {
        char *comment = strstr(line, "  # ");
        if (comment)
            *comment = '\0';
        gboolean is_indented = g_str_has_prefix(line, "  ");
        const char *word = is_indented ? line + 2 : line;
        gboolean is_name = *word && !strchr(word, ' ');
        if (!is_indented) {
            suite = is_name && g_str_has_suffix(word, ".") ? word : NULL;
        } else if (suite && is_name) {
            g_autofree char *name = g_strconcat(suite, word, NULL);
            g_ptr_array_add(jobs, new_job(program, name, skip_pattern));
        }
    }
}

static GPtrArray *list_jobs(const char *program, GError **error) {
    g_autofree char *path = g_canonicalize_filename(program, NULL);
    g_autofree char *list =
        tk_listing_ask(&(TkLaunch){.command = (char *[]){path, "--gtest_list_tests", NULL},
                                   .environment = unset_variables},
                       error);
    if (!list)
        return NULL;
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    read_list(jobs, path, list);
    if (jobs->len > 0)
        return g_steal_pointer(&jobs);
    tk_fail(error, "%s lists no tests: is it a GoogleTest program?", program);
    return NULL;
}

/* Under ctest a test has another name, and its command tells GoogleTest's. */
static char *key_of(const TkTest *test) {
    const char *name = test->name;
    for (GStrv word = test->launch.command; word && *word; word++) {
        if (g_str_has_prefix(*word, FLAG) && g_strcmp0(test->name, test->job) == 0)
            name = *word + strlen(FLAG);
    }
    return strchr(name, '.') ? g_strdup(name) : NULL;
}

static gboolean runs_one_test(const TkLaunch *launch) {
    for (GStrv word = launch->command; word && *word; word++) {
        if (g_str_has_prefix(*word, FLAG))
            return !strpbrk(*word + strlen(FLAG), "*?-");
    }
    return FALSE;
}

static void protect(const char *key, GHashTable *kept) {
    g_hash_table_add(kept, g_strdup(key));
}

/* Nothing can be escaped in a filter. */
static gboolean can_exclude(const char *key, G_GNUC_UNUSED GHashTable *kept) {
    return !strpbrk(key, "*?:\n\r");
}

/* A flag file, with one filter that excludes. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) keys = tk_selection_exclusions(
        selection, &(TkExclusionRule){key_of, protect, can_exclude, "Suite.Name"}, NULL, error);
    if (!keys)
        return FALSE;
    g_string_append(selection->text, FLAG "*");
    for (guint index = 0; index < keys->len; index++)
        g_string_append_printf(selection->text, "%c%s", index == 0 ? '-' : ':',
                               (const char *)keys->pdata[index]);
    g_string_append_c(selection->text, '\n');
    const TkTest *recorded = tk_selection_recorded_by(selection, NAME);
    tk_selection_set_usage(selection,
                           (char *[]){recorded ? recorded->launch.command[0] : "PROGRAM", NULL},
                           "--gtest_flagfile=FILE");
    return TRUE;
}

static const TkListingOption listing = {
    .argument = "EXE",
    .help = "Run each test of a GoogleTest program",
    .list = list_jobs,
};

const TkRunner tk_gtest_runner = {
    .name = NAME,
    .listing = &listing,
    .runs_one_test = runs_one_test,
    .write_selection = write_selection,
};
