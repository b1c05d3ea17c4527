#include "cli/explore_plan.h"

#include "advise/redundancy.h"
#include "cli/messages.h"
#include "explore/maven_modules.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>

static const char *const keys[] = {"sut",
                                   "testPrograms",
                                   "includeTest",
                                   "excludeTest",
                                   "additionalClasspath",
                                   "excludeTracedPackages",
                                   "depth",
                                   "timeout",
                                   "skip",
                                   "outputFile",
                                   "testProgramsList",
                                   NULL};

typedef struct {
    GStrv include;
    GStrv exclude;
    GStrv globs;
    double skip;
    GHashTable *used; /* the names and globs that have matched */
    json_t *names;    /* of the chosen tests */
} Choice;

static gboolean read_number(const TkHyperionConfiguration *configuration, const char *key,
                            double *number, GError **error) {
    const json_t *value = json_object_get(configuration->root, key);
    if (!value || json_is_null(value))
        return TRUE;
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= 0 && *number <= G_MAXINT32) ||
           tk_fail(error, "%s: \"%s\" must be a number from 0 on, without quotes",
                   configuration->path, key);
}

static gboolean read_places(const TkHyperionConfiguration *configuration, const char *key,
                            GPtrArray *list, GError **error) {
    g_auto(GStrv) places = NULL;
    if (!tk_hyperion_list(configuration, key, &places, error))
        return FALSE;
    for (GStrv place = places; place && *place; place++) {
        if (!tk_java_module_add(list, *place, error)) {
            g_prefix_error(error, "%s: in \"%s\": ", configuration->path, key);
            return FALSE;
        }
    }
    return TRUE;
}

/* Unknown keys are refused: a mistyped one could make it run a test that was meant to be left
 * alone. */
static gboolean read_configuration(const TkOptions *options, TkExplorePlan *plan, Choice *choice,
                                   GError **error) {
    const TkHyperionConfiguration *own = &plan->configuration;
    TkJavaModule *module = tk_java_module_new(".");
    plan->modules = g_ptr_array_new_with_free_func((GDestroyNotify)tk_java_module_free);
    g_ptr_array_add(plan->modules, module);
    if (!tk_hyperion_open(options, keys, TRUE, &plan->configuration, error) ||
        !read_places(own, "testPrograms", module->tests, error) ||
        !read_places(own, "sut", module->application, error) ||
        !read_places(own, "additionalClasspath", module->libraries, error) ||
        !tk_hyperion_list(own, "includeTest", &choice->include, error) ||
        !tk_hyperion_list(own, "excludeTest", &choice->exclude, error) ||
        !tk_hyperion_list(own, "excludeTracedPackages", &plan->left_out, error) ||
        !read_number(own, "depth", &plan->depth, error) ||
        !read_number(own, "timeout", &plan->seconds, error) ||
        !read_number(own, "skip", &choice->skip, error) ||
        !tk_hyperion_output(own, "outputFile", &plan->output_path, error))
        return FALSE;
    /* Hyperion's timeout is in minutes. 0 would allow nothing, so it says nothing. */
    plan->seconds = plan->seconds > 0 ? plan->seconds * 60 : NAN;
    plan->depth = plan->depth > 0 ? plan->depth : NAN;
    if (!plan->left_out && json_is_array(json_object_get(own->root, "excludeTracedPackages")))
        plan->left_out = g_new0(char *, 1);
    for (GStrv prefix = plan->left_out; prefix && *prefix; prefix++)
        g_strdelimit(*prefix, ".", '/');
    return module->tests->len > 0 ||
           tk_fail(error, "%s: \"testPrograms\" must list the folders or jars of the test classes",
                   own->path);
}

static gboolean is_named(const Choice *choice, GStrv names, const TkTestMethod *test,
                         const char *whole) {
    gboolean is_found = FALSE;
    for (GStrv name = names; name && *name; name++) {
        gboolean matches = names == choice->globs
                               ? tk_name_matches(*name, whole)
                               : g_str_equal(*name, whole) || g_str_equal(*name, test->method);
        if (matches)
            g_hash_table_add(choice->used, *name);
        is_found |= matches;
    }
    return is_found;
}

static void choose(GPtrArray *tests, Choice *choice) {
    for (guint index = 0; index < tests->len;) {
        const TkTestMethod *test = tests->pdata[index];
        g_autofree char *whole = g_strconcat(test->class, ":", test->method, NULL);
        gboolean is_chosen = !is_named(choice, choice->exclude, test, whole);
        is_chosen &= !choice->include || is_named(choice, choice->include, test, whole);
        is_chosen &= !choice->globs || is_named(choice, choice->globs, test, whole);
        if (is_chosen && choice->skip-- < 1) {
            json_array_append_new(choice->names, json_string(whole));
            index++;
        } else {
            g_ptr_array_remove_index(tests, index);
        }
    }
}

static void tell_idle(const Choice *choice, GStrv names, const char *origin) {
    for (; names && *names; names++) {
        if (!g_hash_table_contains(choice->used, *names))
            tk_notice(
                "%s \"%s\" matches no test: whole names count, such as org.acme.ShopTest:method",
                origin, *names);
    }
}

static void clear_module_plan(gpointer data) {
    tk_class_files_free(((TkModulePlan *)data)->classes);
    g_ptr_array_unref(((TkModulePlan *)data)->tests);
}

static gboolean has_application(const TkClassFiles *classes) {
    for (guint index = 0; index < classes->own->len; index++) {
        if (!((const TkClassFile *)classes->own->pdata[index])->is_test_code)
            return TRUE;
    }
    return FALSE;
}

static gboolean find_tests(TkExplorePlan *plan, Choice *choice, GError **error) {
    guint found = 0;
    plan->is_whole = !choice->include && !choice->globs && choice->skip < 1;
    for (guint index = 0; index < plan->modules->len; index++) {
        TkModulePlan own = {tk_class_files_read(plan->modules->pdata[index], error)};
        if (!own.classes)
            return FALSE;
        if (plan->configuration.root && !has_application(own.classes))
            tk_notice("%s: \"sut\" holds no classes, so only test code is traced",
                      plan->configuration.path);
        own.tests = tk_test_methods_find(own.classes);
        found += own.tests->len;
        choose(own.tests, choice);
        tk_notice_list("these class files cannot be read", (char **)own.classes->unreadable->pdata,
                       own.classes->unreadable->len);
        if (own.tests->len > 0)
            g_array_append_val(plan->plans, own);
        else
            clear_module_plan(&own);
    }
    tell_idle(choice, choice->include, "includeTest");
    tell_idle(choice, choice->exclude, "excludeTest");
    tell_idle(choice, choice->globs, "--test");
    if (found == 0)
        return tk_fail(error, "there is no test of JUnit 4 or later in %s",
                       (char *)((TkJavaModule *)plan->modules->pdata[0])->tests->pdata[0]);
    return json_array_size(choice->names) > 0 ||
           tk_fail(error, "none of the %u tests is chosen", found);
}

gboolean tk_explore_plan_make(const TkOptions *options, GStrv globs, TkExplorePlan *plan,
                              GError **error) {
    *plan = (TkExplorePlan){
        .plans = g_array_new(FALSE, FALSE, sizeof(TkModulePlan)), .depth = NAN, .seconds = NAN};
    g_array_set_clear_func(plan->plans, clear_module_plan);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(json_t) names = json_array();
    Choice choice = {.globs = globs, .used = used, .names = names};
    const char *list_path = NULL;
    gboolean is_well = FALSE;
    if (options->operands)
        is_well = read_configuration(options, plan, &choice, error) &&
                  tk_hyperion_output(&plan->configuration, "testProgramsList", &list_path, error);
    else if (g_file_test("pom.xml", G_FILE_TEST_EXISTS))
        is_well = (plan->modules = tk_maven_modules(error)) != NULL;
    else
        tk_fail(error,
                "there is no pom.xml here: go to a built Maven project, or give a configuration "
                "with \"sut\", \"testPrograms\" and \"additionalClasspath\"");
    is_well = is_well && find_tests(plan, &choice, error) &&
              (!list_path || tk_json_file_write(list_path, names, error));
    g_autofree char *place =
        g_canonicalize_filename(options->operands ? options->operands[0] : ".", NULL);
    plan->suite = g_strconcat("explore ", place, NULL);
    g_strfreev(choice.include);
    g_strfreev(choice.exclude);
    return is_well;
}

void tk_explore_plan_clear(TkExplorePlan *plan) {
    g_clear_pointer(&plan->plans, g_array_unref);
    g_clear_pointer(&plan->modules, g_ptr_array_unref);
    g_clear_pointer(&plan->left_out, g_strfreev);
    g_clear_pointer(&plan->suite, g_free);
    tk_hyperion_clear(&plan->configuration);
}
