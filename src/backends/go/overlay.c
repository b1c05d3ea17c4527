/* `go list` tells which files the tests are built from, and where the types of each package are.
 * From that comes a plan for the tool: see plugins/go/tool/plan.go. */
#include "backends/go/overlay.h"

#include "backends/go/commands.h"
#include "backends/go/tool.h"
#include "exec/listing.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/paths.h"
#include "util/strings.h"

/* The probes are a package of the first main module. No pattern matches a name like this. */
#define PROBES_FOLDER "_testkin"

enum {
    FIRST_MINOR_WITH_TYPE_PARAMETERS = 18
};

typedef struct {
    const TkGoBuild *build;
    const TkScope *scope;
    const char *folder;
    json_t *plan;
    json_t *replacements; /* by the path that Go knows; at first those of the user's own overlay */
    GHashTable *planned;  /* paths */
    guint64 outside_hash; /* of the code that is not rewritten, and of embedded files */
    gboolean has_old_module;
} Planner;

static gboolean read_users_overlay(Planner *planner, GStrv flags, GError **error) {
    g_autofree char *text = tk_go_variable(planner->build, "GOFLAGS", error);
    if (!text)
        return FALSE;
    g_auto(GStrv) defaults = g_strsplit(text, " ", -1);
    g_auto(GStrv) all = tk_strings_join(defaults, flags);
    const char *name = tk_go_flag_value(all, "-overlay");
    const char *folder = planner->build->launch.folder;
    g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
    g_autoptr(json_t) overlay = path ? json_load_file(path, 0, NULL) : NULL;
    const char *file = NULL;
    json_t *other = NULL;
    json_object_foreach(json_object_get(overlay, "Replace"), file, other) {
        g_autofree char *key = g_canonicalize_filename(file, folder);
        g_autofree char *value = json_string_length(other) > 0
                                     ? g_canonicalize_filename(json_string_value(other), folder)
                                     : g_strdup("");
        json_object_set_new(planner->replacements, key, json_string(value));
    }
    return TRUE;
}

static gboolean add_probes(const Planner *planner, GError **error) {
    g_autoptr(GPtrArray) files = tk_go_plugin_files("probes", error);
    for (guint index = 0; files && index < files->len; index++) {
        g_autofree char *path = g_build_filename(planner->build->modules[1], PROBES_FOLDER,
                                                 strrchr(files->pdata[index], '/'), NULL);
        json_object_set_new(planner->replacements, path, json_string(files->pdata[index]));
    }
    return files != NULL;
}

static void hash_file(Planner *planner, const char *path) {
    g_autofree char *text = NULL;
    gsize size = 0;
    if (g_file_get_contents(path, &text, &size, NULL))
        planner->outside_hash += tk_hash_bytes(0, text, size);
}

/* A package comes once more for each test that it is compiled for. Returns whether the file is to
 * be rewritten this time. */
static gboolean plan_file(Planner *planner, const char *folder, const char *name, json_t *files) {
    g_autofree char *known = g_build_filename(folder, name, NULL);
    g_autofree char *real = realpath(folder, NULL);
    g_autofree char *path = g_build_filename(real ? real : folder, name, NULL);
    const char *source = tk_json_text(planner->replacements, known);
    json_t *file = json_pack("{ssssss}", "path", path, "name", tk_scope_name(planner->scope, path),
                             "source", *source ? source : known);
    json_array_append_new(files, file);
    if (!g_hash_table_add(planner->planned, g_strdup(known)))
        return FALSE;
    TkSourceKind kind = g_str_has_suffix(name, "_test.go")
                            ? TK_SOURCE_TEST_CODE
                            : tk_scope_classify(planner->scope, path);
    if (kind != TK_SOURCE_RECORDED && kind != TK_SOURCE_TEST_CODE) {
        hash_file(planner, tk_json_text(file, "source"));
        return FALSE;
    }
    g_autofree char *copy =
        g_strdup_printf("%s/%u-%s", planner->folder, g_hash_table_size(planner->planned), name);
    json_object_set_new(file, "copy", json_string(copy));
    json_object_set_new(file, "known", json_string(known));
    json_object_set_new(file, "is_test", json_boolean(kind == TK_SOURCE_TEST_CODE));
    return TRUE;
}

/* Code from the module cache or from `vendor` is no part of the project. */
static gboolean is_own(const json_t *package) {
    const json_t *module = json_object_get(package, "Module");
    const json_t *replacement = json_object_get(module, "Replace");
    return json_is_true(json_object_get(module, "Main")) ||
           (replacement && !*tk_json_text(replacement, "Version") &&
            !strstr(tk_json_text(package, "Dir"), "/vendor/"));
}

static void plan_package(Planner *planner, json_t *package) {
    const json_t *module = json_object_get(package, "Module");
    const char *path = tk_json_text(package, "ImportPath");
    const char *folder = tk_json_text(package, "Dir");
    json_object_set(json_object_get(planner->plan, "exports"), path,
                    json_object_get(package, "Export"));
    if (!is_own(package)) {
        planner->outside_hash += tk_hash_text(0, tk_json_text(module, "Version"));
        return;
    }
    g_auto(GStrv) embedded = tk_json_strings(package, "EmbedFiles");
    for (GStrv name = embedded; *name; name++) {
        g_autofree char *file = g_build_filename(folder, *name, NULL);
        hash_file(planner, file);
    }
    g_auto(GStrv) plain = tk_json_strings(package, "GoFiles");
    g_auto(GStrv) with_c = tk_json_strings(package, "CgoFiles");
    g_auto(GStrv) names = tk_strings_join(plain, with_c);
    g_autoptr(json_t) files = json_array();
    gboolean has_work = FALSE;
    /* Only the `main` that Go writes for a test has a whole path. */
    for (GStrv name = names; *name && **name != '/'; name++)
        has_work |= plan_file(planner, folder, *name, files);
    const char *dot = strchr(tk_json_text(module, "GoVersion"), '.');
    gboolean is_old = !dot || strtol(dot + 1, NULL, 10) < FIRST_MINOR_WITH_TYPE_PARAMETERS;
    planner->has_old_module |= has_work && is_old;
    if (has_work)
        json_array_append_new(json_object_get(planner->plan, "packages"),
                              json_pack("{sssbsO*sO}", "path", path, "is_old", is_old, "imports",
                                        json_object_get(package, "ImportMap"), "files", files));
}

static gboolean plan_packages(Planner *planner, GStrv flags, GError **error) {
    const TkGoBuild *build = planner->build;
    char *start[] = {build->launch.command[0],
                     "list",
                     "-deps",
                     "-test",
                     "-export",
                     "-e",
                     "-json=ImportPath,Dir,Export,Module,GoFiles,CgoFiles,EmbedFiles,ImportMap",
                     NULL};
    g_auto(TkLaunch) launch = {.command = tk_strings_join(start, flags),
                               .folder = g_strdup(build->launch.folder)};
    g_autofree gpointer *tested =
        g_hash_table_get_keys_as_array(build->forms[TK_GO_PLAIN].launches, NULL);
    tk_launch_add_words(&launch, (const char **)tested);
    g_autofree char *answer = tk_listing_ask(&launch, error);
    json_error_t place = {0};
    for (gsize done = 0, size = answer ? strlen(g_strchomp(answer)) : 0; done < size;
         done += place.position) {
        g_autoptr(json_t) package =
            json_loadb(answer + done, size - done, JSON_DISABLE_EOF_CHECK, &place);
        if (!package)
            return tk_fail(error, "the answer of `go list` cannot be read: %s", place.text);
        plan_package(planner, package);
    }
    return answer != NULL;
}

static void replace_planned_files(const Planner *planner) {
    const json_t *packages = json_object_get(planner->plan, "packages");
    for (gsize number = 0; number < json_array_size(packages); number++) {
        const json_t *files = json_object_get(json_array_get(packages, number), "files");
        for (gsize index = 0; index < json_array_size(files); index++) {
            const json_t *file = json_array_get(files, index);
            json_object_set(planner->replacements, tk_json_text(file, "known"),
                            json_object_get(file, "copy"));
        }
    }
}

static gboolean rewrite(const Planner *planner, TkGoPrograms *programs, GError **error) {
    g_autofree char *plan = g_build_filename(planner->folder, "plan.json", NULL);
    g_autofree char *tests = g_build_filename(planner->folder, "tests.json", NULL);
    g_autofree char *version = tk_go_variable(planner->build, "GOVERSION", error);
    if (!version)
        return FALSE;
    if (planner->has_old_module && g_str_has_prefix(version, "go1.20"))
        return tk_fail(error, "a go.mod names a version before 1.18, and such a module takes Go "
                              "1.21 or later to record");
    g_autofree char *outside =
        g_strdup_printf("%s %" G_GUINT64_FORMAT, version, planner->outside_hash);
    json_object_set_new(planner->plan, "outside", json_string(outside));
    g_autofree char *output =
        tk_json_file_write(plan, planner->plan, error)
            ? tk_go_tool_ask(planner->build, (const char *[]){"rewrite", plan, NULL}, error)
            : NULL;
    programs->tests = output ? json_load_file(tests, 0, NULL) : NULL;
    return output != NULL;
}

char *tk_go_overlay_make(TkGoBuild *build, TkGoForm form, const TkScope *scope, GError **error) {
    g_autofree char *probes = g_strconcat(build->modules[0], "/" PROBES_FOLDER, NULL);
    g_autoptr(json_t) plan = json_pack("{sbsss{}s[]}", "has_mutants", form == TK_GO_WITH_MUTANTS,
                                       "probes", probes, "exports", "packages");
    g_autoptr(json_t) overlay = json_pack("{s{}}", "Replace");
    g_autoptr(GHashTable) planned = tk_string_table_new();
    g_auto(GStrv) flags = tk_go_build_flags(build->launch.command);
    Planner planner = {
        build,  scope, build->forms[form].folder, plan, json_object_get(overlay, "Replace"),
        planned};
    if (!read_users_overlay(&planner, flags, error) || !plan_packages(&planner, flags, error) ||
        !rewrite(&planner, &build->forms[form], error) || !add_probes(&planner, error))
        return NULL;
    replace_planned_files(&planner);
    g_autofree char *path = g_build_filename(planner.folder, "overlay.json", NULL);
    return tk_json_file_write(path, overlay, error) ? g_steal_pointer(&path) : NULL;
}
