#include "record/inventory.h"

#include "formats/input.h"
#include "source/language.h"
#include "util/strings.h"

#include <sys/stat.h>

static void free_file(gpointer file) {
    g_free(((TkSourceFile *)file)->path);
    g_free(file);
}

static void free_gap(gpointer data) {
    TkGap *gap = data;
    g_free(gap->what);
    g_ptr_array_unref(gap->subjects);
    g_free(gap);
}

TkInventory *tk_inventory_new(const TkScope *scope) {
    TkInventory *inventory = g_new(TkInventory, 1);
    TkSites *sites = tk_sites_new();
    *inventory = (TkInventory){sites,
                               tk_mutants_new(),
                               scope,
                               tk_executor_new(sites),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file),
                               g_ptr_array_new_with_free_func(free_gap)};
    return inventory;
}

void tk_inventory_free(TkInventory *inventory) {
    tk_executor_free(inventory->executor);
    tk_mutants_free(inventory->mutants);
    tk_sites_free(inventory->sites);
    g_hash_table_unref(inventory->files);
    g_ptr_array_unref(inventory->gaps);
    g_free(inventory);
}

TkSourceFile *tk_inventory_file(TkInventory *inventory, const char *path, TkSourceKind kind) {
    g_autofree char *key = g_strdup_printf("%u%s", kind, path);
    TkSourceFile *file = g_hash_table_lookup(inventory->files, key);
    if (file)
        return file;
    file = g_new0(TkSourceFile, 1);
    file->path = g_strdup(path);
    file->name = tk_scope_name(inventory->scope, file->path);
    file->kind = kind;
    g_hash_table_insert(inventory->files, g_steal_pointer(&key), file);
    return file;
}

GStrv tk_inventory_file_names(const TkInventory *inventory, TkSourceKind kind) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    const TkSourceFile *file = NULL;
    g_hash_table_iter_init(&iterator, inventory->files);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&file)) {
        if (file->holds_function && file->kind == kind)
            g_ptr_array_add(names, g_strdup(file->name));
    }
    g_ptr_array_sort(names, tk_compare_strings);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static gboolean is_gap_about(gconstpointer gap, gconstpointer what) {
    return g_str_equal(((const TkGap *)gap)->what, what);
}

void tk_inventory_note_gap(TkInventory *inventory, const char *what, const char *subject) {
    guint index = inventory->gaps->len;
    if (!g_ptr_array_find_with_equal_func(inventory->gaps, what, is_gap_about, &index)) {
        TkGap gap = {g_strdup(what), tk_strings_new()};
        g_ptr_array_add(inventory->gaps, g_memdup2(&gap, sizeof gap));
    }
    GPtrArray *subjects = ((TkGap *)inventory->gaps->pdata[index])->subjects;
    if (!g_ptr_array_find_with_equal_func(subjects, subject, g_str_equal, NULL))
        g_ptr_array_add(subjects, g_strdup(subject));
}

void tk_inventory_note_idle_includes(TkInventory *inventory) {
    g_autoptr(GList) files = g_hash_table_get_values(inventory->files);
    for (const char *const *glob = inventory->scope->include; glob && *glob; glob++) {
        const GList *link = files;
        while (link && !tk_scope_glob_matches(inventory->scope, *glob,
                                              ((const TkSourceFile *)link->data)->path))
            link = link->next;
        if (!link)
            tk_inventory_note_gap(inventory,
                                  "these globs to include match no code that ran (in a binary, a "
                                  "source file needs debug information)",
                                  *glob);
    }
}

void tk_inventory_derive_pairs(TkInventory *inventory, TkProfile *profile) {
    g_autoptr(GPtrArray) too_large = g_ptr_array_new();
    tk_executor_run(inventory->executor, profile, too_large);
    for (guint index = 0; index < too_large->len; index++)
        tk_inventory_note_gap(inventory, "no def-use pairs where one test had over a million",
                              ((const TkFunction *)too_large->pdata[index])->name);
}

/* Code without debug information has its binary for a file. */
static void keep_source(TkInventory *inventory, TkSourceFile *file) {
    GString *text = tk_input_read_source(file->path);
    if (text)
        file->source_hash = tk_sites_add_source(inventory->sites, file->name, text)->hash;
    file->was_read = TRUE;
}

void tk_inventory_keep_test_code(TkInventory *inventory, const char *path) {
    const TkLanguage *language = tk_language_of(path);
    TkSourceKind kind = tk_scope_classify(inventory->scope, path);
    if (!language || !language->tests || kind == TK_SOURCE_RECORDED || kind == TK_SOURCE_SYSTEM)
        return;
    TkSourceFile *file = tk_inventory_file(inventory, path, kind);
    GString *text = file->was_read ? NULL : tk_input_read_source(path);
    if (text)
        tk_sites_add_source(inventory->sites, file->name, text)->is_test_code = TRUE;
    file->was_read = TRUE;
}

guint64 tk_source_hash_by_age(const char *source, const char *program) {
    struct stat own;
    struct stat built;
    if (stat(source, &own) != 0 || stat(program, &built) != 0)
        return 0;
    double lead = difftime(own.st_mtim.tv_sec, built.st_mtim.tv_sec) +
                  (double)(own.st_mtim.tv_nsec - built.st_mtim.tv_nsec) / 1e9;
    return lead > 0 ? G_MAXUINT64 : 0;
}

TkSiteMaker tk_site_maker_start(TkInventory *inventory, TkFunction function, TkSourceFile *home,
                                const GPtrArray *files, gboolean is_test_function) {
    home->holds_function |= !is_test_function || home->kind != TK_SOURCE_RECORDED;
    gboolean is_kept = home->kind == TK_SOURCE_RECORDED ||
                       (home->kind == TK_SOURCE_TEST_CODE && function.source_hash);
    if (is_kept && !home->was_read)
        keep_source(inventory, home);
    function.file = home->name;
    if (!function.source_hash || !home->source_hash)
        function.source_hash = home->source_hash;
    else if (function.source_hash != home->source_hash)
        tk_inventory_note_gap(inventory,
                              "these have changed since the program was built, so their tests "
                              "count as changed until you build and record again",
                              home->name);
    return (TkSiteMaker){inventory, function, files, home,
                         home->kind == TK_SOURCE_RECORDED && !is_test_function};
}

static guint32 make_site(TkSiteMaker *maker, TkSitePart part, guint ordinal) {
    TkInventory *inventory = maker->inventory;
    maker->has_sites = TRUE;
    inventory->has_inlined_code |= !maker->is_in_scope && maker->home->kind != TK_SOURCE_SYSTEM;
    return tk_sites_add_part(inventory->sites,
                             tk_sites_intern_function(inventory->sites, &maker->function), part,
                             ordinal);
}

guint32 tk_site_maker_add(TkSiteMaker *maker, TkSitePart part, guint ordinal,
                          const GArray *places) {
    guint32 site = maker->is_in_scope ? make_site(maker, part, ordinal) : TK_NO_SITE;
    for (guint index = 0; index < places->len; index++) {
        TkFlowPlace place = g_array_index(places, TkFlowPlace, index);
        const TkSourceFile *file = maker->files->pdata[place.file];
        gboolean is_inlined = file != maker->home && file->kind == TK_SOURCE_RECORDED;
        if (!maker->is_in_scope && !is_inlined)
            continue;
        if (site == TK_NO_SITE)
            site = make_site(maker, part, ordinal);
        tk_sites_add_place(maker->inventory->sites, site, file->name, place.line);
        if (part == TK_PART_BLOCK && file == maker->home)
            g_array_append_val(tk_sites_get(maker->inventory->sites, site)->function->code_lines,
                               place.line);
    }
    return site;
}

guint32 tk_site_maker_add_whole(TkSiteMaker *maker, const GPtrArray *blocks) {
    if (maker->is_in_scope || !maker->home->source_hash)
        return TK_NO_SITE;
    TkSites *sites = maker->inventory->sites;
    const TkFunction *function = tk_sites_intern_function(sites, &maker->function);
    guint32 site = tk_sites_add_part(sites, function, TK_PART_WHOLE, 0);
    for (guint block = 0; block < blocks->len; block++) {
        const GArray *places = blocks->pdata[block];
        for (guint index = 0; index < places->len; index++) {
            TkFlowPlace place = g_array_index(places, TkFlowPlace, index);
            const TkSourceFile *file = maker->files->pdata[place.file];
            if (file == maker->home || file->kind == TK_SOURCE_TEST_CODE)
                tk_sites_add_place(sites, site, file->name, place.line);
            if (file == maker->home)
                g_array_append_val(function->code_lines, place.line);
        }
    }
    return site;
}

void tk_site_maker_add_flow(TkSiteMaker *maker, const TkFlow *flow, const guint32 *block_sites,
                            GPtrArray *file_names) {
    TkInventory *inventory = maker->inventory;
    tk_executor_add(inventory->executor,
                    tk_sites_intern_function(inventory->sites, &maker->function), flow, block_sites,
                    file_names);
}

GPtrArray *tk_source_file_names(const GPtrArray *files) {
    GPtrArray *names = g_ptr_array_sized_new(files->len);
    for (guint index = 0; index < files->len; index++)
        g_ptr_array_add(names, (char *)((const TkSourceFile *)files->pdata[index])->name);
    return names;
}
