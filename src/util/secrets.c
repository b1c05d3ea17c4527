#include "util/secrets.h"

#include <string.h>

#define SECRET_NAME "(?i)(passw|passphrase|pwd|secret|token|credential|key|auth)[^=]*="
#define URL_WITH_PASSWORD "://[^/@\\s]+@"

enum {
    SHORTEST_SECRET = 8
};

static gboolean looks_secret(const char *setting) {
    return g_regex_match_simple(SECRET_NAME "|" URL_WITH_PASSWORD, setting, G_REGEX_RAW, 0);
}

static const char *value_of(const char *setting) {
    const char *sign = strchr(setting, '=');
    return sign ? sign + 1 : "";
}

gboolean tk_setting_may_be_secret(const char *setting) {
    g_auto(GStrv) environment = g_get_environ();
    for (GStrv variable = environment; *variable; variable++) {
        const char *value = value_of(*variable);
        if (strlen(value) >= SHORTEST_SECRET && *value != '/' && strstr(setting, value) &&
            (g_str_equal(value, value_of(setting)) || looks_secret(*variable)))
            return TRUE;
    }
    return looks_secret(setting);
}
