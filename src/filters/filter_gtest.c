/* A flag file for GoogleTest, with one filter that excludes. */
#include "filters/filters.h"

#include <string.h>

#define FLAG "--gtest_filter="

/* Under ctest a test has another name, and its command tells GoogleTest's. */
static char *key_of(const TkTest *test) {
    const char *name = test->name;
    for (GStrv word = test->launch.command; word && *word; word++) {
        if (g_str_has_prefix(*word, FLAG) && g_strcmp0(test->name, test->job) == 0)
            name = *word + strlen(FLAG);
    }
    return strchr(name, '.') ? g_strdup(name) : NULL;
}

static void protect(const char *key, GHashTable *kept) {
    g_hash_table_add(kept, g_strdup(key));
}

/* Nothing can be escaped in a filter. */
static gboolean can_exclude(const char *key, G_GNUC_UNUSED GHashTable *kept) {
    return !strpbrk(key, "*?:\n\r");
}

gboolean tk_filter_gtest(TkFilter *filter, GError **error) {
    g_autoptr(GPtrArray) keys = tk_filter_exclusions(
        filter, &(TkExclusionRule){key_of, protect, can_exclude, "Suite.Name"}, NULL, error);
    if (!keys)
        return FALSE;
    g_string_append(filter->text, FLAG "*");
    for (guint index = 0; index < keys->len; index++)
        g_string_append_printf(filter->text, "%c%s", index == 0 ? '-' : ':',
                               (const char *)keys->pdata[index]);
    g_string_append_c(filter->text, '\n');
    const TkTest *recorded = tk_filter_recorded_by(filter, "gtest");
    tk_filter_set_usage(filter,
                        (char *[]){recorded ? recorded->launch.command[0] : "PROGRAM", NULL},
                        "--gtest_flagfile=FILE");
    return TRUE;
}
