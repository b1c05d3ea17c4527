#include "backends/native/binary/program.h"

#include "backends/native/binary/cache.h"
#include "backends/native/binary/extents.h"
#include "backends/native/binary/recovery.h"
#include "backends/native/binary/variables.h"
#include "record/flow/reaching.h"
#include "util/hash.h"
#include "util/stage.h"
#include "util/strings.h"
#include "util/symbol.h"

#include <string.h>

typedef struct {
    const TkImage *image;
    const TkDebugInfo *source;
    const TkSurvey *survey;
} Analysis;

static void clear_routine(gpointer data) {
    TkRoutine *routine = data;
    g_free(routine->symbol);
    g_array_unref(routine->blocks);
    g_array_unref(routine->places);
    g_array_unref(routine->arcs);
    tk_flow_clear(&routine->flow);
}

TkProgram *tk_program_new(void) {
    TkProgram *program = g_new(TkProgram, 1);
    *program = (TkProgram){tk_strings_new(), g_array_new(FALSE, FALSE, sizeof(TkRoutine))};
    g_array_set_clear_func(program->routines, clear_routine);
    return program;
}

void tk_program_free(TkProgram *program) {
    g_ptr_array_unref(program->files);
    g_array_unref(program->routines);
    g_free(program);
}

TkRoutine *tk_program_add_routine(TkProgram *program) {
    TkRoutine routine = {.blocks = g_array_new(FALSE, FALSE, sizeof(TkRoutineBlock)),
                         .places = g_array_new(FALSE, FALSE, sizeof(TkRoutinePlace)),
                         .arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc)),
                         .flow = {0, g_array_new(FALSE, FALSE, sizeof(TkAccess)),
                                  g_array_new(FALSE, FALSE, sizeof(TkAccess))}};
    g_array_append_val(program->routines, routine);
    return &g_array_index(program->routines, TkRoutine, program->routines->len - 1);
}

char *tk_routine_name(const TkRoutine *routine) {
    if (routine->symbol && strstr(routine->symbol, ".cold")) {
        g_autofree char *whole = tk_symbol_source_name(routine->symbol);
        return g_strconcat(whole, ".cold", NULL);
    }
    return routine->symbol ? tk_symbol_source_name(routine->symbol)
                           : g_strdup_printf("%#" G_GINT64_MODIFIER "x", routine->facts.address);
}

static guint64 unless_address(const TkImage *image, gint64 number) {
    gboolean may_be_address =
        !image->is_position_independent && tk_image_memory(image, number) != TK_MEMORY_NONE;
    return may_be_address ? 0 : number;
}

static guint64 hash_code(const TkCode *code) {
    guint64 hash = 0;
    for (guint32 block = 0; block < code->blocks->len; block++) {
        hash = tk_hash_mix(hash, block);
        for (guint32 index = tk_code_block(code, block).first;
             index < tk_code_block(code, block).end; index++) {
            const TkInstruction *instruction = tk_instruction_at(code->instructions, index);
            TkExpression memory = instruction->memory;
            hash = tk_hash_mix(hash, instruction->shape);
            hash = tk_hash_mix(hash, unless_address(code->image, instruction->immediate));
            if (memory.base != TK_NO_REGISTER || memory.index != TK_NO_REGISTER)
                hash = tk_hash_mix(hash, unless_address(code->image, memory.displacement));
        }
    }
    for (guint index = 0; index < code->arcs->len; index++) {
        TkFlowArc arc = g_array_index(code->arcs, TkFlowArc, index);
        hash = tk_hash_mix(hash, (guint64)arc.from << 32 | arc.to);
    }
    return hash;
}

/* The addresses cannot be told from the rest here, so they stay in. */
static guint64 hash_bytes(const guint8 *bytes, gsize size) {
    guint64 hash = size;
    for (gsize index = 0; bytes && index < size; index++)
        hash = tk_hash_mix(hash, bytes[index]);
    return hash;
}

static void add_block(TkRoutine *routine, const TkCode *code, guint32 block) {
    TkCodeBlock range = tk_code_block(code, block);
    const TkInstruction *last = tk_code_last(code, block);
    const TkInstruction *first = tk_instruction_at(code->instructions, range.first);
    TkRoutineBlock offsets = {first->address - routine->facts.address,
                              last->address - routine->facts.address, last->control};
    g_array_append_val(routine->blocks, offsets);

    TkFlowPlace previous = {0};
    for (guint32 index = range.first; index < range.end; index++) {
        TkRoutinePlace row = {block, tk_instruction_at(code->instructions, index)->place};
        if (!row.place.line || (row.place.line == previous.line && row.place.file == previous.file))
            continue;
        g_array_append_val(routine->places, row);
        previous = row.place;
    }
}

static void analyse_routine(const Analysis *analysis, TkExtent extent, TkRoutine *routine) {
    TkRoutineFacts *facts = &routine->facts;
    routine->symbol = g_strdup(extent.symbol);
    facts->address = extent.address;
    facts->size = extent.size;
    facts->place = tk_debug_info_function_place(analysis->source, extent.address);

    g_auto(TkCode) code = tk_code_start(analysis->image);
    guint64 end = extent.address + extent.size;
    guint64 decoded_end = tk_image_decode(code.image, extent.address, end, code.instructions);
    if (decoded_end != end) {
        facts->undecodable_at = MAX(decoded_end, 1);
        facts->code_hash =
            hash_bytes(tk_image_bytes(code.image, extent.address, extent.size), extent.size);
        return;
    }
    for (guint index = 0; index < code.instructions->len; index++) {
        TkInstruction *instruction = &g_array_index(code.instructions, TkInstruction, index);
        instruction->place = tk_debug_info_place(analysis->source, instruction->address);
    }
    facts->unresolved_jumps = tk_recover_graph(&code, analysis->survey);
    tk_flow_clear(&routine->flow);
    routine->flow = tk_variables_flow(&code, facts->place);
    facts->pair_count = tk_reaching_pairs(&routine->flow, code.arcs, NULL, NULL);
    facts->code_hash = hash_code(&code);
    g_array_append_vals(routine->arcs, code.arcs->data, code.arcs->len);
    for (guint32 block = 0; block < code.blocks->len; block++)
        add_block(routine, &code, block);
}

static guint32 count_namesake(GHashTable *namesakes, const TkRoutine *routine) {
    char *key = routine->symbol ? g_strdup(routine->symbol)
                                : g_strdup_printf("%" G_GUINT64_FORMAT, routine->facts.code_hash);
    guint32 count = GPOINTER_TO_UINT(g_hash_table_lookup(namesakes, key));
    g_hash_table_insert(namesakes, key, GUINT_TO_POINTER(count + 1));
    return count;
}

static TkProgram *analyse(const TkImage *image) {
    g_autoptr(TkDebugInfo) source = tk_debug_info_new(image);
    g_autoptr(GArray) extents = tk_extents_find(image, source);
    g_auto(TkSurvey) survey = tk_survey_image(image, extents);

    TkProgram *program = tk_program_new();
    g_ptr_array_unref(program->files);
    program->files = g_ptr_array_ref(tk_debug_info_files(source));
    g_autoptr(GHashTable) namesakes = tk_string_table_new();
    for (guint index = 0; index < extents->len; index++) {
        TkRoutine *routine = tk_program_add_routine(program);
        analyse_routine(&(Analysis){image, source, &survey},
                        g_array_index(extents, TkExtent, index), routine);
        if (!routine->facts.place.line)
            routine->facts.earlier_namesakes = count_namesake(namesakes, routine);
    }
    return program;
}

TkProgram *tk_program_analyse(const char *path, GError **error) {
    TK_STAGE("analysing a program");
    g_autoptr(TkImage) image = tk_image_open(path, error);
    if (!image)
        return NULL;
    g_autofree char *entry = tk_cache_entry(image);
    TkProgram *program = entry ? tk_cache_load(entry) : NULL;
    if (program)
        return program;
    program = analyse(image);
    if (entry)
        tk_cache_save(entry, program);
    return program;
}
