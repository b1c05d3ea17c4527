#include "runners/cargo/cargo.h"

#include "exec/listing.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/patterns.h"
#include "util/support.h"

#include <glib/gstdio.h>

#define NOTES_VARIABLE "TESTKIN_NOTES"

/* Those that only this build has, or that would be stale in the store. */
#define PASSING_VARIABLES                                                                          \
    "^(" NOTES_VARIABLE "|RUSTDOC|RUSTC_WORKSPACE_WRAPPER|CARGO_(TARGET_DIR|BUILD_BUILD_DIR|"      \
    "MAKEFLAGS|PROFILE_\\w+_LTO)|NEXTEST_(RUN_ID|TEST_PHASE)|(OLD)?PWD|_|SHLVL)="

static char *find_target_folder(const char *const *command, const char *folder, GError **error) {
    const char *given = tk_option_value(command, "--target-dir");
    if (given)
        return g_canonicalize_filename(given, folder);
    const char *manifest = tk_option_value(command, "--manifest-path");
    const char *question[] = {"cargo",
                              "metadata",
                              "--no-deps",
                              "--format-version=1",
                              manifest ? "--manifest-path" : NULL,
                              manifest,
                              NULL};
    g_autofree char *answer =
        tk_listing_ask_or_say(&(TkLaunch){.command = (GStrv)question, .folder = (char *)folder},
                              "Cargo could not read the project", error);
    g_autoptr(json_t) metadata = answer ? json_loads(answer, 0, NULL) : NULL;
    return answer ? g_strdup(tk_json_text(metadata, "target_directory")) : NULL;
}

/* Cargo does not notice that a wrapper has changed, so each has a folder of its own. */
static gboolean set_build(TkLaunch *launch, const char *target, GError **error) {
    g_autofree char *wrapper = tk_support_file("rustc", error);
    GStatBuf status = {0};
    if (!wrapper)
        return FALSE;
    g_stat(wrapper, &status);
    g_autofree char *own = g_strdup_printf("%s/testkin/%lx", target, (long)status.st_mtime);
    tk_launch_set_variable(launch, "RUSTC_WORKSPACE_WRAPPER", wrapper);
    tk_launch_set_variable(launch, "CARGO_TARGET_DIR", own);
    tk_launch_set_variable(launch, "CARGO_BUILD_BUILD_DIR", own);
    /* It would generate the code where no assembly is written. */
    for (const char *const *name = (const char *[]){"DEV", "TEST", "RELEASE", NULL}; *name;
         name++) {
        g_autofree char *variable = g_strdup_printf("CARGO_PROFILE_%s_LTO", *name);
        tk_launch_set_variable(launch, variable, "off");
    }
    return TRUE;
}

static void free_launch(gpointer launch) {
    tk_launch_clear(launch);
    g_free(launch);
}

static TkLaunch *read_note(const char *text, gsize size) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (const char *field = text; field < text + size; field += strlen(field) + 1)
        g_ptr_array_add(fields, (char *)field);
    guint64 count = fields->len > 2 ? g_ascii_strtoull(fields->pdata[1], NULL, 10) : 0;
    if (count == 0 || count > fields->len - 2)
        return NULL;
    g_auto(GStrv) present = g_get_environ();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GStrvBuilder) changes = g_strv_builder_new();
    for (guint index = 2; index < fields->len; index++) {
        const char *field = fields->pdata[index];
        if (index < 2 + count)
            g_strv_builder_add(words, field);
        else if ((g_str_has_prefix(field, "CARGO_PKG_") ||
                  !g_strv_contains((const char **)present, field)) &&
                 !tk_matches(PASSING_VARIABLES, field, G_REGEX_RAW))
            g_strv_builder_add(changes, field);
    }
    TkLaunch launch = {.command = g_strv_builder_end(words),
                       g_strdup(fields->pdata[0]),
                       g_strv_builder_end(changes)};
    return g_memdup2(&launch, sizeof launch);
}

static gboolean read_notes(const char *folder, GPtrArray *launches, GError **error) {
    g_autoptr(GPtrArray) paths = tk_folder_list(folder, "note-");
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *text = NULL;
        gsize size = 0;
        if (!g_file_get_contents(paths->pdata[index], &text, &size, error))
            return FALSE;
        TkLaunch *launch = read_note(text, size);
        if (!launch)
            return tk_fail(error, "%s is cut short: is the disk full?",
                           (char *)paths->pdata[index]);
        g_ptr_array_add(launches, launch);
    }
    return TRUE;
}

/* Cargo's last lines only count the errors. */
static char *build(const TkLaunch *launch, GError **error) {
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_process_ask(launch, &result, &cause))
        return g_string_free(g_steal_pointer(&result.output), FALSE);
    g_autoptr(GRegex) regex =
        g_regex_new("^error.*(\\n *-->.*)?", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *detail = result.errors && g_regex_match(regex, result.errors->str, 0, &match)
                                  ? g_strdelimit(g_match_info_fetch(match, 0), "\n", ' ')
                                  : tk_listing_complaint(&result);
    tk_fail_with(error, cause->code, "the tests could not be built: %s",
                 *detail ? detail : cause->message);
    return NULL;
}

gboolean tk_cargo_take_notes(const char *const *command, const char *folder, TkCargoNotes *notes,
                             GError **error) {
    g_autofree char *script = tk_support_file("rust/note-test", error);
    g_autofree char *target = script ? find_target_folder(command, folder, error) : NULL;
    g_autoptr(TkFolder) own = target ? tk_folder_new(error) : NULL;
    if (!own)
        return FALSE;
    g_autoptr(json_t) runner = json_pack("[s]", script);
    g_autofree char *value = json_dumps(runner, 0);
    g_autofree char *option = g_strconcat("--config=" TK_CARGO_RUNNER_KEY "=", value, NULL);
    g_auto(GStrv) words = tk_words_without(command, (TkOptionWords){NULL, "--target-dir"});
    g_auto(TkLaunch) launch = {
        .command = tk_cargo_with((const char **)words, (const char *[]){option, NULL}),
        g_strdup(folder)};
    tk_launch_set_variable(&launch, NOTES_VARIABLE, own->path);
    tk_launch_set_variable(&launch, "RUSTDOC", script);
    notes->launches = g_ptr_array_new_with_free_func(free_launch);
    return set_build(&launch, target, error) && (notes->output = build(&launch, error)) &&
           read_notes(own->path, notes->launches, error);
}

void tk_cargo_notes_clear(TkCargoNotes *notes) {
    g_clear_pointer(&notes->output, g_free);
    g_clear_pointer(&notes->launches, g_ptr_array_unref);
}

const char *tk_cargo_variable(const TkLaunch *launch, const char *name) {
    return launch->environment ? g_environ_getenv(launch->environment, name) : NULL;
}
