#include "backends/plugin/servers.h"

#include "backends/plugin/recipe.h"
#include "util/error.h"

enum {
    /* The sandbox adds up the server, its workers and their child, although they share much. */
    COPIES_OF_MEMORY = 6,
    SPARE_BYTES = 256 << 20,
    MOST_IDLE_FOR_A_CORE = 2,
};

typedef struct {
    char *family;
    TkPluginServer *server;
} Idle;

struct TkPluginServers {
    const TkPlugin *plugin;
    guint64 most_bytes;
    GThreadPool *parent; /* one thread, which outlives those that use the servers */
    GMutex mutex;
    GPtrArray *idle;      /* of Idle, the longest unused first */
    GHashTable *failures; /* by family: why none of its servers can start */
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

static void free_idle(gpointer data) {
    Idle *idle = data;
    g_clear_pointer(&idle->server, tk_plugin_server_free);
    g_free(idle->family);
    g_free(idle);
}

TkPluginServers *tk_plugin_servers_new(const TkPlugin *plugin, const TkSuite *suite) {
    guint64 kilobytes = 0;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkRecipe *recipe = tk_suite_test(suite, number)->recipe;
        if (recipe && g_str_equal(recipe->backend, plugin->backend) &&
            g_strv_length(recipe->words) >= TK_PLUGIN_WORD_COUNT)
            kilobytes =
                MAX(kilobytes, g_ascii_strtoull(recipe->words[TK_PLUGIN_WORD_KILOBYTES], NULL, 10));
    }
    TkPluginServers *servers = g_new(TkPluginServers, 1);
    *servers = (TkPluginServers){plugin, kilobytes * 1024 * COPIES_OF_MEMORY + SPARE_BYTES,
                                 .idle = g_ptr_array_new_with_free_func(free_idle),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_mutex_init(&servers->mutex);
    return servers;
}

void tk_plugin_servers_free(TkPluginServers *servers) {
    g_ptr_array_unref(servers->idle);
    g_hash_table_unref(servers->failures);
    if (servers->parent)
        g_thread_pool_free(servers->parent, FALSE, TRUE);
    g_mutex_clear(&servers->mutex);
    g_free(servers);
}

/* The tests of one family can share a server. */
static char *family_of(const TkTest *test) {
    g_autofree char *command = g_strjoinv("\n", test->launch.command);
    return g_strjoin("\n", command, test->recipe->words[TK_PLUGIN_WORD_SERVER], test->launch.folder,
                     NULL);
}

static TkPluginServer *find_idle(TkPluginServers *servers, const TkBenchSetup *setup,
                                 GError **error) {
    g_autofree char *family = family_of(setup->test);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&servers->mutex);
    const char *failure = g_hash_table_lookup(servers->failures, family);
    if (failure) {
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s", failure);
        return NULL;
    }
    for (guint index = servers->idle->len; index-- > 0;) {
        Idle *idle = servers->idle->pdata[index];
        TkPluginServer *server =
            g_str_equal(idle->family, family) ? g_steal_pointer(&idle->server) : NULL;
        if (server) {
            g_ptr_array_remove_index(servers->idle, index);
            return server;
        }
    }
    /* A project of many modules must not keep a server for each. */
    if (servers->idle->len >= MOST_IDLE_FOR_A_CORE * g_get_num_processors())
        g_ptr_array_remove_index(servers->idle, 0);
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
    if (tk_error_is(cause, TK_ERROR_NOT_STARTED))
        g_hash_table_insert(servers->failures, family_of(setup->test), g_strdup(cause->message));
    tk_fail_from(error, &cause);
    return NULL;
}

void tk_plugin_servers_give_back(TkPluginServers *servers, const TkTest *test,
                                 TkPluginServer *server) {
    Idle idle = {family_of(test), server};
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&servers->mutex);
    g_ptr_array_add(servers->idle, g_memdup2(&idle, sizeof idle));
}
