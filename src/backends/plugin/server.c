#include "backends/plugin/server.h"

#include "backends/plugin/wire/log.h"
#include "exec/cell.h"
#include "util/error.h"
#include "util/output.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    LONGEST_START = 15 * 60, /* in seconds */
    LARGEST_ORDER = 1 << 20,
};

struct TkPluginServer {
    TkFolder *folder;
    TkCell *cell;
    int orders[2];
    guint64 most_bytes;
    gboolean is_running;
};

TkPluginServer *tk_plugin_server_new(const TkPlugin *plugin, const TkBenchSetup *setup,
                                     guint64 most_bytes, GError **error) {
    g_auto(TkLaunch) launch = {0};
    TkPluginServer *server = g_new(TkPluginServer, 1);
    *server = (TkPluginServer){plugin->serve(plugin, setup->test, most_bytes, &launch, error),
                               .orders = {-1, -1}, .most_bytes = most_bytes};
    if (server->folder && g_unix_open_pipe(server->orders, FD_CLOEXEC, error)) {
        fcntl(server->orders[0], F_SETFL, O_NONBLOCK);
        fcntl(server->orders[1], F_SETFL, O_NONBLOCK);
        /* A folder that holds nothing yet is the easiest to put back as it was. */
        g_autofree char *temporary = g_build_filename(server->folder->path, "tmp", NULL);
        g_mkdir(temporary, 0700);
        tk_launch_set_variable(&launch, "TMPDIR", temporary);
        server->cell = tk_cell_new(setup->sandbox, &launch, server->orders[0],
                                   TK_PLUGIN_ORDERS_VARIABLE, error);
    }
    if (!server->cell)
        g_clear_pointer(&server, tk_plugin_server_free);
    return server;
}

void tk_plugin_server_free(TkPluginServer *server) {
    g_clear_pointer(&server->cell, tk_cell_free);
    close(server->orders[0]);
    close(server->orders[1]);
    g_clear_pointer(&server->folder, tk_folder_free);
    g_free(server);
}

gboolean tk_plugin_server_is_running(const TkPluginServer *server) {
    return server->is_running;
}

gboolean tk_plugin_server_stop(TkPluginServer *server, GError **error) {
    server->is_running = FALSE;
    gboolean has_stopped = tk_cell_finish(server->cell, error);
    for (char unread[BUFSIZ]; read(server->orders[0], unread, sizeof unread) > 0;)
        continue;
    return has_stopped;
}

static json_t *await_reply(TkPluginServer *server, double seconds, gint64 deadline,
                           GError **error) {
    double left = (double)(deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
    g_autofree char *line =
        tk_cell_take_line(server->cell, TK_PLUGIN_REPLY_PREFIX, MIN(seconds, left));
    g_autoptr(json_t) reply = line ? json_loads(line, 0, NULL) : NULL;
    if ((!reply || json_is_true(json_object_get(reply, "is_spoilt"))) &&
        !tk_plugin_server_stop(server, error))
        return NULL;
    if (!reply && g_get_monotonic_time() >= deadline)
        tk_fail_with(error, TK_ERROR_OUT_OF_TIME, "time is up");
    return g_steal_pointer(&reply);
}

gboolean tk_plugin_server_start(TkPluginServer *server, gint64 deadline, GError **error) {
    if (server->is_running)
        return TRUE;
    server->is_running = TRUE;
    tk_cell_start(server->cell, server->most_bytes, NULL);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) greeting = await_reply(server, LONGEST_START, deadline, &cause);
    if (cause)
        return tk_fail_from(error, &cause);
    if (greeting)
        return TRUE;
    g_auto(GStrv) excerpt = tk_output_excerpt(tk_cell_run(server->cell)->process.output->str);
    g_autofree char *output = g_strjoinv(" / ", excerpt);
    return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                        "its command comes to no test in the sandbox: %s", output);
}

json_t *tk_plugin_server_ask(TkPluginServer *server, const char *order, double seconds,
                             gint64 deadline, GError **error) {
    g_autofree char *line = g_strconcat(order, "\n", NULL);
    if (strlen(line) > (gsize)fcntl(server->orders[1], F_GETPIPE_SZ))
        fcntl(server->orders[1], F_SETPIPE_SZ, LARGEST_ORDER);
    gboolean is_sent = write(server->orders[1], line, strlen(line)) == (gssize)strlen(line);
    return await_reply(server, is_sent ? seconds : 0, deadline, error);
}
