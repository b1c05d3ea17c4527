#include "backends/plugin/controls.h"

struct TkPluginControls {
    GMutex mutex;
    GHashTable *by_test;
};

TkPluginControls *tk_plugin_controls_new(GDestroyNotify free_control) {
    TkPluginControls *controls = g_new(TkPluginControls, 1);
    g_mutex_init(&controls->mutex);
    controls->by_test = g_hash_table_new_full(NULL, NULL, NULL, free_control);
    return controls;
}

void tk_plugin_controls_free(TkPluginControls *controls) {
    g_hash_table_unref(controls->by_test);
    g_mutex_clear(&controls->mutex);
    g_free(controls);
}

gpointer tk_plugin_controls_find(TkPluginControls *controls, const TkTest *test) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&controls->mutex);
    return g_hash_table_lookup(controls->by_test, test);
}

void tk_plugin_controls_add(TkPluginControls *controls, const TkTest *test, gpointer control) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&controls->mutex);
    g_hash_table_insert(controls->by_test, (gpointer)test, control);
}
