#include "report/reach.h"

typedef struct {
    const TkSites *sites;
    TkMentions *mentions;
    GPtrArray *of_site; /* for each site: NULL, or once it is met a GArray of its mentions */
} Finder;

static void add_mention(GArray *found, guint mention) {
    g_array_append_val(found, mention);
}

static const GArray *mentions_of(const Finder *finder, TkKind kind, guint32 number) {
    if (finder->of_site->pdata[number])
        return finder->of_site->pdata[number];
    const TkSite *site = tk_sites_get(finder->sites, number);
    GArray *found = finder->of_site->pdata[number] = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < site->place_count; index++)
        add_mention(found,
                    tk_mentions_add_place(finder->mentions, site->function, site->places[index]));
    if (found->len == 0 && site->function)
        add_mention(found, tk_mentions_add_place(finder->mentions, site->function,
                                                 (TkPlace){site->function->file}));
    else if (found->len == 0)
        add_mention(found, tk_mentions_add_name(finder->mentions,
                                                kind == TK_KIND_BLOCK ? "code" : tk_kind_name(kind),
                                                site->name));
    return found;
}

/* Ascending, each as its distance from the one before, which packs well. */
static json_t *describe_steps(GArray *items) {
    g_autoptr(TkFeatureSet) sorted = tk_feature_set_new(items);
    json_t *steps = json_array();
    for (gsize index = 0; index < tk_feature_set_size(sorted); index++) {
        guint64 before = index > 0 ? sorted->features[index - 1] : 0;
        json_array_append_new(steps, json_integer((json_int_t)(sorted->features[index] - before)));
    }
    return steps;
}

static json_t *describe_test(const Finder *finder, const TkProfile *profile) {
    static const TkKind kinds[] = {TK_KIND_BLOCK, TK_KIND_CALL, TK_KIND_ENDPOINT};
    g_autoptr(GArray) items = tk_items_new();
    for (const TkKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        const TkFeatureSet *set = profile->sets[*kind];
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            const GArray *found = mentions_of(finder, *kind, tk_feature_site(set->features[index]));
            for (guint position = 0; position < found->len; position++)
                tk_items_add(items, g_array_index(found, guint, position), 1);
        }
    }
    return describe_steps(items);
}

static void free_found(gpointer found) {
    if (found)
        g_array_unref(found);
}

json_t *tk_reach_describe(const TkSuite *suite, const GArray *tests, gboolean shows_source) {
    g_autoptr(TkMentions) mentions = tk_mentions_new(suite->sites, shows_source);
    g_autoptr(GPtrArray) of_site = g_ptr_array_new_with_free_func(free_found);
    g_ptr_array_set_size(of_site, (int)tk_sites_count(suite->sites));
    Finder finder = {suite->sites, mentions, of_site};
    json_t *lists = json_array();
    for (guint index = 0; index < tests->len; index++)
        json_array_append_new(
            lists,
            describe_test(&finder,
                          &tk_suite_test(suite, g_array_index(tests, guint, index))->profile));
    return json_pack("{soso}", "steps", lists, "mentions", tk_mentions_take(mentions));
}

json_t *tk_reach_of_sequences(const TkSequences *sequences, TkDomain domain, const GArray *tests) {
    const char *kind = tk_kind_name(domain == TK_DOMAIN_ENDPOINT ? TK_KIND_ENDPOINT : TK_KIND_CALL);
    g_autoptr(TkMentions) mentions = tk_mentions_new(sequences->names, FALSE);
    g_autofree guint *of_name =
        g_new0(guint, tk_sites_count(sequences->names) + 1); /* 1 + its mention */
    json_t *lists = json_array();
    for (guint index = 0; index < tests->len; index++) {
        const GArray *own = sequences->of_test->pdata[g_array_index(tests, guint, index)];
        g_autoptr(GArray) items = tk_items_new();
        for (guint trace = 0; trace < own->len; trace++) {
            const TkSequence *sequence =
                sequences->sequences->pdata[g_array_index(own, guint32, trace)];
            for (guint32 position = 0; position < sequence->length; position++) {
                guint32 name = sequence->elements[position];
                if (!of_name[name])
                    of_name[name] =
                        1 + tk_mentions_add_name(mentions, kind,
                                                 tk_sites_get(sequences->names, name)->name);
                tk_items_add(items, of_name[name] - 1, 1);
            }
        }
        json_array_append_new(lists, describe_steps(items));
    }
    return json_pack("{soso}", "steps", lists, "mentions", tk_mentions_take(mentions));
}
