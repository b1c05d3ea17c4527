/* A Meson build folder. A plugin inside Meson builds and lists the tests, and they run here. */
#include "exec/check.h"
#include "exec/job_choice.h"
#include "exec/listing.h"
#include "formats/json_file.h"
#include "runners/build_tool.h"
#include "runners/meson/registration.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/patterns.h"
#include "util/strings.h"
#include "util/support.h"

#define NAME "meson"
#define MARK_FILE "meson-private/build.dat"

static const char *const plain_command[] = {NAME, "test", NULL};

static gboolean is_meson(const char *const *command) {
    return tk_command_is(command, "meson(\\.pyz?)?") && g_strcmp0(command[1], "test") == 0;
}

static gboolean recognises(const char *const *command) {
    return is_meson(command) ||
           (tk_command_is(command, "ninja") && tk_build_folder_holds(command, "test", MARK_FILE));
}

static GStrv read_command(const char *const *command, char **path, G_GNUC_UNUSED GError **error) {
    if (!is_meson(command)) {
        *path = tk_build_folder(command, "test");
        return g_strdupv((char *[]){(char *)command[0], "test", NULL});
    }
    const char *folder = tk_option_value(command, "-C");
    *path = g_strdup(folder ? folder : ".");
    return tk_words_without(command, (TkOptionWords){"-C.+", "-C"});
}

/* `command` may be NULL, or Ninja's. */
static const char *const *own_command(const char *const *command) {
    return command && is_meson(command) ? command : plain_command;
}

/* Ninja's target builds all of the project, and Meson only what the tests declare. */
static gboolean build_all(const TkListingRequest *request, GError **error) {
    if (!request->may_build || !request->command || is_meson(request->command))
        return TRUE;
    g_autofree char *output =
        tk_listing_ask_or_say(&(TkLaunch){.command = (char *[]){(char *)request->command[0], NULL},
                                          .folder = (char *)request->path},
                              "the project could not be built", error);
    return output != NULL;
}

static json_t *ask_meson(const TkListingRequest *request, GError **error) {
    g_autofree char *mark = g_build_filename(request->path, MARK_FILE, NULL);
    if (!g_file_test(mark, G_FILE_TEST_EXISTS)) {
        tk_fail(error, "%s is no build folder of Meson's: name the one that \"meson setup\" made",
                request->path);
        return NULL;
    }
    g_autofree char *plugin = tk_support_file("meson/list_tests.py", error);
    g_autoptr(TkFolder) folder = plugin ? tk_folder_new(error) : NULL;
    if (!folder || !build_all(request, error))
        return NULL;
    const char *const *command = own_command(request->command);
    g_autofree char *path = g_build_filename(folder->path, "tests.json", NULL);
    g_auto(GStrv) words =
        tk_strings_join((char *[]){(char *)command[0], "runpython", plugin, path,
                                   request->may_build ? NULL : "--no-rebuild", NULL},
                        (GStrv)command + 2);
    g_autofree char *output =
        tk_listing_ask_or_say(&(TkLaunch){.command = words, .folder = (char *)request->path},
                              "Meson could not build or list the tests", error);
    return output ? tk_json_file_read(path, error) : NULL;
}

/* What a selection needs to know of a job. */
typedef struct {
    char *selector;
    GStrv typed_names; /* the words of the command that choose tests by name */
} Naming;

static void free_naming(gpointer data) {
    Naming *naming = data;
    g_free(naming->selector);
    g_strfreev(naming->typed_names);
    g_free(naming);
}

static TkJob *read_job(const json_t *document, const json_t *test) {
    g_auto(GStrv) command = tk_json_strings(test, "command");
    TkJob *job =
        tk_job_new(tk_json_text(test, "name"), NAME, *command ? (const char **)command : NULL);
    tk_launch_set_folder(&job->launch, tk_json_text(test, "folder"));
    job->launch.environment = tk_json_strings(test, "environment");
    job->tags = tk_json_strings(test, "suites");
    job->timeout = json_number_value(json_object_get(test, "timeout"));
    job->most_turns = tk_json_number(document, "turns");
    job->runs_alone = json_is_false(json_object_get(test, "is_parallel"));
    job->speaks_tap = json_is_true(json_object_get(test, "is_tap"));
    job->must_fail = json_is_true(json_object_get(test, "must_fail"));
    job->pass_status = (int)tk_json_number(test, "pass_status");
    job->skip_status =
        job->pass_status == TK_USUAL_SKIP_STATUS ? TK_NO_SKIP_STATUS : TK_USUAL_SKIP_STATUS;
    job->has_hard_errors = job->may_crash = TRUE;
    if (!*command) {
        job->refusal = g_strdup("it is built for another machine");
        job->refused_outcome = TK_OUTCOME_SKIPPED;
    }
    Naming naming = {g_strdup(tk_json_text(test, "selector")), tk_json_strings(document, "names")};
    job->data = g_memdup2(&naming, sizeof naming);
    job->free_data = free_naming;
    return job;
}

static GPtrArray *list_jobs(const TkListingRequest *request, GError **error) {
    g_autoptr(json_t) document = ask_meson(request, error);
    const json_t *tests = json_object_get(document, "tests");
    if (!document ||
        (json_array_size(tests) == 0 && !tk_fail(error, "%s: Meson lists no tests", request->path)))
        return NULL;
    GPtrArray *jobs = tk_jobs_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t index = 0; index < json_array_size(tests); index++) {
        g_ptr_array_add(jobs, read_job(document, json_array_get(tests, index)));
        tk_job_name_apart(jobs->pdata[index], names);
    }
    return jobs;
}

static const Naming *naming_of(const TkJobChoice *choice, guint job) {
    return ((const TkJob *)choice->jobs->pdata[job])->data;
}

/* The file's names take the place of those that were typed. Of several commands, no one's suites
 * may narrow it. */
static void set_usage(TkSelection *selection, const GPtrArray *choices) {
    const TkJobChoice *first = choices->pdata[0];
    const char *const *typed = (const char **)naming_of(first, 0)->typed_names;
    TkOptionWords filters = {NULL, choices->len > 1 ? "--(no-)?suite|--exclude" : NULL};
    g_auto(GStrv) recorded = tk_words_without(own_command((const char **)first->command), filters);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "xargs", "-r", "-d", "\\n", "-a", "FILE", recorded[0], "test",
                            "-C", first->folder, NULL);
    for (guint index = 2; index < g_strv_length(recorded); index++) {
        gboolean is_value = tk_matches("^--((no-)?suite|setup|exclude|test-args)$",
                                       recorded[index - 1], G_REGEX_RAW);
        if (is_value || !g_strv_contains(typed, recorded[index]))
            g_strv_builder_add(words, recorded[index]);
    }
    g_auto(GStrv) command = g_strv_builder_end(words);
    tk_selection_set_usage(selection, command, NULL);
}

/* One PROJECT:NAME on each line. */
static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) choices = tk_job_choices(selection, tk_runner_named(NAME), error);
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; choices && index < choices->len; index++) {
        const TkJobChoice *choice = choices->pdata[index];
        for (guint job = 0; job < choice->jobs->len; job++) {
            char *selector = naming_of(choice, job)->selector;
            if (choice->must_run[job] && g_hash_table_add(written, selector))
                g_string_append_printf(selection->text, "%s\n", selector);
        }
    }
    if (choices)
        set_usage(selection, choices);
    return choices != NULL;
}

/* A slice is of all tests, and so shifts as those are added. */
static GStrv without_slice(const char *const *command) {
    return tk_words_without(command, (TkOptionWords){NULL, "--slice"});
}

static const TkListingOption listing = {
    .argument = "DIR",
    .help = "Run the tests of a Meson build folder",
    .list = list_jobs,
    .read_command = read_command,
    .lasting_part = without_slice,
    .gives_folders = TRUE,
};

const TkRunner tk_meson_runner = {
    .name = NAME,
    .program = NAME,
    .recognises = recognises,
    .idle_words = {"-[vq]|-j\\d+|--(verbose|quiet|print-errorlogs|no-rebuild|no-stdsplit)",
                   "-[jt]|--(num-processes|timeout-multiplier|logbase)"},
    .listing = &listing,
    .write_selection = write_selection,
    .unit_of = tk_job_unit_of,
    .unregister = tk_meson_unregister,
    .selects_from_listing = TRUE,
    .checks = (const TkCheck[]){{"record Meson", "meson", "meson", TK_CHECK_VERSION}, {NULL}},
};
