#include "backends/native/binary/survey.h"

#include <gelf.h>

#define LIBRARY_DEAD_ENDS                                                                          \
    "^(abort|_?exit|_Exit|quick_exit|pthread_exit|v?errx|verr|_?longjmp|siglongjmp|__longjmp_chk|" \
    "__assert(_perror)?_fail|__stack_chk_fail|__(chk|fortify)_fail|_Unwind_Resume|"                \
    "__cxa_(re)?throw(_.*)?|__cxa_bad_.*|_ZSt9terminatev|_ZSt[0-9]+__throw_.*)$"

static void add_address(GHashTable *addresses, guint64 address) {
    g_hash_table_add(addresses, GSIZE_TO_POINTER(address));
}

gboolean tk_survey_never_returns(const TkSurvey *survey, const TkInstruction *instruction) {
    gboolean is_through_import = !instruction->target && instruction->reads_memory &&
                                 instruction->memory.base == TK_NO_REGISTER;
    guint64 address =
        is_through_import ? (guint64)instruction->memory.displacement : instruction->target;
    return address && tk_survey_has(survey->dead_ends, address);
}

static void add_imports(TkSurvey *survey, Elf *elf, Elf_Scn *section, const GRegex *names) {
    GElf_Shdr header;
    GElf_Shdr symbols_header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
        !gelf_getshdr(elf_getscn(elf, header.sh_link), &symbols_header))
        return;
    Elf_Data *symbols = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
    Elf_Data *relocations = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int index = 0; gelf_getrela(relocations, index, &relocation); index++) {
        GElf_Sym symbol;
        const char *name = gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)
                               ? elf_strptr(elf, symbols_header.sh_link, symbol.st_name)
                               : NULL;
        if (name && *name && g_regex_match(names, name, 0, NULL))
            add_address(survey->dead_ends, relocation.r_offset);
    }
}

/* A stub jumps through its import, perhaps after one instruction that marks it as a target. */
static void add_stubs(TkSurvey *survey, const TkImage *image, const TkImageSection *section) {
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(TkInstruction));
    tk_image_decode(image, section->address, section->address + section->size, instructions);
    for (guint index = 0; index < instructions->len; index++) {
        const TkInstruction *jump = tk_instruction_at(instructions, index);
        if (jump->control != TK_CONTROL_INDIRECT_JUMP || !tk_survey_never_returns(survey, jump))
            continue;
        add_address(survey->dead_ends, jump->address);
        if (index > 0 && jump[-1].control == TK_CONTROL_NEXT)
            add_address(survey->dead_ends, jump[-1].address);
    }
}

static void add_instruction(TkSurvey *survey, const TkImage *image,
                            const TkInstruction *instruction) {
    if (instruction->target)
        add_address(survey->targets, instruction->target);
    const gint64 numbers[] = {instruction->memory.displacement, instruction->immediate};
    for (gsize index = 0; index < G_N_ELEMENTS(numbers); index++) {
        gboolean is_absolute = index == 0 && instruction->memory.base == TK_NO_REGISTER;
        if (numbers[index] && (is_absolute || !image->is_position_independent) &&
            tk_image_memory(image, numbers[index]) == TK_MEMORY_CONSTANTS)
            add_address(survey->data, numbers[index]);
    }
}

static gboolean may_leave(const TkInstruction *instruction, TkExtent extent) {
    if (instruction->control == TK_CONTROL_JUMP || instruction->control == TK_CONTROL_BRANCH)
        return instruction->target - extent.address >= extent.size;
    return instruction->control == TK_CONTROL_INDIRECT_JUMP ||
           instruction->control == TK_CONTROL_RETURN;
}

static void add_function(TkSurvey *survey, const TkImage *image, TkExtent extent) {
    guint64 address = extent.address;
    guint64 end = extent.address + extent.size;
    gboolean may_return = FALSE;
    gboolean runs_on = TRUE; /* into the next function, as hand-written code may */
    for (TkInstruction next; tk_image_decode_one(image, address, end, &next);
         address += next.size) {
        add_instruction(survey, image, &next);
        may_return |= may_leave(&next, extent);
        if (!next.is_filler)
            runs_on = next.control == TK_CONTROL_NEXT || next.control == TK_CONTROL_BRANCH;
    }
    if (address == end && !may_return && !runs_on)
        add_address(survey->dead_ends, extent.address);
}

TkSurvey tk_survey_image(const TkImage *image, const GArray *extents) {
    TkSurvey survey = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                       g_hash_table_new(NULL, NULL)};
    g_autoptr(GRegex) names = g_regex_new(LIBRARY_DEAD_ENDS, G_REGEX_RAW, 0, NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
        add_imports(&survey, image->elf, section, names);
    for (guint index = 0; index < image->sections->len; index++) {
        const TkImageSection *section = &g_array_index(image->sections, TkImageSection, index);
        if (section->kind == TK_MEMORY_STUBS)
            add_stubs(&survey, image, section);
    }
    for (guint index = 0; index < extents->len; index++)
        add_function(&survey, image, g_array_index(extents, TkExtent, index));
    return survey;
}

void tk_survey_clear(TkSurvey *survey) {
    g_hash_table_unref(survey->targets);
    g_hash_table_unref(survey->data);
    g_hash_table_unref(survey->dead_ends);
}
