#include "runners/frameworks/boost.h"

#include "util/strings.h"

#include <stdlib.h>

/* A unit is followed by the edge from its suite. */
#define UNIT                                                                                       \
    "^tu(\\d+)\\[shape=Mrecord,.*?color=(\\w+),label=\"(.*?)\\|([^|\\n]*)\\((\\d+)\\)(.*)\"\\];"   \
    "\\n"                                                                                          \
    "tu(\\d+) -> tu"

enum {
    GROUP_ID = 1,
    GROUP_COLOUR,
    GROUP_NAME,
    GROUP_FILE,
    GROUP_LINE,
    GROUP_DETAILS,
    GROUP_SUITE,
    FIRST_CASE_ID = 1 << 16,
};

/* Adds what a unit's label says to what it has from its suite. */
static void read_details(TkCase *unit, const char *details) {
    const char *expected = strstr(details, "|expected failures=");
    unit->expected_errors = expected ? strtoul(strchr(expected, '=') + 1, NULL, 10) : 0;
    const char *labels = strstr(details, "|labels: @");
    g_auto(GStrv) names = g_strsplit(labels ? strchr(labels, '@') + 1 : "", " @", -1);
    for (GStrv name = names; *name; name++)
        g_ptr_array_add(unit->tags, g_strdup(*name));
}

/* "a,b*" is a or what starts with b. */
static gboolean matches_name(const char *patterns, const char *name) {
    g_auto(GStrv) choices = g_strsplit(patterns, ",", -1);
    for (GStrv choice = choices; *choice; choice++) {
        if (g_pattern_match_simple(g_strstrip(*choice), name))
            return TRUE;
    }
    return FALSE;
}

/* A label, or the path of the case or of a suite around it. */
static gboolean matches(const char *filter, const TkCase *own) {
    if (*filter == '@')
        return g_ptr_array_find_with_equal_func(own->tags, filter + 1, g_str_equal, NULL);
    g_auto(GStrv) patterns = g_strsplit(filter + (*filter == '/'), "/", -1);
    g_auto(GStrv) names = g_strsplit(own->spelling, "/", -1);
    for (guint level = 0; patterns[level] && *patterns[level]; level++) {
        if (!names[level] || !matches_name(patterns[level], names[level]))
            return FALSE;
    }
    return TRUE;
}

/* Later filters win. One without ! or + leaves out all that no filter names. */
static gboolean apply_filters(const char *const *filters, TkCase *own) {
    gboolean is_wanted = TRUE;
    for (const char *const *filter = filters; *filter; filter++)
        is_wanted &= strchr("!+", **filter) != NULL;
    for (; *filters; filters++) {
        if (!**filters || !matches(*filters + (strchr("!+", **filters) != NULL), own))
            continue;
        is_wanted = **filters != '!';
        own->is_disabled = FALSE;
    }
    return is_wanted;
}

GPtrArray *tk_boost_read_tree(const char *text, const char *const *filters) {
    GPtrArray *cases = tk_cases_new();
    g_autoptr(GPtrArray) suites = tk_cases_new();
    g_autoptr(GHashTable) by_id = tk_string_table_new();
    g_autoptr(GRegex) regex = g_regex_new(UNIT, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        const TkCase *suite = g_hash_table_lookup(by_id, groups[GROUP_SUITE]);
        gboolean is_case = strtoul(groups[GROUP_ID], NULL, 10) >= FIRST_CASE_ID;
        g_autofree char *path =
            g_strconcat(suite ? suite->spelling : "", suite ? "/" : "", groups[GROUP_NAME], NULL);
        TkCase *unit =
            tk_cases_add(is_case ? cases : suites, path, groups[GROUP_FILE], groups[GROUP_LINE]);
        unit->is_disabled =
            !g_str_equal(groups[GROUP_COLOUR], "green") || (suite && suite->is_disabled);
        for (guint index = 0; suite && index < suite->tags->len; index++)
            g_ptr_array_add(unit->tags, g_strdup(suite->tags->pdata[index]));
        read_details(unit, groups[GROUP_DETAILS]);
        if (!is_case)
            g_hash_table_insert(by_id, g_strdup(groups[GROUP_ID]), unit);
        else if (!apply_filters(filters, unit))
            g_ptr_array_remove_index(cases, cases->len - 1);
    }
    return cases;
}
