#include "runners/javascript/choice.h"

#include "backends/backend.h"
#include "exec/job.h"
#include "formats/json_file.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/strings.h"
#include "util/support.h"

#define SEPARATOR " > "

extern const TkBackend tk_javascript_backend;

static gboolean is_own(const TkTest *test) {
    const TkRunner *runner = tk_runner_named(test->launch.runner);
    return strstr(test->name, SEPARATOR) && runner && runner->backend == &tk_javascript_backend;
}

/* Of its file, if the text of that shows all its tests. The address is the recipe's last word. */
static json_t *digest_of(const TkTest *test) {
    GStrv words = test->recipe ? test->recipe->words : NULL;
    g_autoptr(json_t) address =
        words && *words ? json_loads(words[g_strv_length(words) - 1], 0, NULL) : NULL;
    return json_string(tk_json_text(address, "digest"));
}

/* `is_chosen` is for each test, and `names` has more. Either may be NULL. */
static char *spell_choice(const TkSuite *suite, const gboolean *is_chosen, GHashTable *names,
                          gboolean runs_new) {
    g_autoptr(json_t) choice = json_pack("{s{}sb}", "files", "runsNew", runs_new);
    json_t *files = json_object_get(choice, "files");
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (!is_own(test))
            continue;
        const char *plain = tk_test_plain_name(test);
        g_autofree char *name = g_strndup(plain, strstr(plain, SEPARATOR) - plain);
        g_autoptr(json_t) digest = digest_of(test);
        if (!json_object_get(files, name))
            json_object_set_new(files, name, json_pack("{s{}sO}", "tests", "digest", digest));
        json_t *file = json_object_get(files, name);
        if (!json_equal(digest, json_object_get(file, "digest")))
            json_object_del(file, "digest");
        if ((is_chosen && is_chosen[number]) || (names && g_hash_table_contains(names, plain)))
            json_object_set_new(json_object_get(file, "tests"), plain, json_true());
        else if (!json_object_get(json_object_get(file, "tests"), plain))
            json_object_set_new(json_object_get(file, "tests"), plain, json_false());
    }
    return json_dumps(choice, JSON_INDENT(1) | JSON_ENSURE_ASCII);
}

typedef struct {
    const TkJob *job;
    const TkSuite *suite;
} Subsets;

static gpointer open_subsets(const TkJob *job, const TkSuite *suite,
                             G_GNUC_UNUSED GPtrArray *unknown, G_GNUC_UNUSED GError **error) {
    return g_memdup2(&(Subsets){job, suite}, sizeof(Subsets));
}

static char *selector_of(G_GNUC_UNUSED gpointer state, const TkTest *test) {
    return is_own(test) ? g_strdup(tk_test_plain_name(test)) : NULL;
}

/* Without `names`, it runs the tests that are new. */
static TkJob *job_choosing(const Subsets *own, GHashTable *names, GError **error) {
    g_autofree char *text = spell_choice(own->suite, NULL, names, !names);
    g_autofree char *path = NULL;
    TkJob *job = tk_job_with_file(own->job, "choice.json", text, &path, error);
    if (!job)
        return NULL;
    job->may_be_empty = TRUE;
    tk_launch_set_variable(&job->launch, "TESTKIN_CHOICE", path);
    return job;
}

static TkJob *job_for(gpointer state, const char *const *selectors, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *selectors; selectors++)
        g_hash_table_add(names, (char *)*selectors);
    return job_choosing(state, names, error);
}

static TkJob *job_for_others(gpointer state, G_GNUC_UNUSED const TkSuite *suite, GError **error) {
    return job_choosing(state, NULL, error);
}

const TkSubsets tk_javascript_subsets = {
    .takes_any_number = TRUE,
    .open = open_subsets,
    .selector_of = selector_of,
    .job_for = job_for,
    .job_for_others = job_for_others,
    .close = g_free,
};

/* It must work as CommonJS and as an ES module, whatever the user names it. */
static const char script_start[] =
    "// Written by testkin. It has Vitest, Jest and node --test leave out the tests that are\n"
    "// marked false at its end.\n"
    "const sources = {};\n"
    "const loaded = {};\n"
    "function load(name) {\n"
    "  if (!sources[name]) return process.getBuiltinModule?.(name) ?? require(name);\n"
    "  if (!loaded[name]) sources[name]((loaded[name] = {}), load);\n"
    "  return loaded[name].exports;\n"
    "}\n";

static gboolean append_adapters(GString *text, GError **error) {
    g_autofree char *folder = tk_support_file("javascript/runners", error);
    g_autoptr(GPtrArray) paths = folder ? tk_folder_list(folder, "") : NULL;
    for (guint index = 0; paths && index < paths->len; index++) {
        g_autofree char *source = NULL;
        if (!g_file_get_contents(paths->pdata[index], &source, NULL, error))
            return FALSE;
        g_string_append_printf(text, "sources[\".%s\"] = (module, require) => {\n%s};\n",
                               strrchr(paths->pdata[index], '/'), source);
    }
    return paths != NULL;
}

gboolean tk_javascript_write_selection(TkSelection *selection, GError **error) {
    const TkTest *sample = NULL;
    guint others = 0;
    for (guint number = tk_suite_size(selection->suite); number-- > 0;) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        sample = is_own(test) ? test : sample;
        others += !is_own(test);
    }
    if (!sample)
        return tk_fail(error, "no test was recorded with Vitest, Jest or node --test");
    if (others > 0)
        tk_selection_note(selection, "tests that are not this runner's: %u", others);
    if (!append_adapters(g_string_append(selection->text, script_start), error))
        return FALSE;
    g_autofree char *choice = spell_choice(selection->suite, selection->is_chosen, NULL, TRUE);
    g_string_append_printf(selection->text, "load(\"./all.js\").choose(%s);\n", choice);
    tk_selection_set_usage(selection, sample->launch.command, NULL);
    tk_selection_prefix_usage(selection, "NODE_OPTIONS=\"--require \\\"$(realpath FILE)\\\"\"");
    return TRUE;
}
