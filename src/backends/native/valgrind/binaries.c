#include "backends/native/valgrind/binaries.h"

#include "util/error.h"

struct TkBinaries {
    TkInventory *inventory;
    GHashTable *by_version;
};

struct TkBinary {
    TkInventory *inventory;
    TkProgram *program;
    TkSourceFile *itself; /* the home of the functions that have no source */
    GPtrArray *files;     /* of TkSourceFile, for those of the program */
    GPtrArray *file_names;
    GPtrArray *block_sites; /* for each routine; NULL until it has run */
};

static void free_binary(gpointer data) {
    TkBinary *binary = data;
    tk_program_free(binary->program);
    g_ptr_array_unref(binary->files);
    g_ptr_array_unref(binary->file_names);
    g_ptr_array_unref(binary->block_sites);
    g_free(binary);
}

TkBinaries *tk_binaries_new(TkInventory *inventory) {
    TkBinaries *binaries = g_new(TkBinaries, 1);
    *binaries = (TkBinaries){inventory,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_binary)};
    return binaries;
}

void tk_binaries_free(TkBinaries *binaries) {
    g_hash_table_unref(binaries->by_version);
    g_free(binaries);
}

/* Where --include names the binary itself, its sources are judged as if there were no --include. */
static GPtrArray *find_sources(TkInventory *inventory, const TkProgram *program,
                               TkBinaryScope binary_scope) {
    TkScope scope = *inventory->scope;
    if (binary_scope == TK_BINARY_TAKEN)
        scope.include = NULL;
    GPtrArray *files = g_ptr_array_new();
    for (guint index = 0; index < program->files->len; index++) {
        g_autofree char *path = g_canonicalize_filename(program->files->pdata[index], scope.root);
        g_ptr_array_add(files, tk_inventory_file(inventory, path, tk_scope_classify(&scope, path)));
    }
    return files;
}

static TkBinary *new_binary(TkInventory *inventory, const TkTracedFile *file, TkProgram *program) {
    TkBinary *binary = g_new(TkBinary, 1);
    gboolean is_taken = file->scope == TK_BINARY_TAKEN;
    *binary = (TkBinary){inventory, program,
                         tk_inventory_file(inventory, file->path,
                                           is_taken ? TK_SOURCE_RECORDED : TK_SOURCE_EXCLUDED),
                         find_sources(inventory, program, file->scope)};
    binary->file_names = tk_source_file_names(binary->files);
    binary->block_sites = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(binary->block_sites, (int)program->routines->len);
    return binary;
}

TkBinary *tk_binaries_find(TkBinaries *binaries, const TkTracedFile *file, GError **error) {
    TkInventory *inventory = binaries->inventory;
    if (file->scope == TK_BINARY_EXCLUDED || file->scope == TK_BINARY_SYSTEM) {
        TkSourceKind kind = file->scope == TK_BINARY_SYSTEM ? TK_SOURCE_SYSTEM : TK_SOURCE_EXCLUDED;
        tk_inventory_file(inventory, file->path, kind)->holds_function = TRUE;
        return NULL;
    }
    if (file->is_out_of_reach) {
        tk_fail(error, "%s has code at addresses past the limit of 4 GiB", file->path);
        return NULL;
    }
    TkBinary *binary =
        file->version ? g_hash_table_lookup(binaries->by_version, file->version) : NULL;
    if (binary)
        return binary;
    g_autofree char *version = tk_trace_file_version(file->path);
    if (!version || g_strcmp0(version, file->version) != 0) {
        tk_fail(error, "%s was changed or deleted before it could be read", file->path);
        return NULL;
    }
    TkProgram *program = tk_program_analyse(file->path, error);
    if (!program)
        return NULL;
    binary = new_binary(inventory, file, program);
    g_hash_table_insert(binaries->by_version, g_steal_pointer(&version), binary);
    return binary;
}

const TkProgram *tk_binary_program(const TkBinary *binary) {
    return binary->program;
}

/* What stands for a missing symbol has no address in it, so that it lasts from build to build. */
static char *symbol_of(const TkRoutine *routine) {
    const char *symbol = routine->symbol ? routine->symbol : "unnamed";
    guint32 namesakes = routine->facts.earlier_namesakes;
    return namesakes > 0 ? g_strdup_printf("%s.twin%u", symbol, namesakes) : g_strdup(symbol);
}

/* What the linker and GoogleTest bring along, which seldom has debug information. */
static gboolean is_scaffolding(const char *name) {
    static const char *const start_up[] = {"_start",
                                           "frame_dummy",
                                           "register_tm_clones",
                                           "deregister_tm_clones",
                                           "__do_global_dtors_aux",
                                           NULL};
    return g_strv_contains(start_up, name) || strstr(name, "testing::") ||
           g_str_has_suffix(name, "::TestBody");
}

static TkSiteMaker start_maker(TkBinary *binary, const TkRoutine *routine, const char *symbol,
                               const char *name) {
    TkFlowPlace place = routine->facts.place;
    /* Nothing says that it is not optimised. */
    TkFunction function = {NULL, symbol, name, routine->facts.code_hash, .is_optimised = TRUE};
    TkSourceFile *home = place.line ? binary->files->pdata[place.file] : binary->itself;
    if (home->kind == TK_SOURCE_RECORDED)
        function.source_hash = tk_source_hash_by_age(home->path, binary->itself->path);
    TkSiteMaker maker =
        tk_site_maker_start(binary->inventory, function, home, binary->files, is_scaffolding(name));
    if (maker.is_in_scope && !place.line)
        tk_inventory_note_gap(binary->inventory,
                              "code without debug information has no source lines, and gives "
                              "features even if it is test code",
                              binary->itself->name);
    return maker;
}

const guint32 *tk_binary_block_sites(TkBinary *binary, guint routine_number) {
    if (binary->block_sites->pdata[routine_number])
        return binary->block_sites->pdata[routine_number];
    const TkRoutine *routine = tk_program_routine(binary->program, routine_number);
    g_autofree char *symbol = symbol_of(routine);
    g_autofree char *name = tk_routine_name(routine);
    TkSiteMaker maker = start_maker(binary, routine, symbol, name);
    guint32 *sites = g_new(guint32, routine->blocks->len);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    for (guint block = 0, row = 0; block < routine->blocks->len; block++) {
        g_array_set_size(places, 0);
        for (; row < routine->places->len &&
               g_array_index(routine->places, TkRoutinePlace, row).block == block;
             row++)
            g_array_append_val(places, g_array_index(routine->places, TkRoutinePlace, row).place);
        sites[block] = tk_site_maker_add(&maker, TK_PART_BLOCK, block, places);
    }
    if (maker.is_in_scope)
        tk_site_maker_add_flow(&maker, &routine->flow, sites, binary->file_names);
    binary->block_sites->pdata[routine_number] = sites;
    return sites;
}

guint32 tk_binary_instruction_site(TkBinary *binary, guint routine_number, guint32 offset) {
    const TkRoutine *routine = tk_program_routine(binary->program, routine_number);
    g_autofree char *symbol = symbol_of(routine);
    g_autofree char *name = tk_routine_name(routine);
    TkSiteMaker maker = start_maker(binary, routine, symbol, name);
    if (maker.is_in_scope)
        tk_inventory_note_gap(binary->inventory,
                              "no arcs or def-use pairs (an instruction cannot be decoded)", name);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    return tk_site_maker_add(&maker, TK_PART_BLOCK, offset, places);
}
