#include "record/session.h"

TkSession *tk_session_new(const TkSessionOptions *options) {
    TkSession *session = g_new0(TkSession, 1);
    session->options = *options;
    g_mutex_init(&session->mutex);
    session->inventory = tk_inventory_new(&session->options.scope);
    session->digests = tk_digests_new();
    session->origin = tk_recipe_own_origin();
    GPtrArray *states = g_ptr_array_new();
    for (const TkBackend *const *backend = tk_backends; *backend; backend++)
        g_ptr_array_add(states, (*backend)->start ? (*backend)->start(session) : NULL);
    session->states = g_ptr_array_free(states, FALSE);
    return session;
}

TkSession *tk_session_for_outcomes(double timeout) {
    static const char *const everything[] = {"*", NULL};
    return tk_session_new(&(TkSessionOptions){
        .scope = {.root = "/", .exclude = everything}, .timeout = timeout, .is_light = TRUE});
}

void tk_session_free(TkSession *session) {
    for (guint index = 0; tk_backends[index]; index++) {
        if (session->states[index])
            tk_backends[index]->stop(session->states[index]);
    }
    g_free(session->states);
    tk_digests_free(session->digests);
    tk_inventory_free(session->inventory);
    g_mutex_clear(&session->mutex);
    g_free(session);
}

gboolean tk_backend_watches(const TkBackend *backend, const TkRunner *runner,
                            const TkSessionOptions *options) {
    if (runner && runner->backend)
        return backend == runner->backend;
    return backend->watches_any_command && backend->watches_any_command(options);
}
