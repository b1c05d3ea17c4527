#include "record/recipes.h"

#include "source/language.h"
#include "source/regression.h"
#include "util/hash.h"
#include "util/paths.h"

#include <stdio.h>

enum {
    MOST_FILES_OF_A_CASE = 64
};

static guint64 hash_profile(const TkSites *sites, const TkProfile *profile) {
    static const TkKind kinds[] = {TK_KIND_BLOCK, TK_KIND_NEAR, TK_KIND_VALUE};
    guint64 sum = 0; /* since each recording numbers the sites in its own order */
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        const TkFeatureSet *set = profile->sets[kinds[kind]];
        guint64 site = 0;
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            guint32 number = tk_feature_site(set->features[index]);
            if (index == 0 || number != tk_feature_site(set->features[index - 1]))
                site = tk_hash_join(g_str_hash(tk_sites_get(sites, number)->name), kind);
            sum += tk_hash_join(tk_hash_join(site, tk_feature_detail(set->features[index])),
                                tk_feature_set_count_at(set, index));
        }
    }
    return sum;
}

static gboolean starts_with(const char *path, const char *signature) {
    char start[8] = "";
    FILE *file = fopen(path, "re");
    gsize size = file ? fread(start, 1, strlen(signature), file) : 0;
    g_clear_pointer(&file, fclose);
    return size == strlen(signature) && memcmp(start, signature, size) == 0;
}

/* Of a linked program only the functions that ran count. */
static gboolean is_data(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !starts_with(path, "\177ELF");
}

/* A script is a part of the test's own code, and any other file may be its input or its expected
 * output. */
static void add_named_file(TkSession *session, TkRecipe *recipe, const char *path,
                           GStrvBuilder *programs) {
    const char *program = is_data(path) ? tk_digests_program(session->digests, path) : NULL;
    if (!program)
        return;
    recipe->fingerprint = tk_hash_bytes(recipe->fingerprint, program, TK_DIGEST_LENGTH);
    if (!starts_with(path, "#!"))
        return;
    g_strv_builder_add(programs, program);
    g_autofree char *text = NULL;
    if (!recipe->regression && g_file_get_contents(path, &text, NULL, NULL))
        recipe->regression = tk_regression_word_within(text, "(?:^|\\s)(#.*)");
}

/* A folder that a command names may hold the test's input and what it expects. Not so one as wide
 * as its working folder, where anything may change. */
static void add_named_folder(TkSession *session, const TkTest *test, const char *path) {
    if (!tk_path_is_within(path, session->options.scope.root) ||
        g_str_equal(path, test->launch.folder) || tk_path_is_within(test->launch.folder, path))
        return;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint64 sum = 0;
    guint count = 0;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        if (++count > MOST_FILES_OF_A_CASE)
            return;
        g_autofree char *file = g_build_filename(path, name, NULL);
        const char *digest = is_data(file) ? tk_digests_program(session->digests, file) : NULL;
        sum += digest ? tk_hash_bytes(g_str_hash(name), digest, TK_DIGEST_LENGTH) : 0;
    }
    test->recipe->fingerprint += sum;
}

/* Where the project lies says nothing about its tests. */
static void add_command(TkSession *session, TkTest *test, GStrvBuilder *programs) {
    TkRecipe *recipe = test->recipe;
    gboolean is_whole_command = g_str_equal(test->name, test->launch.selector);
    for (GStrv word = test->launch.command; *word; word++) {
        g_autoptr(GString) own = g_string_new(*word);
        g_string_replace(own, session->options.scope.root, "", 0);
        recipe->fingerprint = tk_hash_text(recipe->fingerprint, own->str);
        if (!recipe->regression && is_whole_command)
            recipe->regression = tk_regression_word(own->str);
        /* Its back end has then told which files are the test's own. */
        if (tk_is_followed_by_source(test->definition.file))
            continue;
        g_auto(GStrv) pieces = g_strsplit_set(*word, " \t\n<>|;&()='\"", -1);
        for (GStrv piece = pieces; *piece; piece++) {
            g_autofree char *path = g_canonicalize_filename(*piece, test->launch.folder);
            add_named_file(session, recipe, path, programs);
            add_named_folder(session, test, path);
        }
        g_autofree char *whole = g_canonicalize_filename(*word, test->launch.folder);
        if (pieces[0] && pieces[1])
            add_named_file(session, recipe, whole, programs);
    }
    for (GStrv change = test->launch.environment; change && *change; change++)
        recipe->fingerprint = tk_hash_text(recipe->fingerprint, *change);
}

void tk_recipe_finish(TkSession *session, TkTest *test) {
    TkRecipe *recipe = test->recipe;
    g_autoptr(GStrvBuilder) programs = g_strv_builder_new();
    for (GStrv path = recipe->programs; *path; path++) {
        const char *program = tk_digests_program(session->digests, *path);
        if (!program) {
            g_clear_pointer(&test->recipe, tk_recipe_free);
            return;
        }
        g_strv_builder_add(programs, program);
    }
    recipe->origin = session->origin;
    recipe->fingerprint =
        tk_hash_join(recipe->fingerprint, hash_profile(session->inventory->sites, &test->profile));
    add_command(session, test, programs);
    g_strfreev(recipe->programs);
    recipe->programs = g_strv_builder_end(programs);
}
