#include "backends/native/mutation/program.h"

#include <string.h>

static TkOperator *const operators[] = {tk_mutate_conditions, tk_mutate_arithmetic,
                                        tk_mutate_constants,  tk_mutate_calls,
                                        tk_mutate_stores,     tk_mutate_results};

struct TkMutatedProgram {
    TkImage *image;
    TkSuite *suite;
    TkSourceLines *lines;
    csh capstone;
    GHashTable *addresses; /* by a code hash of the suite's: a GArray of where it stands */
    GHashTable *added;     /* by TkFunction: whether it is here */
    GHashTable *patches;   /* by TkMutant */
    /* Of the function in hand. */
    guint64 description;
    guint64 code_hash;
};

/* A description starts with its function's code hash, and nothing else says where they all lie. */
static void find_descriptions(TkMutatedProgram *program) {
    const TkSites *sites = program->suite->sites;
    for (guint32 site = 0; site < tk_sites_count(sites); site++) {
        const TkFunction *function = tk_sites_get(sites, site)->function;
        if (function && !g_hash_table_contains(program->addresses, &function->code_hash))
            g_hash_table_insert(program->addresses, (gpointer)&function->code_hash,
                                g_array_new(FALSE, FALSE, sizeof(guint64)));
    }
    for (guint index = 0; index < program->image->sections->len; index++) {
        TkImageSection section = g_array_index(program->image->sections, TkImageSection, index);
        if (section.kind != TK_MEMORY_CONSTANTS || !section.bytes)
            continue;
        guint64 word = 0;
        for (guint64 offset = -section.address % sizeof word; offset + sizeof word <= section.size;
             offset += sizeof word) {
            memcpy(&word, section.bytes + offset, sizeof word);
            GArray *addresses = g_hash_table_lookup(program->addresses, &word);
            if (addresses)
                g_array_append_vals(addresses, &(guint64){section.address + offset}, 1);
        }
    }
}

TkMutatedProgram *tk_mutated_program_open(const char *path, TkSuite *suite, TkSourceLines *lines,
                                          GError **error) {
    TkImage *image = tk_image_open(path, error);
    if (!image)
        return NULL;
    TkMutatedProgram *program = g_new(TkMutatedProgram, 1);
    *program = (TkMutatedProgram){
        .image = image,
        .suite = suite,
        .lines = lines,
        .addresses =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_array_unref),
        .added = g_hash_table_new(NULL, NULL),
        .patches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    cs_open(CS_ARCH_X86, CS_MODE_64, &program->capstone);
    cs_option(program->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    find_descriptions(program);
    return program;
}

void tk_mutated_program_close(TkMutatedProgram *program) {
    cs_close(&program->capstone);
    g_hash_table_unref(program->addresses);
    g_hash_table_unref(program->added);
    g_hash_table_unref(program->patches);
    tk_image_close(program->image);
    g_free(program);
}

static void add_mutant(gpointer data, const TkMutant *mutant, const TkWirePatch *patch) {
    TkMutatedProgram *program = data;
    TkMutant *own = tk_mutants_put(program->suite->mutants, mutant);
    own->is_listed = TRUE;
    GArray *patches = g_hash_table_lookup(program->patches, own);
    if (!patches) {
        patches = g_array_sized_new(FALSE, FALSE, sizeof(TkWirePatch), 1);
        g_hash_table_insert(program->patches, own, patches);
    }
    TkWirePatch placed = *patch;
    placed.description = program->description;
    placed.code_hash = program->code_hash;
    g_array_append_val(patches, placed);
}

static gboolean read_description(const TkImage *image, guint64 address,
                                 TkDescription *description) {
    TkWireDescription header;
    const guint8 *bytes = tk_image_bytes(image, address, sizeof header);
    if (!bytes)
        return FALSE;
    memcpy(&header, bytes, sizeof header);
    return tk_image_bytes(image, address, header.size) &&
           tk_description_read(bytes, header.size, description);
}

static gboolean add_copy(TkMutatedProgram *program, const TkFunction *function, guint64 address) {
    g_auto(TkDescription) description = {0};
    if (!read_description(program->image, address, &description) ||
        !g_str_equal(description.symbol, function->symbol) ||
        !g_str_has_suffix(description.files->pdata[0], function->file))
        return FALSE;
    program->description = address;
    program->code_hash = function->code_hash;
    TkMutatedFunction own = {.image = program->image,
                             .function = function,
                             .description = &description,
                             .sites = program->suite->sites,
                             .capstone = program->capstone,
                             .add = add_mutant,
                             .data = program};
    gboolean is_read = tk_steps_read(&own, address, program->lines);
    for (guint index = 0; is_read && index < own.steps->len; index++) {
        const TkStep *step = &g_array_index(own.steps, TkStep, index);
        for (gsize row = 0; step->place.file && row < G_N_ELEMENTS(operators); row++)
            operators[row](&own, step);
    }
    tk_steps_clear(&own);
    return is_read;
}

gboolean tk_mutated_program_add(TkMutatedProgram *program, const TkFunction *function) {
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(program->added, function, NULL, &known))
        return known != NULL;
    const GArray *addresses = g_hash_table_lookup(program->addresses, &function->code_hash);
    gboolean is_here = FALSE;
    for (guint index = 0; index < addresses->len; index++)
        is_here |= add_copy(program, function, g_array_index(addresses, guint64, index));
    g_hash_table_insert(program->added, (gpointer)function, GINT_TO_POINTER(is_here));
    return is_here;
}

const GArray *tk_mutated_program_patches(const TkMutatedProgram *program, const TkMutant *mutant) {
    return g_hash_table_lookup(program->patches, mutant);
}
