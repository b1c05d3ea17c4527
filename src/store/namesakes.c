#include "store/namesakes.h"

#include "store/blob.h"
#include "store/results.h"
#include "util/strings.h"

/* What tells a test from others of its name. Any string may be NULL. */
typedef struct {
    char *suite;
    char *listing;
    char *file;     /* that it is written in */
    char *command;  /* if that runs nothing else, without the folders that it names */
    char *programs; /* without their folders */
    gboolean was_recorded;
    GHashTable *blocks; /* their names */
    GHashTable *files;  /* that hold those */
} Identity;

static void clear_identity(Identity *identity) {
    g_free(identity->suite);
    g_free(identity->listing);
    g_free(identity->file);
    g_free(identity->command);
    g_free(identity->programs);
    g_clear_pointer(&identity->blocks, g_hash_table_unref);
    g_clear_pointer(&identity->files, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Identity, clear_identity)

static char *without_folders(GStrv words, const char *pattern) {
    g_autofree char *line = g_strjoinv(" ", words);
    g_autoptr(GRegex) folders = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(folders, line, -1, 0, "", 0, NULL);
}

static Identity identity_of(const char *suite, const char *listing, const char *name,
                            const TkTest *test) {
    const TkLaunch *launch = &test->launch;
    gboolean is_whole = launch->command && g_strcmp0(launch->selector, name) == 0;
    return (Identity){
        g_strdup(suite),
        g_strdup(listing),
        g_strdup(test->definition.file),
        is_whole ? without_folders(launch->command, "(?<![\\w./-])\\.?/([^ ]*/)?") : NULL,
        test->recipe ? without_folders(test->recipe->programs, "[[:xdigit:]]{16} /([^ ]*/)?")
                     : NULL,
        launch->command != NULL,
        tk_string_table_new(),
        tk_string_table_new()};
}

static void add_block(Identity *identity, const char *name, const char *file) {
    g_hash_table_add(identity->blocks, g_strdup(name ? name : ""));
    if (file)
        g_hash_table_add(identity->files, g_strdup(file));
}

static void load_blocks(TkStore *store, gint64 test_id, Identity *identity) {
    sqlite3_stmt *row =
        tk_database_query(store, "SELECT data FROM profile WHERE test = ? AND kind = ?", "is",
                          test_id, tk_kind_name(TK_KIND_BLOCK));
    if (!tk_database_next_row(store, row))
        return;
    const void *data = sqlite3_column_blob(row, 0);
    g_autoptr(GPtrArray) sets =
        tk_blob_decode(data, sqlite3_column_bytes(row, 0), TK_KIND_BLOCK, G_MAXUINT32);
    const TkFeatureSet *blocks = sets && sets->len > 0 ? sets->pdata[0] : NULL;
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        row = tk_database_query(store,
                                "SELECT site.name, file FROM site LEFT JOIN function "
                                "ON function.id = site.function WHERE site.id = ?",
                                "i", (gint64)tk_feature_site(blocks->features[index]));
        if (tk_database_next_row(store, row))
            add_block(identity, tk_column_text(row, 0), tk_column_text(row, 1));
    }
}

char *tk_store_suite_of(TkStore *store, const char *name) {
    sqlite3_stmt *row =
        tk_database_query(store,
                          "SELECT suite FROM test JOIN recording ON recording.id = test.recording "
                          "WHERE name = ? AND root != '' AND NOT retired",
                          "s", name);
    char *suite = tk_database_next_row(store, row) ? g_strdup(tk_column_text(row, 0)) : NULL;
    sqlite3_reset(row);
    return suite;
}

static Identity load_identity(TkStore *store, const char *name) {
    g_autoptr(TkTest) test = tk_test_new(name);
    sqlite3_stmt *row = tk_database_query(
        store,
        "SELECT test.id, suite, listing, file, " TK_LAUNCH_COLUMNS " FROM test JOIN recording ON "
        "recording.id = test.recording LEFT JOIN definition ON definition.test = test.id "
        "WHERE name = ?",
        "s", name);
    if (!tk_database_next_row(store, row))
        return identity_of(NULL, NULL, name, test);
    gint64 id = sqlite3_column_int64(row, 0);
    test->definition.file = g_strdup(tk_column_text(row, 3));
    test->launch = tk_column_launch(row, 4);
    test->recipe = tk_load_recipe(store, id);
    Identity identity = identity_of(tk_column_text(row, 1), tk_column_text(row, 2), name, test);
    load_blocks(store, id, &identity);
    return identity;
}

static guint count_common(GHashTable *first, GHashTable *second) {
    g_autoptr(GList) keys = g_hash_table_get_keys(first);
    guint count = 0;
    for (const GList *key = keys; key; key = key->next)
        count += g_hash_table_contains(second, key->data);
    return count;
}

static gboolean differ(const char *first, const char *second) {
    return first && second && !g_str_equal(first, second);
}

static gboolean are_different(const Identity *old, const Identity *new) {
    if (old->file && new->file)
        return differ(old->file, new->file);
    /* Other tools give other names to the same files. */
    if (old->was_recorded != new->was_recorded)
        return FALSE;
    guint size = g_hash_table_size(old->blocks);
    if (size > 0 && size == g_hash_table_size(new->blocks) &&
        size == count_common(old->blocks, new->blocks))
        return FALSE;
    if (g_hash_table_size(old->files) > 0 && g_hash_table_size(new->files) > 0 &&
        count_common(old->files, new->files) == 0)
        return TRUE;
    if (!old->was_recorded)
        return !g_str_has_prefix(old->suite ? old->suite : "", TK_IMPORTED_SUITE) ||
               !g_str_has_prefix(new->suite ? new->suite : "", TK_IMPORTED_SUITE);
    return old->command ? differ(old->command, new->command) : differ(old->programs, new->programs);
}

/* Returns the name, unless it takes a closer look to tell whether that must be `*longer`. */
static char *settle_by_suite(TkStore *store, const char *suite, const char *name, char **longer) {
    g_autofree char *holder = tk_store_suite_of(store, name);
    *longer = g_strconcat(suite, TK_SUITE_SEPARATOR, name, NULL);
    g_autofree char *own = tk_store_suite_of(store, *longer);
    if (own)
        return g_strdup(*longer);
    return !holder || g_str_equal(holder, suite) ? g_strdup(name) : NULL;
}

char *tk_store_name_for(TkStore *store, const TkRecording *recording, const TkSites *sites,
                        const TkTest *test) {
    g_autofree char *longer = NULL;
    char *name = settle_by_suite(store, recording->suite, test->name, &longer);
    if (name)
        return name;
    g_auto(Identity) old = load_identity(store, test->name);
    g_auto(Identity) new = identity_of(recording->suite, recording->listing, test->name, test);
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkSite *site = tk_sites_get(sites, tk_feature_site(blocks->features[index]));
        add_block(&new, site->name, site->function ? site->function->file : NULL);
    }
    gboolean has_moved = old.listing && !g_file_test(old.listing, G_FILE_TEST_EXISTS);
    gboolean is_listed_alike = old.listing && g_strcmp0(old.listing, new.listing) == 0;
    return g_strdup(!has_moved && !is_listed_alike && are_different(&old, &new) ? longer
                                                                                : test->name);
}

char *tk_store_name_for_copy(TkStore *store, TkStore *source, const char *name) {
    g_autofree char *suite = tk_store_suite_of(source, name);
    g_autofree char *longer = NULL;
    char *settled = suite ? settle_by_suite(store, suite, name, &longer) : g_strdup(name);
    if (settled)
        return settled;
    g_auto(Identity) old = load_identity(store, name);
    g_auto(Identity) new = load_identity(source, name);
    return g_strdup(are_different(&old, &new) ? longer : name);
}
