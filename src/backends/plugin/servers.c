#include "backends/plugin/servers.h"

#include "backends/plugin/recipe.h"
#include "util/error.h"

enum {
    /* The sandbox adds up the server, its workers and their child, although they share much. */
    COPIES_OF_MEMORY = 6,
    SPARE_BYTES = 256 << 20,
};

/* Those of one command. */
typedef struct {
    GPtrArray *idle;
    char *failure; /* why none can start; or NULL */
} Family;

struct TkPluginServers {
    const TkPlugin *plugin;
    guint64 most_bytes;
    GThreadPool *parent; /* one thread, which outlives those that use the servers */
    GMutex mutex;
    GHashTable *families;
};

typedef struct {
    const TkBenchSetup *setup;
    TkPluginServer *server;
    GError *error;
    GAsyncQueue *done;
} Birth;

static void give_birth(gpointer data, gpointer own) {
    Birth *birth = data;
    const TkPluginServers *servers = own;
    birth->server =
        tk_plugin_server_new(servers->plugin, birth->setup, servers->most_bytes, &birth->error);
    g_autoptr(GAsyncQueue) done = birth->done;
    g_async_queue_push(done, birth);
}

static void free_family(gpointer data) {
    Family *family = data;
    g_ptr_array_unref(family->idle);
    g_free(family->failure);
    g_free(family);
}

TkPluginServers *tk_plugin_servers_new(const TkPlugin *plugin, const TkSuite *suite) {
    guint64 kilobytes = 0;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkRecipe *recipe = tk_suite_test(suite, number)->recipe;
        if (recipe && g_str_equal(recipe->backend, plugin->backend) &&
            g_strv_length(recipe->words) == TK_PLUGIN_WORD_COUNT)
            kilobytes =
                MAX(kilobytes, g_ascii_strtoull(recipe->words[TK_PLUGIN_WORD_KILOBYTES], NULL, 10));
    }
    TkPluginServers *servers = g_new(TkPluginServers, 1);
    *servers = (TkPluginServers){
        plugin, kilobytes * 1024 * COPIES_OF_MEMORY + SPARE_BYTES,
        .families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_family)};
    g_mutex_init(&servers->mutex);
    return servers;
}

void tk_plugin_servers_free(TkPluginServers *servers) {
    g_hash_table_unref(servers->families);
    if (servers->parent)
        g_thread_pool_free(servers->parent, FALSE, TRUE);
    g_mutex_clear(&servers->mutex);
    g_free(servers);
}

/* The mutex is held. */
static Family *family_of(TkPluginServers *servers, const TkTest *test) {
    g_autofree char *command = g_strjoinv("\n", test->launch.command);
    g_autofree char *key = g_strjoin("\n", command, test->recipe->words[TK_PLUGIN_WORD_SERVER],
                                     test->launch.folder, NULL);
    Family *family = g_hash_table_lookup(servers->families, key);
    if (family)
        return family;
    family = g_new0(Family, 1);
    family->idle = g_ptr_array_new_with_free_func((GDestroyNotify)tk_plugin_server_free);
    g_hash_table_insert(servers->families, g_steal_pointer(&key), family);
    return family;
}

static TkPluginServer *find_idle(TkPluginServers *servers, const TkBenchSetup *setup,
                                 GError **error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&servers->mutex);
    Family *family = family_of(servers, setup->test);
    if (family->failure) {
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s", family->failure);
        return NULL;
    }
    if (family->idle->len > 0)
        return g_ptr_array_steal_index(family->idle, family->idle->len - 1);
    if (!servers->parent &&
        !(servers->parent = g_thread_pool_new(give_birth, servers, 1, TRUE, error)))
        return NULL;
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Birth birth = {setup, .done = g_async_queue_ref(done)};
    g_thread_pool_push(servers->parent, &birth, NULL);
    g_async_queue_pop(done);
    if (birth.error)
        g_propagate_error(error, birth.error);
    return birth.server;
}

TkPluginServer *tk_plugin_servers_take(TkPluginServers *servers, const TkBenchSetup *setup,
                                       GError **error) {
    TkPluginServer *server = find_idle(servers, setup, error);
    g_autoptr(GError) cause = NULL;
    if (!server || tk_plugin_server_start(server, setup->deadline, &cause))
        return server;
    tk_plugin_server_free(server);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&servers->mutex);
    Family *family = family_of(servers, setup->test);
    if (tk_error_is(cause, TK_ERROR_NOT_STARTED) && !family->failure)
        family->failure = g_strdup(cause->message);
    tk_fail_from(error, &cause);
    return NULL;
}

void tk_plugin_servers_give_back(TkPluginServers *servers, const TkTest *test,
                                 TkPluginServer *server) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&servers->mutex);
    g_ptr_array_add(family_of(servers, test)->idle, server);
}
