#include "backends/native/binary/image.h"

#include "util/error.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <string.h>

static const TkInstructionSet *const instruction_sets[] = {&tk_x86_64};

static TkMemoryKind kind_of(const GElf_Shdr *header, const char *name) {
    if (header->sh_flags & SHF_EXECINSTR)
        return g_str_has_prefix(name, ".plt") ? TK_MEMORY_STUBS : TK_MEMORY_CODE;
    if (g_str_has_prefix(name, ".got"))
        return TK_MEMORY_IMPORTS;
    return (header->sh_flags & SHF_WRITE) && !g_str_has_prefix(name, ".data.rel.ro")
               ? TK_MEMORY_VARIABLES
               : TK_MEMORY_CONSTANTS;
}

static gboolean holds(const TkImage *image, guint64 offset, guint64 size) {
    gsize length = g_mapped_file_get_length(image->file);
    return offset <= length && size <= length - offset;
}

static gboolean fail_as_truncated(const TkImage *image, GError **error) {
    return tk_fail(error, "%s: the ELF file is truncated or damaged", image->path);
}

static int compare_sections(gconstpointer first, gconstpointer second) {
    guint64 left = ((const TkImageSection *)first)->address;
    guint64 right = ((const TkImageSection *)second)->address;
    return (left > right) - (left < right);
}

static gboolean read_sections(TkImage *image, GError **error) {
    const guint8 *file = (const guint8 *)g_mapped_file_get_contents(image->file);
    size_t names = 0;
    gboolean has_code = FALSE;
    if (elf_getshdrstrndx(image->elf, &names) != 0)
        return fail_as_truncated(image, error);
    for (Elf_Scn *each = NULL; (each = elf_nextscn(image->elf, each));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(each, &header) ? elf_strptr(image->elf, names, header.sh_name) : NULL;
        gboolean has_bytes = name && header.sh_type != SHT_NOBITS;
        if (!name || header.sh_addr + header.sh_size < header.sh_addr ||
            (has_bytes && !holds(image, header.sh_offset, header.sh_size)))
            return fail_as_truncated(image, error);
        if (!(header.sh_flags & SHF_ALLOC) || (header.sh_flags & SHF_TLS) || header.sh_size == 0)
            continue;
        TkImageSection section = {header.sh_addr, header.sh_size,
                                  has_bytes ? file + header.sh_offset : NULL, name,
                                  kind_of(&header, name)};
        has_code |= has_bytes && section.kind == TK_MEMORY_CODE;
        g_array_append_val(image->sections, section);
    }
    g_array_sort(image->sections, compare_sections);
    for (guint index = 1; index < image->sections->len; index++) {
        const TkImageSection *section = &g_array_index(image->sections, TkImageSection, index);
        if (section[-1].address + section[-1].size > section->address)
            return tk_fail(error, "%s: the ELF file is damaged: two sections overlap", image->path);
    }
    return has_code ||
           tk_fail(error, "%s: the ELF file holds no code; is it only debug information?",
                   image->path);
}

static gboolean read_header(TkImage *image, GError **error) {
    char *bytes = g_mapped_file_get_contents(image->file);
    if (!holds(image, 0, SELFMAG) || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return tk_fail(error, "%s: not an ELF program or library", image->path);
    elf_version(EV_CURRENT);
    image->elf = elf_memory(bytes, g_mapped_file_get_length(image->file));
    GElf_Ehdr header;
    if (!image->elf || !gelf_getehdr(image->elf, &header))
        return fail_as_truncated(image, error);
    gboolean is_wide = header.e_ident[EI_CLASS] == ELFCLASS64;
    for (gsize index = 0; is_wide && index < G_N_ELEMENTS(instruction_sets); index++) {
        if (instruction_sets[index]->machine == header.e_machine)
            image->instruction_set = instruction_sets[index];
    }
    const char *machine = dwelf_elf_e_machine_string(header.e_machine);
    if (!image->instruction_set)
        return tk_fail(error, "%s: the ELF file is for %s (%d-bit), and only x86-64 is known",
                       image->path, machine ? machine : "another processor", is_wide ? 64 : 32);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return tk_fail(error, "%s: the ELF file is not a linked program or library", image->path);
    if (header.e_shoff == 0)
        return tk_fail(error, "%s: the ELF file has no section headers", image->path);
    image->decoder = image->instruction_set->new_decoder();
    image->is_position_independent = header.e_type == ET_DYN;
    return holds(image, header.e_shoff, (guint64)header.e_shnum * sizeof(GElf_Shdr)) ||
           fail_as_truncated(image, error);
}

TkImage *tk_image_open(const char *path, GError **error) {
    g_autoptr(TkImage) image = g_new0(TkImage, 1);
    image->path = g_strdup(path);
    image->sections = g_array_new(FALSE, FALSE, sizeof(TkImageSection));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        tk_fail(error, "%s: %s", path,
                g_file_test(path, G_FILE_TEST_EXISTS) ? "not a file" : "no such file");
        return NULL;
    }
    image->file = g_mapped_file_new(path, FALSE, error);
    if (!image->file || !read_header(image, error) || !read_sections(image, error))
        return NULL;
    return g_steal_pointer(&image);
}

void tk_image_close(TkImage *image) {
    if (image->decoder)
        image->instruction_set->free_decoder(image->decoder);
    elf_end(image->elf);
    g_clear_pointer(&image->file, g_mapped_file_unref);
    g_array_unref(image->sections);
    g_free(image->path);
    g_free(image);
}

char *tk_image_build_id(const TkImage *image) {
    const void *bytes = NULL;
    gssize size = dwelf_elf_gnu_build_id(image->elf, &bytes);
    if (size <= 0)
        return NULL;
    GString *digits = g_string_new(NULL);
    for (gssize index = 0; index < size; index++)
        g_string_append_printf(digits, "%02x", ((const guint8 *)bytes)[index]);
    return g_string_free(digits, FALSE);
}

static const TkImageSection *section_at(const TkImage *image, guint64 address) {
    for (guint index = 0; index < image->sections->len; index++) {
        const TkImageSection *section = &g_array_index(image->sections, TkImageSection, index);
        if (address - section->address < section->size)
            return section;
    }
    return NULL;
}

TkMemoryKind tk_image_memory(const TkImage *image, guint64 address) {
    const TkImageSection *section = section_at(image, address);
    return section ? section->kind : TK_MEMORY_NONE;
}

const guint8 *tk_image_bytes(const TkImage *image, guint64 address, guint64 size) {
    const TkImageSection *section = section_at(image, address);
    if (!section || !section->bytes || size > section->size - (address - section->address))
        return NULL;
    return section->bytes + (address - section->address);
}

gboolean tk_image_decode_one(const TkImage *image, guint64 address, guint64 end,
                             TkInstruction *instruction) {
    const guint8 *bytes = address < end ? tk_image_bytes(image, address, end - address) : NULL;
    return bytes && image->instruction_set->decode(image->decoder, bytes, end - address, address,
                                                   instruction);
}

guint64 tk_image_decode(const TkImage *image, guint64 address, guint64 end, GArray *instructions) {
    for (TkInstruction next; tk_image_decode_one(image, address, end, &next); address += next.size)
        g_array_append_val(instructions, next);
    return address;
}
