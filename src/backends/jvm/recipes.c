#include "backends/jvm/recipes.h"

#include "backends/jvm/definition.h"
#include "backends/jvm/setting.h"
#include "util/hash.h"
#include "util/strings.h"

/* The test classes that one of them uses. */
typedef struct {
    GPtrArray *files;
    guint64 hash;
} Support;

struct TkJavaRecipes {
    TkJavaClasses *classes;
    const TkLaunch *launch;
    const TkScope *scope;
    TkTestSources *sources;
    char *server; /* or NULL */
    GPtrArray *tests;
};

TkJavaRecipes *tk_java_recipes_new(TkJavaClasses *classes, const TkLaunch *launch,
                                   const TkScope *scope) {
    TkJavaRecipes recipes = {classes, launch, scope, tk_test_sources_new(scope),
                             .tests = g_ptr_array_new()};
    return g_memdup2(&recipes, sizeof recipes);
}

void tk_java_recipes_free(TkJavaRecipes *recipes) {
    tk_test_sources_free(recipes->sources);
    g_free(recipes->server);
    g_ptr_array_unref(recipes->tests);
    g_free(recipes);
}

void tk_java_recipes_take_setting(TkJavaRecipes *recipes, TkCursor record) {
    g_free(recipes->server);
    recipes->server = tk_java_setting_read(record, recipes->launch, recipes->scope);
}

/* A test without a recipe would be flagged on its profile alone. */
static GStrv make_words(const TkJavaRecipes *recipes, const TkEndedTest *ended) {
    g_autofree char *kilobytes = g_strdup_printf("%" G_GUINT64_FORMAT, ended->heap_bytes / 1024);
    const char *words[TK_JAVA_WORD_COUNT + 1] = {
        [TK_PLUGIN_WORD_VERSION] = tk_java_plugin.version,
        [TK_PLUGIN_WORD_KILOBYTES] = kilobytes,
        [TK_PLUGIN_WORD_SERVER] = recipes->server ? recipes->server : "",
        [TK_JAVA_WORD_NAME] = ended->test->name,
        [TK_JAVA_WORD_SELECTOR] = ended->selector,
        [TK_JAVA_WORD_PROBLEM] = ended->has_helpers ? "it runs the application in another JVM"
                                 : recipes->server  ? ""
                                                    : "its class path is not known"};
    return g_strdupv((GStrv)words);
}

void tk_java_recipes_add(TkJavaRecipes *recipes, const TkEndedTest *ended, TkDraft *draft) {
    TkTest *test = ended->test;
    g_auto(TkTestCode) code =
        tk_test_code_find(tk_java_classes_of_tests(recipes->classes), test->name, ended->selector);
    g_autofree char *regression =
        code.method ? tk_test_sources_define(recipes->sources, &code, test) : NULL;
    if (draft->items[TK_KIND_BLOCK]->len == 0)
        return;
    for (guint index = 0; index < code.constants->len; index++)
        tk_java_classes_add_constant(recipes->classes,
                                     g_array_index(code.constants, TkMember, index), draft);
    TkRecipe recipe = {g_strdup(tk_java_plugin.backend), .regression = g_steal_pointer(&regression),
                       .words = make_words(recipes, ended)};
    test->recipe = g_memdup2(&recipe, sizeof recipe);
    g_ptr_array_add(recipes->tests, test);
}

static void free_support(gpointer support) {
    g_ptr_array_unref(((Support *)support)->files);
    g_free(support);
}

static const Support *support_of(const TkJavaRecipes *recipes, const TkTest *test,
                                 GHashTable *known) {
    g_autofree char *name = g_strndup(test->name, strcspn(test->name, ":"));
    Support *support = g_hash_table_lookup(known, name);
    if (support)
        return support;
    support = g_new(Support, 1);
    *support = (Support){g_ptr_array_new()};
    g_autoptr(GPtrArray) used =
        tk_test_classes_used(tk_java_classes_of_tests(recipes->classes), name);
    for (guint index = 0; index < used->len; index++) {
        const TkLoadedClass *class = used->pdata[index];
        support->hash += tk_text_hash(TK_FIRST_HASH, class->class.whole);
        g_ptr_array_add(support->files, class->file);
    }
    g_hash_table_insert(known, g_steal_pointer(&name), support);
    return support;
}

void tk_java_recipes_finish(TkJavaRecipes *recipes) {
    g_autoptr(GHashTable) supports =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_support);
    guint64 outside = tk_java_classes_outside_hash(recipes->classes);
    for (guint number = 0; number < recipes->tests->len; number++) {
        const TkTest *test = recipes->tests->pdata[number];
        const Support *support = support_of(recipes, test, supports);
        g_autoptr(GPtrArray) files = g_ptr_array_copy(support->files, NULL, NULL);
        guint64 hash = outside + support->hash +
                       tk_java_classes_hash_run(recipes->classes, &test->profile, files);
        for (GStrv word = test->recipe->words; *word; word++) {
            if (word - test->recipe->words != TK_PLUGIN_WORD_KILOBYTES)
                hash = tk_hash_text(hash, *word);
        }
        g_autoptr(GPtrArray) programs = tk_strings_new();
        for (guint index = 0; index < files->len; index++) {
            if (g_file_test(files->pdata[index], G_FILE_TEST_IS_REGULAR))
                tk_strings_add_sorted(programs, files->pdata[index]);
        }
        g_ptr_array_add(programs, NULL);
        test->recipe->programs = (GStrv)g_ptr_array_steal(programs, NULL);
        test->recipe->fingerprint = hash;
    }
}
