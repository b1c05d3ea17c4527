#include "backends/native/binary/debug_info.h"

#include "util/strings.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

/* Holds until the next row. */
typedef struct {
    guint64 address;
    TkFlowPlace place;
    gboolean ends_sequence;
} Row;

struct TkDebugInfo {
    const TkImage *image;
    Dwfl *session;
    Dwfl_Module *module; /* or NULL */
    GPtrArray *files;
    GArray *rows;
};

int tk_extent_compare(gconstpointer first, gconstpointer second) {
    guint64 left = ((const TkExtent *)first)->address;
    guint64 right = ((const TkExtent *)second)->address;
    return (left > right) - (left < right);
}

static int compare_rows(gconstpointer first, gconstpointer second) {
    const Row *left = first;
    const Row *right = second;
    if (left->address != right->address)
        return left->address < right->address ? -1 : 1;
    return right->ends_sequence - left->ends_sequence;
}

static guint32 number_file(TkDebugInfo *source, GHashTable *numbers, const char *folder,
                           const char *name) {
    /* libdw has already put a relative folder before the names in it. */
    gboolean is_whole = !folder || g_path_is_absolute(name) || !g_path_is_absolute(folder);
    g_autofree char *path = is_whole ? g_strdup(name) : g_build_filename(folder, name, NULL);
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(numbers, path, NULL, &number))
        return GPOINTER_TO_UINT(number);
    g_hash_table_insert(numbers, path, GUINT_TO_POINTER(source->files->len));
    g_ptr_array_add(source->files, g_steal_pointer(&path));
    return source->files->len - 1;
}

static int compare_with_range(gconstpointer range, gconstpointer address) {
    const TkExtent *extent = range;
    guint64 wanted = *(const guint64 *)address;
    return (extent->address > wanted) - (extent->address + extent->size < wanted);
}

/* A function that the linker dropped keeps its lines, from address 0 on, where they would overlay
 * other code. Returns TkExtent rows in order. */
static GArray *find_kept_ranges(const TkDebugInfo *source, Dwarf_Die *unit, Dwarf_Addr bias) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(TkExtent));
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
        if (tk_image_memory(source->image, start + bias) == TK_MEMORY_CODE)
            g_array_append_vals(ranges, &(TkExtent){start + bias, end - start}, 1);
    }
    g_array_sort(ranges, tk_extent_compare);
    return ranges;
}

static void read_unit(TkDebugInfo *source, GHashTable *numbers, Dwarf_Die *unit, Dwarf_Addr bias) {
    Dwarf_Lines *lines = NULL;
    size_t count = 0;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    g_autoptr(GArray) kept = find_kept_ranges(source, unit, bias);
    const char *previous_name = NULL;
    guint32 file = 0;
    for (size_t index = 0; index < count; index++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, index);
        const char *name = dwarf_linesrc(line, NULL, NULL);
        Dwarf_Addr address = 0;
        int number = 0;
        bool is_end = false;
        if (!name || dwarf_lineaddr(line, &address) != 0 || dwarf_lineno(line, &number) != 0 ||
            dwarf_lineendsequence(line, &is_end) != 0 ||
            !g_array_binary_search(kept, &(guint64){address + bias}, compare_with_range, NULL))
            continue;
        if (name != previous_name)
            file = number_file(source, numbers, folder, name);
        previous_name = name;
        Row row = {address + bias, {file, is_end ? 0 : number}, is_end};
        g_array_append_val(source->rows, row);
    }
}

TkDebugInfo *tk_debug_info_new(const TkImage *image) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    TkDebugInfo *source = g_new(TkDebugInfo, 1);
    *source = (TkDebugInfo){image, dwfl_begin(&callbacks), NULL, tk_strings_new(),
                            g_array_new(FALSE, FALSE, sizeof(Row))};
    source->module = dwfl_report_elf(source->session, image->path, image->path, -1, 0, true);
    dwfl_report_end(source->session, NULL, NULL);

    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(source->module, unit, &bias));)
        read_unit(source, numbers, unit, bias);
    g_array_sort(source->rows, compare_rows);
    return source;
}

void tk_debug_info_free(TkDebugInfo *source) {
    dwfl_end(source->session);
    g_ptr_array_unref(source->files);
    g_array_unref(source->rows);
    g_free(source);
}

void tk_debug_info_symbols(const TkDebugInfo *source, GArray *extents) {
    /* A symbol table has its local symbols first. */
    for (int index = dwfl_module_getsymtab(source->module) - 1; index > 0; index--) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name =
            dwfl_module_getsym_info(source->module, index, &symbol, &address, NULL, NULL, NULL);
        if (!name || !*name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
            symbol.st_shndx == SHN_UNDEF)
            continue;
        TkExtent extent = {address, symbol.st_size, name};
        g_array_append_val(extents, extent);
    }
}

GPtrArray *tk_debug_info_files(const TkDebugInfo *source) {
    return source->files;
}

static const Row *row_at(const TkDebugInfo *source, guint index) {
    return &g_array_index(source->rows, Row, index);
}

static guint rows_up_to(const TkDebugInfo *source, guint64 address) {
    guint low = 0;
    guint high = source->rows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (row_at(source, middle)->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

TkFlowPlace tk_debug_info_place(const TkDebugInfo *source, guint64 address) {
    guint count = rows_up_to(source, address);
    return count > 0 ? row_at(source, count - 1)->place : (TkFlowPlace){0};
}

TkFlowPlace tk_debug_info_function_place(const TkDebugInfo *source, guint64 address) {
    TkFlowPlace place = tk_debug_info_place(source, address);
    for (guint count = rows_up_to(source, address);
         count > 0 && row_at(source, count - 1)->address == address; count--) {
        if (row_at(source, count - 1)->place.line)
            place = row_at(source, count - 1)->place;
    }
    return place;
}
