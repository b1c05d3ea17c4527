#include "runners/ctest/environment.h"

#include "util/error.h"
#include "util/process.h"

#include <string.h>

static const struct {
    const char *prefix;
    const char *separator;
} list_kinds[] = {{"string_", ""}, {"path_list_", ":"}, {"cmake_list_", ";"}};

/* Sets `*value`, which starts as the current one, and is NULL for an unset variable. */
static gboolean apply(const char *operation, const char *operand, const char *original,
                      char **value) {
    g_autofree char *current = g_steal_pointer(value);
    if (g_str_equal(operation, "set") || g_str_equal(operation, "reset"))
        *value = g_strdup(operation[0] == 's' ? operand : original);
    if (g_strv_contains((const char *[]){"set", "reset", "unset", NULL}, operation))
        return TRUE;
    for (gsize index = 0; index < G_N_ELEMENTS(list_kinds); index++) {
        if (!g_str_has_prefix(operation, list_kinds[index].prefix))
            continue;
        const char *side = operation + strlen(list_kinds[index].prefix);
        const char *list = current ? current : "";
        const char *separator = *list ? list_kinds[index].separator : "";
        if (g_str_equal(side, "append"))
            *value = g_strconcat(list, separator, operand, NULL);
        else if (g_str_equal(side, "prepend"))
            *value = g_strconcat(operand, separator, list, NULL);
    }
    return *value != NULL;
}

/* A modification is NAME=OPERATION:OPERAND. */
static char *resolve(const char *modification, GStrv before, GStrv current) {
    g_auto(GStrv) assignment = g_strsplit(modification, "=", 2);
    g_auto(GStrv) action =
        g_strv_length(assignment) == 2 ? g_strsplit(assignment[1], ":", 2) : NULL;
    if (!action || g_strv_length(action) != 2)
        return NULL;
    const char *name = assignment[0];
    g_autofree char *value = g_strdup(g_environ_getenv(current, name));
    if (!apply(action[0], action[1], g_environ_getenv(before, name), &value))
        return NULL;
    return g_strjoin("=", name, value, NULL);
}

GStrv tk_ctest_environment(GStrv settings, GStrv modifications, GError **error) {
    g_auto(GStrv) before = tk_environment_with(settings);
    g_auto(GStrv) changes = settings ? g_strdupv(settings) : g_new0(char *, 1);
    for (; modifications && *modifications; modifications++) {
        g_auto(GStrv) current = tk_environment_with(changes);
        char *change = resolve(*modifications, before, current);
        if (!change) {
            tk_fail(error, "ENVIRONMENT_MODIFICATION \"%s\" is not NAME=OPERATION:VALUE",
                    *modifications);
            return NULL;
        }
        guint count = g_strv_length(changes);
        changes = g_renew(char *, changes, count + 2);
        changes[count] = change;
        changes[count + 1] = NULL;
    }
    return g_steal_pointer(&changes);
}
