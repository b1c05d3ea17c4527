#include "backends/native/binary/extents.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

/* Whether its frames give their code as two 4-byte numbers, the first relative to itself. That is
 * what every compiler writes for code of less than 2 GiB. */
static gboolean has_usual_encoding(const Dwarf_CIE *common) {
    gsize size = common->augmentation_data_size;
    return g_str_has_suffix(common->augmentation, "R") && size > 0 &&
           common->augmentation_data[size - 1] == (DW_EH_PE_pcrel | DW_EH_PE_sdata4);
}

static void add_frames(const TkImage *image, const TkImageSection *section, GArray *extents) {
    const unsigned char *identity = (const unsigned char *)elf_getident(image->elf, NULL);
    Elf_Data data = {.d_buf = (void *)section->bytes, .d_size = section->size};
    Dwarf_CFI_Entry entry;
    Dwarf_CFI_Entry common;
    Dwarf_Off unused = 0;
    for (Dwarf_Off offset = 0;
         dwarf_next_cfi(identity, &data, true, offset, &offset, &entry) == 0;) {
        gint32 fields[2];
        if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < (gssize)sizeof fields ||
            entry.fde.CIE_pointer >= section->size ||
            dwarf_next_cfi(identity, &data, true, entry.fde.CIE_pointer, &unused, &common) != 0 ||
            !dwarf_cfi_cie_p(&common) || !has_usual_encoding(&common.cie))
            continue;
        memcpy(fields, entry.fde.start, sizeof fields);
        TkExtent extent = {section->address + (entry.fde.start - section->bytes) + fields[0],
                           (guint32)fields[1]};
        g_array_append_val(extents, extent);
    }
}

/* All that is said about one address, as one extent. */
static GArray *find_declared(const TkImage *image, const TkDebugInfo *source) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(TkExtent));
    tk_debug_info_symbols(source, all);
    for (guint index = 0; index < image->sections->len; index++) {
        const TkImageSection *section = &g_array_index(image->sections, TkImageSection, index);
        if (section->bytes && g_str_equal(section->name, ".eh_frame"))
            add_frames(image, section, all);
    }
    g_array_sort(all, tk_extent_compare);
    GArray *declared = g_array_new(FALSE, FALSE, sizeof(TkExtent));
    TkExtent *last = NULL;
    for (guint index = 0; index < all->len; index++) {
        TkExtent extent = g_array_index(all, TkExtent, index);
        if (!last || last->address != extent.address)
            g_array_append_val(declared, extent);
        last = &g_array_index(declared, TkExtent, declared->len - 1);
        last->size = MAX(last->size, extent.size);
    }
    return declared;
}

static guint64 skip_padding(const TkImage *image, guint64 address, guint64 end) {
    TkInstruction instruction;
    while (address < end) {
        if (*tk_image_bytes(image, address, 1) == 0)
            address++;
        else if (tk_image_decode_one(image, address, end, &instruction) && instruction.is_filler)
            address += instruction.size;
        else
            break;
    }
    return address;
}

/* A function ends where control does not fall through and none of its jumps has led further. What
 * cannot be decoded reaches to `end`. */
static guint64 guess_end(const TkImage *image, guint64 address, guint64 end) {
    guint64 furthest = address;
    for (TkInstruction next; tk_image_decode_one(image, address, end, &next);) {
        address += next.size;
        if (next.control != TK_CONTROL_CALL && next.target < end)
            furthest = MAX(furthest, next.target);
        if (!tk_instruction_falls_through(&next) && furthest < address)
            return address;
    }
    return end;
}

static void add_guesses(const TkImage *image, TkExtent start, guint64 end, GArray *extents) {
    for (guint64 address = start.address; (address = skip_padding(image, address, end)) < end;) {
        TkExtent extent = {address, guess_end(image, address, end) - address,
                           address == start.address ? start.symbol : NULL};
        g_array_append_val(extents, extent);
        address += extent.size;
    }
}

static void add_section(const TkImage *image, const TkImageSection *section, const GArray *declared,
                        GArray *extents) {
    guint64 end = section->address + section->size;
    TkExtent gap = {section->address}; /* where the code begins that no extent holds yet */
    for (guint index = 0; index < declared->len; index++) {
        TkExtent extent = g_array_index(declared, TkExtent, index);
        if (extent.address < gap.address || extent.address >= end)
            continue;
        add_guesses(image, gap, extent.address, extents);
        extent.size = MIN(extent.size, end - extent.address);
        gap = extent.size > 0 ? (TkExtent){extent.address + extent.size} : extent;
        if (extent.size > 0)
            g_array_append_val(extents, extent);
    }
    add_guesses(image, gap, end, extents);
}

GArray *tk_extents_find(const TkImage *image, const TkDebugInfo *source) {
    g_autoptr(GArray) declared = find_declared(image, source);
    GArray *extents = g_array_new(FALSE, FALSE, sizeof(TkExtent));
    for (guint index = 0; index < image->sections->len; index++) {
        const TkImageSection *section = &g_array_index(image->sections, TkImageSection, index);
        if (section->kind == TK_MEMORY_CODE && section->bytes)
            add_section(image, section, declared, extents);
    }
    return extents;
}
