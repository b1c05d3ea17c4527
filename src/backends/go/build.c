/* `go test -exec` builds each package as the user's flags say, and hands its test program to a
 * script, which keeps it. So few of those flags have to be understood here. */
#include "backends/go/build.h"

#include "backends/go/commands.h"
#include "backends/go/overlay.h"
#include "exec/listing.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/patterns.h"
#include "util/strings.h"

#include <glib/gstdio.h>

/* Beside a program lies the `main` that Go has written for it, with a table of its tests. That is
 * surer than -test.list, whose answer comes mixed with what TestMain prints. */
#define KEEPER                                                                                     \
    "own=$(mktemp -d \"$TESTKIN_GO/package.XXXXXX\") &&\n"                                         \
    "    cp \"$1\" \"${1%/*}/_testmain.go\" \"$own\" && program=$own/${1##*/} && shift &&\n"       \
    "    printf '%s\\0' \"$(pwd -P)\" \"$program\" \"$@\" > \"$own/arguments\"\n"

static GStrv ask_for_modules(const TkLaunch *launch, GError **error) {
    char *command[] = {launch->command[0], "list", "-m", "-f", "{{.Path}}\n{{.Dir}}", NULL};
    g_autofree char *answer =
        tk_listing_ask(&(TkLaunch){.command = command, .folder = launch->folder}, error);
    GStrv modules = answer ? g_strsplit(g_strchomp(answer), "\n", -1) : NULL;
    if (modules && (!*modules || g_strv_length(modules) % 2 != 0)) {
        g_clear_pointer(&modules, g_strfreev);
        tk_fail(error, "%s lies in no Go module: run it in the folder of go.mod", launch->folder);
    }
    return modules;
}

static char *import_path(const TkGoBuild *build, const char *folder) {
    char *path = NULL;
    gsize longest = 0;
    for (GStrv module = build->modules; *module; module += 2) {
        g_autofree char *top = realpath(module[1], NULL);
        if (!top || strlen(top) < longest ||
            !(g_str_equal(folder, top) || tk_path_is_within(folder, top)))
            continue;
        longest = strlen(top);
        g_free(path);
        path = g_strconcat(module[0], folder + longest, NULL);
    }
    return path ? path : g_strdup(folder);
}

static TkLaunch *read_launch(const char *kept, GError **error) {
    g_autofree char *path = g_build_filename(kept, "arguments", NULL);
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *word = text + strlen(text) + 1; word < text + size; word += strlen(word) + 1) {
        if (!tk_matches("^-test\\.(v|gocoverdir|coverprofile|testlogfile|outputdir|"
                        "bench|fuzz|failfast)=",
                        word, G_REGEX_RAW))
            g_strv_builder_add(words, word);
    }
    TkLaunch launch = {.command = g_strv_builder_end(words), g_strdup(text)};
    tk_launch_set_variable(&launch, "PWD", text);
    return g_memdup2(&launch, sizeof launch);
}

static void free_launch(gpointer launch) {
    tk_launch_clear(launch);
    g_free(launch);
}

/* `overlay` may be NULL. `go vet` cannot see a folder that only an overlay has. */
static gboolean compile(const TkGoBuild *build, TkGoPrograms *programs, const char *overlay,
                        GError **error) {
    g_autofree char *script = g_build_filename(programs->folder, "keep", NULL);
    g_autofree char *place = g_strconcat("TESTKIN_GO=", programs->folder, NULL);
    g_autofree char *keeper = g_strdup_printf("-exec=sh \"%s\"", script);
    g_autofree char *flag = overlay ? g_strconcat("-overlay=", overlay, NULL) : NULL;
    g_auto(GStrv) command = tk_go_command(
        build->launch.command,
        (const char *[]){keeper, "-count=1", "-coverpkg=", "-cover=false", flag, "-vet=off", NULL});
    TkLaunch launch = {
        .command = command, .folder = build->launch.folder, .environment = (char *[]){place, NULL}};
    const char *failure = overlay ? "a fault of testkin's keeps its copy of this code from "
                                    "compiling; --exclude can leave the file out"
                                  : "the build failed";
    g_autofree char *output = g_file_set_contents(script, KEEPER, -1, error)
                                  ? tk_listing_ask_or_say(&launch, failure, error)
                                  : NULL;
    g_autoptr(GPtrArray) kept = tk_folder_list(programs->folder, "package.");
    for (guint index = 0; output && index < kept->len; index++) {
        TkLaunch *own = read_launch(kept->pdata[index], error);
        if (!own)
            return FALSE;
        g_hash_table_insert(programs->launches, import_path(build, own->folder), own);
    }
    return output != NULL;
}

static gboolean make_form(TkGoBuild *build, TkGoForm form, const TkScope *scope, GError **error) {
    TkGoPrograms *programs = &build->forms[form];
    programs->folder = g_strdup_printf("%s/%d", build->folder->path, form);
    programs->launches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_launch);
    g_mkdir(programs->folder, 0700);
    if (form == TK_GO_PLAIN)
        return compile(build, programs, NULL, error);
    g_autofree char *overlay = tk_go_overlay_make(build, form, scope, error);
    return overlay && compile(build, programs, overlay, error);
}

/* -C can only be the first flag, before or after `test`. */
static void enter_folder(TkLaunch *launch) {
    GStrv flag = launch->command + (g_str_equal(launch->command[1], "test") ? 2 : 1);
    gboolean is_apart = g_strcmp0(*flag, "-C") == 0 && flag[1];
    if (!is_apart && !(*flag && g_str_has_prefix(*flag, "-C=")))
        return;
    g_autofree char *folder =
        g_canonicalize_filename(is_apart ? flag[1] : *flag + strlen("-C="), launch->folder);
    tk_launch_set_folder(launch, folder);
    tk_launch_set_command(launch, tk_strings_join((char *[]){launch->command[0], "test", NULL},
                                                  launch->command + 3 + is_apart));
}

TkGoBuild *tk_go_build_new(const TkLaunch *launch, GError **error) {
    g_autoptr(TkGoBuild) build = g_atomic_rc_box_new0(TkGoBuild);
    g_mutex_init(&build->mutex);
    tk_launch_copy(&build->launch, launch);
    enter_folder(&build->launch);
    build->modules = ask_for_modules(&build->launch, error);
    build->folder = build->modules ? tk_folder_new(error) : NULL;
    return build->folder && make_form(build, TK_GO_PLAIN, NULL, error) ? g_steal_pointer(&build)
                                                                       : NULL;
}

TkGoBuild *tk_go_build_ref(TkGoBuild *build) {
    return g_atomic_rc_box_acquire(build);
}

static void clear_build(gpointer data) {
    TkGoBuild *build = data;
    for (TkGoForm form = 0; form < TK_GO_FORM_COUNT; form++) {
        g_free(build->forms[form].folder);
        g_clear_pointer(&build->forms[form].launches, g_hash_table_unref);
        json_decref(build->forms[form].tests);
        g_clear_error(&build->forms[form].failure);
    }
    g_clear_pointer(&build->folder, tk_folder_free);
    g_strfreev(build->modules);
    tk_launch_clear(&build->launch);
    g_mutex_clear(&build->mutex);
}

void tk_go_build_unref(TkGoBuild *build) {
    g_atomic_rc_box_release_full(build, clear_build);
}

const TkLaunch *tk_go_program_of(const TkGoFunction *function, TkGoForm form, const TkScope *scope,
                                 GError **error) {
    TkGoPrograms *programs = &function->build->forms[form];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&function->build->mutex);
    if (!programs->folder)
        make_form(function->build, form, scope, &programs->failure);
    const TkLaunch *launch = g_hash_table_lookup(programs->launches, function->package);
    if (programs->failure)
        g_propagate_error(error, g_error_copy(programs->failure));
    else if (!launch)
        tk_fail(error, "%s has lost its tests since they were listed", function->package);
    return programs->failure ? NULL : launch;
}

GPtrArray *tk_go_functions_of(const TkLaunch *program, GError **error) {
    g_autofree char *folder = g_path_get_dirname(program->command[0]);
    g_autofree char *path = g_build_filename(folder, "_testmain.go", NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, error)
               ? tk_go_find_tests(text, "^\t\\{\"", "\", _x?test\\.")
               : NULL;
}
