#include "runners/cargo/cargo.h"

#include "exec/listing.h"
#include "util/error.h"
#include "util/strings.h"

#define LIBTEST_MARK "include-ignored"

/* The options of libtest's that change how it reports, or runs several tests. */
static const TkOptionWords reporting = {"-q|--quiet|--shuffle|--report-time",
                                        "--(format|color|test-threads|logfile|shuffle-seed)"};
/* Those of `nextest run` that `nextest list` lacks. */
static const TkOptionWords running = {
    "-j.+|--(no-fail-fast|nff|fail-fast|ff|no-capture|nocapture|hide-progress-bar|no-input-handler|"
    "no-output-indent)",
    "-j|--(jobs|test-threads|retries|max-fail|no-tests|(final-)?status-level|(failure|success)-"
    "output|show-progress|message-format(-version)?)"};

static void add_job(GPtrArray *jobs, const char *runner, const char *name, const TkLaunch *like,
                    const char *const *command) {
    TkJob *job = tk_job_new(name, runner, command);
    tk_launch_set_folder(&job->launch, like->folder);
    job->launch.environment = g_strdupv(like->environment);
    g_ptr_array_add(jobs, job);
}

static void add_test(GPtrArray *jobs, const char *runner, const char *program, const TkLaunch *like,
                     const char *test, gboolean is_skipped) {
    g_autofree char *name = g_strjoin(" ", program, test, NULL);
    const char *command[] = {
        like->command[0], "--include-ignored", "--test-threads=1", "--exact", test, NULL};
    add_job(jobs, runner, name, like, command);
    TkJob *job = jobs->pdata[jobs->len - 1];
    job->refusal = is_skipped ? g_strdup("it is marked #[ignore]") : NULL;
    job->refused_outcome = TK_OUTCOME_SKIPPED;
    /* To print a panic's backtrace takes a hundred times as long as most tests, and most mutants
     * cause one. Code that asks for a backtrace itself still gets it. */
    if (g_getenv("RUST_BACKTRACE") && !g_getenv("RUST_LIB_BACKTRACE"))
        tk_launch_set_variable(&job->launch, "RUST_LIB_BACKTRACE", g_getenv("RUST_BACKTRACE"));
    tk_launch_set_variable(&job->launch, "RUST_BACKTRACE", "0");
}

/* One with `harness = false` may know no options, and would run when asked for a list. */
static gboolean can_list(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return file && memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                          LIBTEST_MARK, strlen(LIBTEST_MARK));
}

static GPtrArray *ask_for_tests(const TkLaunch *program, gboolean are_ignored, GError **error) {
    g_auto(GStrv) words = tk_words_without((const char **)program->command, reporting);
    const char *options[] = {"--list", "--format=terse", are_ignored ? "--ignored" : NULL, NULL};
    g_auto(GStrv) command = tk_command_insert(words, options);
    g_autofree char *answer = tk_listing_ask(
        &(TkLaunch){.command = command, program->folder, program->environment}, error);
    GPtrArray *tests = answer ? tk_strings_new() : NULL;
    for (char *rest = answer, *line = NULL; (line = strsep(&rest, "\n"));) {
        if (g_str_has_suffix(line, ": test") || g_str_has_suffix(line, ": benchmark"))
            g_ptr_array_add(tests, g_strndup(line, strrchr(line, ':') - line));
    }
    return tests;
}

static gboolean add_program(GPtrArray *jobs, const char *name, const TkLaunch *program,
                            GError **error) {
    const char *const *words = (const char **)program->command;
    if (!can_list(words[0])) {
        add_job(jobs, TK_CARGO, name, program, words);
        return TRUE;
    }
    gboolean runs_ignored =
        g_strv_contains(words, "--ignored") || g_strv_contains(words, "--include-ignored");
    g_autoptr(GPtrArray) tests = ask_for_tests(program, FALSE, error);
    g_autoptr(GPtrArray) ignored =
        tests && !runs_ignored ? ask_for_tests(program, TRUE, error) : tk_strings_new();
    for (guint index = 0; tests && ignored && index < tests->len; index++)
        add_test(jobs, TK_CARGO, name, program, tests->pdata[index],
                 g_ptr_array_find_with_equal_func(ignored, tests->pdata[index], g_str_equal, NULL));
    return tests && ignored;
}

static void add_doctests(GPtrArray *jobs, const char *name, const TkLaunch *launch) {
    const char *rustdoc = g_getenv("RUSTDOC");
    g_auto(GStrv) words = tk_words_without((const char **)launch->command,
                                           (TkOptionWords){NULL, "--test-runtool|--error-format"});
    g_auto(GStrv) command =
        tk_strings_join((char *[]){(char *)(rustdoc ? rustdoc : "rustdoc"), NULL}, words);
    add_job(jobs, TK_CARGO, name, launch, (const char **)command);
}

/* By their paths: what follows the package in the names of programs. */
static GHashTable *read_artifacts(const char *output) {
    GHashTable *endings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autoptr(json_t) message = json_loads(*line, 0, NULL);
        const json_t *target = json_object_get(message, "target");
        const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
        const char *name = tk_json_text(target, "name");
        if (!kind || !*tk_json_text(message, "executable"))
            continue;
        g_hash_table_insert(endings, g_strdup(tk_json_text(message, "executable")),
                            g_str_equal(kind, "test") ? g_strconcat("::", name, NULL)
                            : tk_is_one_of(kind, strlen(kind), "bin example bench")
                                ? g_strdup_printf("::%s/%s", kind, name)
                                : g_strdup(""));
    }
    return endings;
}

static GPtrArray *unless_empty(GPtrArray *jobs, const char *folder, GError **error) {
    return jobs->len > 0 || tk_fail(error, "%s: Cargo lists no tests for this machine", folder)
               ? g_ptr_array_ref(jobs)
               : NULL;
}

GPtrArray *tk_cargo_list(const TkListingRequest *request, GError **error) {
    const char *const *typed =
        request->command ? request->command : (const char *[]){"cargo", "test", NULL};
    g_auto(GStrv) words = tk_words_without(typed, (TkOptionWords){NULL, "--message-format"});
    g_auto(GStrv) command = tk_cargo_with(
        (const char **)words, (const char *[]){"--message-format=json-render-diagnostics", NULL});
    g_auto(TkCargoNotes) notes = {0};
    if (!tk_cargo_take_notes((const char **)command, request->path, &notes, error))
        return NULL;
    g_autoptr(GHashTable) endings = read_artifacts(notes.output);
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    for (guint index = 0; index < notes.launches->len; index++) {
        const TkLaunch *launch = notes.launches->pdata[index];
        const char *ending = g_hash_table_lookup(endings, launch->command[0]);
        const char *package = tk_cargo_variable(launch, "CARGO_PKG_NAME");
        g_autofree char *name =
            g_strconcat(package ? package : "", ending ? ending : TK_DOCTESTS, NULL);
        if (ending && !add_program(jobs, name, launch, error))
            return NULL;
        if (!ending && g_strv_contains((const char **)launch->command, "--test"))
            add_doctests(jobs, name, launch);
    }
    return unless_empty(jobs, request->path, error);
}

static void add_suite(GPtrArray *jobs, const char *program, json_t *suite, const TkLaunch *launch) {
    const char *name = NULL;
    json_t *test = NULL;
    json_object_foreach(json_object_get(suite, "testcases"), name, test) {
        const json_t *match = json_object_get(test, "filter-match");
        gboolean is_skipped = g_str_equal(tk_json_text(match, "reason"), "ignored");
        if (is_skipped || g_str_equal(tk_json_text(match, "status"), "matches"))
            add_test(jobs, TK_NEXTEST, program, launch, name, is_skipped);
    }
}

GPtrArray *tk_nextest_list(const TkListingRequest *request, GError **error) {
    const char *const *typed =
        request->command ? request->command : (const char *[]){"cargo", "nextest", "run", NULL};
    g_auto(GStrv) words = tk_words_without(typed, running);
    g_auto(GStrv) command =
        tk_cargo_with((const char **)words, (const char *[]){"--message-format=json", NULL});
    char **verb = command + tk_cargo_verb((const char **)command, TRUE) + 1;
    g_free(*verb);
    *verb = g_strdup("list");
    g_auto(TkCargoNotes) notes = {0};
    if (!tk_cargo_take_notes((const char **)command, request->path, &notes, error))
        return NULL;
    g_autoptr(json_t) list = json_loads(notes.output, 0, NULL);
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    const char *program = NULL;
    json_t *suite = NULL;
    json_object_foreach(json_object_get(list, "rust-suites"), program, suite) {
        for (guint index = 0; index < notes.launches->len; index++) {
            const TkLaunch *launch = notes.launches->pdata[index];
            if (!g_str_equal(launch->command[0], tk_json_text(suite, "binary-path")))
                continue;
            add_suite(jobs, program, suite, launch);
            break;
        }
    }
    return unless_empty(jobs, request->path, error);
}
