/* Tells the recorder which file this copy of the runtime was linked into, so that it can read the
 * machine code there. */
#include "backends/native/runtime/runtime.h"

#include <limits.h>
#include <link.h>

static TkWireOffset path_copy;
static uint64_t load_bias;

/* The loader has no name for the main program, and keeps a library's as it was asked for. */
static void copy_path(const char *name) {
    char path[PATH_MAX];
    long length = 0;
    if (!name || !*name) {
        length = tk_system_call(SYS_readlink, (long)"/proc/self/exe", (long)path, PATH_MAX - 1);
    } else if (*name != '/') {
        length = tk_system_call(SYS_getcwd, (long)path, PATH_MAX - 1, 0);
        if (length > 0)
            path[length - 1] = '/';
    }
    if (length < 0)
        return;
    for (; name && *name && length < PATH_MAX - 1; name++)
        path[length++] = *name;
    path[length] = '\0';
    path_copy = tk_mapping_copy(path, length + 1);
}

static int note_if_own(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (int index = 0; index < module->dlpi_phnum; index++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD &&
            (uint64_t)&load_bias - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            load_bias = module->dlpi_addr;
            if (tk_recording)
                copy_path(module->dlpi_name);
            return 1;
        }
    }
    return 0;
}

void tk_module_find(void) {
    dl_iterate_phdr(note_if_own, NULL);
}

uint64_t tk_module_load_bias(void) {
    return load_bias;
}

TkWireOffset tk_module_copy_description(const TkWireDescription *description) {
    TkWireOffset offset = tk_mapping_copy(description, description->size);
    TkWireDescription *copy = tk_mapping_at(offset);
    if (copy) {
        copy->module = path_copy;
        copy->address = (uint64_t)description - load_bias;
    }
    return offset;
}
