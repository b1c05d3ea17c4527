#include "report/mentions.h"

#include "suite/java_names.h"
#include "util/strings.h"

enum {
    LONGEST_LINE = 200
};

struct TkMentions {
    GHashTable *sources; /* by file; NULL if they are not shown */
    GHashTable *lines;   /* for each TkSource that was needed, a GPtrArray of its lines */
    GHashTable *positions;
    json_t *list;
};

TkMentions *tk_mentions_new(const TkSites *sites, gboolean shows_source) {
    TkMentions *mentions = g_new(TkMentions, 1);
    *mentions =
        (TkMentions){shows_source ? tk_sites_sources(sites) : NULL,
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                     tk_string_table_new(), json_array()};
    return mentions;
}

void tk_mentions_free(TkMentions *mentions) {
    g_hash_table_unref(mentions->lines);
    g_hash_table_unref(mentions->positions);
    json_decref(mentions->list);
    g_free(mentions);
}

static GPtrArray *split_lines(const TkSource *source) {
    GPtrArray *lines = tk_strings_new();
    g_autofree GStrv pieces = g_strsplit(source->text->str, "\n", -1);
    for (GStrv piece = pieces; *piece; piece++)
        g_ptr_array_add(lines, g_strchomp(g_strdelimit(*piece, "\t", ' ')));
    return lines;
}

/* NULL unless the store has the very text that the function was built from. */
static char *text_at(TkMentions *mentions, const TkFunction *function, TkPlace place) {
    gboolean is_home = mentions->sources && function && g_strcmp0(function->file, place.file) == 0;
    TkSource *source = is_home ? g_hash_table_lookup(mentions->sources, place.file) : NULL;
    if (!source || source->hash != function->source_hash || place.line == 0)
        return NULL;
    if (!g_hash_table_contains(mentions->lines, source))
        g_hash_table_insert(mentions->lines, source, split_lines(source));
    const GPtrArray *lines = g_hash_table_lookup(mentions->lines, source);
    if (place.line > lines->len)
        return NULL;
    g_autofree char *text = g_utf8_make_valid(lines->pdata[place.line - 1], -1);
    return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), LONGEST_LINE));
}

/* Takes `key`. Whether it is new, so that the caller must add its row. */
static gboolean introduce(TkMentions *mentions, char *key, guint *position) {
    gpointer known = NULL;
    gboolean is_new = !g_hash_table_lookup_extended(mentions->positions, key, NULL, &known);
    *position = is_new ? json_array_size(mentions->list) : GPOINTER_TO_UINT(known);
    g_hash_table_insert(mentions->positions, key, GUINT_TO_POINTER(*position));
    return is_new;
}

guint tk_mentions_add_place(TkMentions *mentions, const TkFunction *function, TkPlace place) {
    guint position = 0;
    char *key = g_strdup_printf("%p %u %s", (const void *)function, place.line, place.file);
    if (introduce(mentions, key, &position)) {
        g_autofree char *text = text_at(mentions, function, place);
        json_array_append_new(mentions->list,
                              json_pack("[sooio]", "code", tk_parcel_prose(text),
                                        tk_parcel_prose(place.file), place.line,
                                        tk_parcel_prose(function ? function->name : NULL)));
    }
    return position;
}

guint tk_mentions_add_name(TkMentions *mentions, const char *kind, const char *name) {
    g_autofree char *shown = tk_java_callee_name(name);
    guint position = 0;
    if (introduce(mentions, g_strconcat(kind, " ", shown, NULL), &position))
        json_array_append_new(mentions->list, json_pack("[so]", kind, tk_parcel_prose(shown)));
    return position;
}

guint tk_mentions_add_mutant(TkMentions *mentions, const TkMutant *mutant) {
    guint position = 0;
    if (introduce(mentions, g_strconcat("mutant ", mutant->name, NULL), &position))
        json_array_append_new(mentions->list,
                              json_pack("[sooi]", "mutant", tk_parcel_prose(mutant->change),
                                        tk_parcel_prose(mutant->place.file), mutant->place.line));
    return position;
}

json_t *tk_mentions_take(TkMentions *mentions) {
    json_t *list = mentions->list;
    mentions->list = json_array();
    g_hash_table_remove_all(mentions->positions);
    return list;
}
