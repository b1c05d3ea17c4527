#include "backends/plugin/code.h"

#include "backends/plugin/kinds.h"
#include "formats/json_file.h"
#include "util/folder.h"
#include "util/hash.h"
#include "util/strings.h"

typedef enum {
    PROBE_MARK, /* it only counts who has come past a statement */
    PROBE_BLOCK,
    PROBE_COMPARISON,
    PROBE_VALUE,
} ProbeKind;

typedef struct {
    ProbeKind kind;
    const json_t *description;
    guint32 site;      /* of a block or a comparison */
    guint32 origin;    /* the block that leads to this one */
    guint32 exception; /* made when it is first needed */
    const json_t *then;
} Probe;

typedef struct {
    json_t *description;
    const char *path;
    const TkFunction *own; /* NULL until it has run, and if it is out of scope */
    Probe *probes;
    guint probe_count;
    gboolean is_made;
    gboolean has_listed_mutants;
} Function;

struct TkPluginCode {
    char *folder;
    TkInventory *inventory;
    GHashTable *files;     /* the JSON of each that has been read, by its path */
    GHashTable *functions; /* by id */
    GHashTable *types;     /* names by id */
    GHashTable *kinds;     /* 1 + a site, by a hash of key and detail */
};

static void free_function(gpointer function) {
    g_free(((Function *)function)->probes);
    g_free(function);
}

static void release_json(gpointer value) {
    json_decref(value);
}

TkPluginCode *tk_plugin_code_new(const char *folder, TkInventory *inventory) {
    TkPluginCode code = {g_strdup(folder),
                         inventory,
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_json),
                         g_hash_table_new_full(NULL, NULL, NULL, free_function),
                         g_hash_table_new_full(NULL, NULL, NULL, g_free),
                         g_hash_table_new(NULL, NULL)};
    return g_memdup2(&code, sizeof code);
}

void tk_plugin_code_free(TkPluginCode *code) {
    g_hash_table_unref(code->kinds);
    g_hash_table_unref(code->types);
    g_hash_table_unref(code->functions);
    g_hash_table_unref(code->files);
    g_free(code->folder);
    g_free(code);
}

void tk_plugin_code_name_type(TkPluginCode *code, guint64 id, const char *name) {
    g_hash_table_insert(code->types, TK_AS_KEY(id), g_strdup(name));
}

static void read_new_files(TkPluginCode *code) {
    g_autoptr(GPtrArray) paths = tk_folder_list(code->folder, TK_PLUGIN_CODE_PREFIX);
    for (guint number = 0; number < paths->len; number++) {
        if (g_hash_table_contains(code->files, paths->pdata[number]))
            continue;
        json_t *file = json_load_file(paths->pdata[number], 0, NULL);
        g_hash_table_insert(code->files, g_strdup(paths->pdata[number]), file);
        const char *path = tk_json_text(file, "file");
        const json_t *functions = json_object_get(file, "functions");
        for (gsize index = 0; *path == '/' && index < json_array_size(functions); index++) {
            Function function = {json_array_get(functions, index), path};
            gpointer id = TK_AS_KEY(tk_json_number(function.description, "id"));
            if (!g_hash_table_contains(code->functions, id))
                g_hash_table_insert(code->functions, id, g_memdup2(&function, sizeof function));
        }
    }
}

static guint32 add_site(TkSiteMaker *maker, TkSitePart part, guint ordinal, const json_t *lines) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    for (gsize index = 0; index < json_array_size(lines); index++) {
        TkFlowPlace place = {.line = (guint)json_integer_value(json_array_get(lines, index))};
        g_array_append_val(places, place);
    }
    return tk_site_maker_add(maker, part, ordinal, places);
}

/* TK_NO_SITE unless the value is the ordinal of a block. */
static guint32 block_at(const Function *function, const json_t *ordinal) {
    guint64 place = (guint64)json_integer_value(ordinal);
    return json_is_integer(ordinal) && place < function->probe_count &&
                   function->probes[place].kind == PROBE_BLOCK
               ? function->probes[place].site
               : TK_NO_SITE;
}

static Probe make_probe(const Function *function, TkSiteMaker *maker, guint ordinal,
                        const json_t *description) {
    const char *part = tk_json_text(description, "part");
    Probe probe = {.description = description,
                   .origin = block_at(function, json_object_get(description, "origin")),
                   .exception = TK_NO_SITE,
                   .then = json_object_get(description, "then")};
    probe.kind = g_str_equal(part, "block")        ? PROBE_BLOCK
                 : g_str_equal(part, "comparison") ? PROBE_COMPARISON
                 : g_str_equal(part, "value")      ? PROBE_VALUE
                                                   : PROBE_MARK;
    if (probe.kind == PROBE_BLOCK || probe.kind == PROBE_COMPARISON)
        probe.site = add_site(maker, probe.kind == PROBE_BLOCK ? TK_PART_BLOCK : TK_PART_COMPARISON,
                              ordinal, json_object_get(description, "lines"));
    return probe;
}

static void make_function(TkInventory *inventory, Function *function, guint64 id) {
    TkSourceFile *home = tk_inventory_file(inventory, function->path,
                                           tk_scope_classify(inventory->scope, function->path));
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, home);
    const char *symbol = tk_json_text(function->description, "symbol");
    TkSiteMaker maker = tk_site_maker_start(
        inventory, (TkFunction){.symbol = symbol, .name = symbol, .code_hash = id}, home, files,
        FALSE);
    function->is_made = TRUE;
    if (!maker.is_in_scope)
        return;
    function->own = tk_sites_intern_function(inventory->sites, &maker.function);
    const json_t *probes = json_object_get(function->description, "probes");
    function->probes = g_new0(Probe, json_array_size(probes));
    for (guint ordinal = 0; ordinal < json_array_size(probes); ordinal++) {
        function->probes[ordinal] =
            make_probe(function, &maker, ordinal, json_array_get(probes, ordinal));
        function->probe_count++;
    }
}

static Function *find_function(TkPluginCode *code, guint64 id) {
    if (!g_hash_table_contains(code->functions, TK_AS_KEY(id)))
        read_new_files(code);
    Function *function = g_hash_table_lookup(code->functions, TK_AS_KEY(id));
    if (function && !function->is_made)
        make_function(code->inventory, function, id);
    return function;
}

/* Each is its ordinal, its block, its line and its words. Its name ends in its key. */
static void list_mutants(TkInventory *inventory, Function *function) {
    const json_t *mutants = json_object_get(function->description, "mutants");
    for (gsize index = 0; !function->has_listed_mutants && index < json_array_size(mutants);
         index++) {
        const json_t *row = json_array_get(mutants, index);
        TkMutant mutant = {
            .site = block_at(function, json_array_get(row, 1)),
            .place = {function->own->file, (guint)json_integer_value(json_array_get(row, 2))},
            .change = (char *)json_string_value(json_array_get(row, 3))};
        if (mutant.site == TK_NO_SITE || !mutant.change)
            continue;
        guint64 key = function->own->code_hash << TK_PLUGIN_ORDINAL_BITS |
                      tk_key_ordinal(json_integer_value(json_array_get(row, 0)));
        g_autofree char *name = g_strdup_printf(
            "%s:%" G_GUINT64_FORMAT, tk_sites_get(inventory->sites, mutant.site)->name, key);
        mutant.name = name;
        tk_mutants_put(inventory->mutants, &mutant);
    }
    function->has_listed_mutants = TRUE;
}

void tk_plugin_code_list_mutants(TkPluginCode *code, guint32 block) {
    guint64 id = tk_sites_get(code->inventory->sites, block)->function->code_hash;
    list_mutants(code->inventory, find_function(code, id));
}

static guint32 add_subpart(TkSites *sites, const Function *function, TkSitePart part, guint ordinal,
                           const char *label, json_int_t line) {
    guint32 site = tk_sites_add_subpart(sites, function->own, part, ordinal, label);
    tk_sites_add_place(sites, site, function->own->file, (guint)line);
    return site;
}

static guint32 site_of_kind(TkPluginCode *code, const Function *function, const TkWorkRow *row) {
    gpointer hash = TK_AS_KEY(tk_hash_join(tk_hash_join(0, row->key), row->detail));
    guint32 known = GPOINTER_TO_UINT(g_hash_table_lookup(code->kinds, hash));
    if (known)
        return known - 1;
    const json_t *probe = function->probes[tk_key_ordinal(row->key)].description;
    guint64 id =
        row->detail >> TK_PLUGIN_SHAPE_BITS & ((G_GUINT64_CONSTANT(1) << TK_PLUGIN_ID_BITS) - 1);
    const char *type = id ? g_hash_table_lookup(code->types, TK_AS_KEY(id))
                          : json_string_value(json_object_get(probe, "type"));
    const char *role = row->detail & TK_PLUGIN_IS_LEFT    ? "the left operand"
                       : row->detail & TK_PLUGIN_IS_RIGHT ? "the right operand"
                                                          : tk_json_text(probe, "role");
    g_autofree char *label = tk_plugin_kind_label(
        type ? type : "an unknown type", row->detail & ((1U << TK_PLUGIN_SHAPE_BITS) - 1), role);
    guint32 site =
        add_subpart(code->inventory->sites, function, TK_PART_VALUE, tk_key_ordinal(row->key),
                    label, json_integer_value(json_array_get(json_object_get(probe, "lines"), 0)));
    g_hash_table_insert(code->kinds, hash, GUINT_TO_POINTER(site + 1));
    return site;
}

static void add_comparison(TkDraft *draft, guint32 site, guint64 detail) {
    int near = (int)MIN(detail & TK_PLUGIN_NEAR_MASK, 4) - 2;
    tk_items_add(draft->items[TK_KIND_NEAR], tk_feature(site, tk_detail_of(near)), 1);
    if (detail & TK_PLUGIN_HAS_VALUE)
        tk_items_add(draft->items[TK_KIND_VALUE],
                     tk_feature(site, tk_detail_of((guint8)(detail >> TK_PLUGIN_VALUE_SHIFT))), 1);
}

static void add_row(TkPluginCode *code, const Function *function, const TkWorkRow *row,
                    TkDraft *draft) {
    const Probe *probe = &function->probes[tk_key_ordinal(row->key)];
    if (probe->kind == PROBE_BLOCK)
        tk_draft_add_block(draft, probe->site, row->count, 0);
    if (probe->kind == PROBE_BLOCK && probe->origin != TK_NO_SITE)
        tk_items_add(draft->items[TK_KIND_ARC], tk_feature(probe->origin, probe->site), row->count);
    gboolean is_operand = (row->detail & (TK_PLUGIN_IS_LEFT | TK_PLUGIN_IS_RIGHT)) != 0;
    if (probe->kind == PROBE_COMPARISON && !is_operand)
        add_comparison(draft, probe->site, row->detail);
    else if (probe->kind == PROBE_VALUE || probe->kind == PROBE_COMPARISON)
        tk_items_add(draft->items[TK_KIND_VALUE_KIND],
                     tk_feature(site_of_kind(code, function, row), tk_detail_of(0)), 1);
}

/* Those who came to a statement, and to none of the probes after it, left it by an exception. */
static void add_exception(TkPluginCode *code, guint64 key, GHashTable *totals, gboolean is_rough,
                          TkDraft *draft) {
    const Function *function = find_function(code, tk_key_function(key));
    Probe *probe = &function->probes[tk_key_ordinal(key)];
    guint64 arrivals = GPOINTER_TO_SIZE(g_hash_table_lookup(totals, TK_AS_KEY(key)));
    guint64 passed = 0;
    for (gsize index = 0; index < json_array_size(probe->then); index++) {
        guint64 next =
            key - tk_key_ordinal(key) + json_integer_value(json_array_get(probe->then, index));
        passed += GPOINTER_TO_SIZE(g_hash_table_lookup(totals, TK_AS_KEY(next)));
    }
    if (!function->own || !probe->then || passed >= arrivals || (is_rough && passed > 0))
        return;
    guint32 block = block_at(function, json_object_get(probe->description, "block"));
    if (probe->exception == TK_NO_SITE)
        probe->exception =
            add_subpart(code->inventory->sites, function, TK_PART_EXCEPTION, tk_key_ordinal(key),
                        "", (json_int_t)tk_json_number(probe->description, "line"));
    if (block != TK_NO_SITE)
        tk_items_add(draft->items[TK_KIND_ARC], tk_feature(block, probe->exception),
                     arrivals - passed);
}

gboolean tk_plugin_code_draft(TkPluginCode *code, const TkWork *work, TkDraft *draft) {
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    gboolean is_known = TRUE;
    for (guint index = 0; index < work->rows->len; index++) {
        const TkWorkRow *row = tk_work_row(work, index);
        Function *function = find_function(code, tk_key_function(row->key));
        is_known &=
            function && (!function->own || tk_key_ordinal(row->key) < function->probe_count);
        if (!function || !function->own || tk_key_ordinal(row->key) >= function->probe_count)
            continue;
        list_mutants(code->inventory, function);
        add_row(code, function, row, draft);
        guint64 total = GPOINTER_TO_SIZE(g_hash_table_lookup(totals, TK_AS_KEY(row->key)));
        g_hash_table_insert(totals, TK_AS_KEY(row->key), GSIZE_TO_POINTER(total + row->count));
    }
    GHashTableIter iterator;
    gpointer key = NULL;
    g_hash_table_iter_init(&iterator, totals);
    while (g_hash_table_iter_next(&iterator, &key, NULL))
        add_exception(code, GPOINTER_TO_SIZE(key), totals, work->is_rough, draft);
    return is_known;
}

void tk_plugin_draft_finish(TkDraft *draft, TkInventory *inventory, gboolean is_light,
                            TkProfile *profile) {
    if (is_light)
        g_array_set_size(draft->items[TK_KIND_VALUE_KIND], 0);
    tk_draft_finish(draft, inventory, is_light ? TK_DRAFT_COUNTS : TK_DRAFT_VALUES, profile);
}

/* NULL unless it is of that kind. */
static const Probe *find_probe(TkPluginCode *code, guint64 key, ProbeKind kind) {
    const Function *function =
        tk_key_function(key) ? find_function(code, tk_key_function(key)) : NULL;
    const Probe *probe = function && tk_key_ordinal(key) < function->probe_count
                             ? &function->probes[tk_key_ordinal(key)]
                             : NULL;
    return probe && probe->kind == kind ? probe : NULL;
}

gboolean tk_plugin_code_is_comparison(TkPluginCode *code, guint64 key) {
    return find_probe(code, key, PROBE_COMPARISON) != NULL;
}

void tk_plugin_code_find_blocks(TkPluginCode *code, const TkWork *work, GHashTable *blocks) {
    for (guint index = 0; index < work->rows->len; index++) {
        const Probe *probe = find_probe(code, tk_work_row(work, index)->key, PROBE_BLOCK);
        if (probe)
            g_hash_table_add(blocks, GUINT_TO_POINTER(probe->site));
    }
}
