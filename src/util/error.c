#include "util/error.h"

GQuark tk_error_quark(void) {
    return g_quark_from_static_string("testkin-error");
}

gboolean tk_fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TK_ERROR, TK_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean tk_fail_with(GError **error, TkErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TK_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean tk_fail_interrupted(GError **error) {
    return tk_fail_with(error, TK_ERROR_INTERRUPTED, "interrupted");
}

gboolean tk_fail_from(GError **error, GError **cause) {
    g_propagate_error(error, g_steal_pointer(cause));
    return FALSE;
}
