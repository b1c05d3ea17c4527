#include "backends/plugin/owners.h"

#include "util/hash.h"

typedef struct {
    TkWork *work; /* NULL unless later tests may get all of it */
    GHashTable *blocks;
    guint64 fills;
    gboolean is_outside; /* any test may depend on it */
} Owner;

struct TkOwners {
    TkPluginCode *code;
    TkSites *sites;
    GHashTable *owners; /* by their numbers */
    GHashTable *filled; /* since the latest test started: the TkWork of each cache, by its Owner */
    GHashTable *outside_functions;
    guint64 outside_hash;
};

static void free_owner(gpointer data) {
    Owner *owner = data;
    g_clear_pointer(&owner->work, tk_work_free);
    g_hash_table_unref(owner->blocks);
    g_free(owner);
}

TkOwners *tk_owners_new(TkPluginCode *code, TkSites *sites) {
    TkOwners owners = {code, sites, g_hash_table_new_full(NULL, NULL, NULL, free_owner),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tk_work_free),
                       g_hash_table_new(NULL, NULL)};
    return g_memdup2(&owners, sizeof owners);
}

void tk_owners_free(TkOwners *owners) {
    g_hash_table_unref(owners->outside_functions);
    g_hash_table_unref(owners->filled);
    g_hash_table_unref(owners->owners);
    g_free(owners);
}

static gboolean is_fixture(guint64 owner) {
    return owner >> TK_PLUGIN_ID_BITS != 0;
}

static void mark_outside(TkSites *sites, GHashTable *blocks) {
    g_autoptr(GArray) items = tk_items_new();
    GHashTableIter iterator;
    gpointer block = NULL;
    g_hash_table_iter_init(&iterator, blocks);
    while (g_hash_table_iter_next(&iterator, &block, NULL))
        tk_items_add(items, tk_feature(GPOINTER_TO_UINT(block), 0), 1);
    g_autoptr(TkFeatureSet) set = tk_feature_set_new(items);
    tk_sites_mark_outside(sites, set);
}

static void add_outside(TkOwners *owners, const TkWork *work) {
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    tk_plugin_code_find_blocks(owners->code, work, blocks);
    mark_outside(owners->sites, blocks);
    for (guint index = 0; index < work->rows->len; index++) {
        guint64 function = tk_key_function(tk_work_row(work, index)->key);
        if (g_hash_table_add(owners->outside_functions, TK_AS_KEY(function)))
            owners->outside_hash += tk_hash_join(0, function);
    }
}

static Owner *owner_of(TkOwners *owners, guint64 number) {
    Owner *owner = g_hash_table_lookup(owners->owners, TK_AS_KEY(number));
    if (owner)
        return owner;
    owner = g_new(Owner, 1);
    *owner = (Owner){tk_work_new(), g_hash_table_new(NULL, NULL), .is_outside = is_fixture(number)};
    g_hash_table_insert(owners->owners, TK_AS_KEY(number), owner);
    return owner;
}

void tk_owners_add(TkOwners *owners, guint64 number, const TkWork *work) {
    if (number == TK_PLUGIN_OWNER_OUTSIDE) {
        add_outside(owners, work);
        return;
    }
    Owner *owner = owner_of(owners, number);
    g_autoptr(TkWork) own = tk_work_new();
    own->is_rough = work->is_rough;
    for (guint index = 0; index < work->rows->len; index++) {
        const TkWorkRow *row = tk_work_row(work, index);
        owner->fills += row->key == TK_PLUGIN_KEY_FILL ? row->count : 0;
        owner->is_outside |= row->key == TK_PLUGIN_KEY_LASTING;
        if (tk_key_function(row->key) != 0)
            g_array_append_vals(own->rows, row, 1);
    }
    tk_plugin_code_find_blocks(owners->code, own, owner->blocks);
    if (owner->is_outside)
        mark_outside(owners->sites, owner->blocks);
    /* A child's result has gone with that child. */
    if (!is_fixture(number) && (owner->fills != 1 || work->is_rough))
        g_clear_pointer(&owner->work, tk_work_free);
    if (owner->work)
        tk_work_add(owner->work, own);
    if (is_fixture(number))
        return;
    if (!g_hash_table_contains(owners->filled, owner))
        g_hash_table_insert(owners->filled, owner, tk_work_new());
    tk_work_add(g_hash_table_lookup(owners->filled, owner), own);
}

void tk_owners_start_test(TkOwners *owners) {
    g_hash_table_remove_all(owners->filled);
}

static void add_to_set(gpointer key, G_GNUC_UNUSED gpointer value, gpointer set) {
    g_hash_table_add(set, key);
}

/* Filling one cache may have used another. */
static void borrow_for_filling(const TkOwners *owners, Owner *owner, const TkWork *work,
                               const GArray *uses) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, owner);
    for (guint index = 0; index < uses->len + work->rows->len; index++) {
        guint64 number = index < uses->len
                             ? g_array_index(uses, guint64, index)
                             : tk_key_function(tk_work_row(work, index - uses->len)->key);
        Owner *other =
            is_fixture(number) ? NULL : g_hash_table_lookup(owners->owners, TK_AS_KEY(number));
        if (other && g_hash_table_add(seen, other))
            g_hash_table_foreach(other->blocks, add_to_set, owner->blocks);
    }
    if (owner->is_outside)
        mark_outside(owners->sites, owner->blocks);
}

void tk_owners_share(TkOwners *owners, const GArray *uses, TkWork *work, GHashTable *borrowed) {
    GHashTableIter iterator;
    Owner *owner = NULL;
    const TkWork *filling = NULL;
    g_hash_table_iter_init(&iterator, owners->filled);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&owner, (gpointer *)&filling))
        borrow_for_filling(owners, owner, filling, uses);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    /* The rows grow on the way. */
    for (guint index = 0; index < uses->len + work->rows->len; index++) {
        gboolean is_told = index < uses->len;
        guint64 number = is_told ? g_array_index(uses, guint64, index)
                                 : tk_key_function(tk_work_row(work, index - uses->len)->key);
        owner = g_hash_table_lookup(owners->owners, TK_AS_KEY(number));
        if (!owner || !g_hash_table_add(used, owner))
            continue;
        if (owner->work && !g_hash_table_contains(owners->filled, owner))
            tk_work_add(work, owner->work);
        g_hash_table_foreach(owner->blocks, add_to_set, borrowed);
    }
}

guint64 tk_owners_outside_hash(const TkOwners *owners) {
    return owners->outside_hash;
}
