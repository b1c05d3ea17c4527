/* A linked ELF file: its sections and its instructions. Addresses are those that the linker gave.
 * Nothing in the file is trusted. */
#pragma once

#include "backends/native/binary/instruction.h"

#include <libelf.h>

typedef enum {
    TK_MEMORY_NONE,
    TK_MEMORY_CODE,
    TK_MEMORY_STUBS, /* the linker's code for calling other files */
    TK_MEMORY_CONSTANTS,
    TK_MEMORY_IMPORTS, /* addresses that the loader fills in */
    TK_MEMORY_VARIABLES,
} TkMemoryKind;

typedef struct {
    guint64 address;
    guint64 size;
    const guint8 *bytes; /* NULL if the file holds none */
    const char *name;
    TkMemoryKind kind;
} TkImageSection;

typedef struct {
    char *path;
    GMappedFile *file;
    Elf *elf;
    const TkInstructionSet *instruction_set;
    gpointer decoder;
    gboolean is_position_independent;
    GArray *sections; /* of TkImageSection: those that are loaded, in order of address */
} TkImage;

/* The error tells a truncated file from one for another processor, and from one that is no ELF. */
TkImage *tk_image_open(const char *path, GError **error);
void tk_image_close(TkImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkImage, tk_image_close)

/* In hexadecimal; NULL if it has none. The caller frees it. */
char *tk_image_build_id(const TkImage *image);
TkMemoryKind tk_image_memory(const TkImage *image, guint64 address);
/* NULL unless one section holds all of them. They may not be aligned. */
const guint8 *tk_image_bytes(const TkImage *image, guint64 address, guint64 size);

/* FALSE if no known instruction starts at `address` and ends by `end`. */
gboolean tk_image_decode_one(const TkImage *image, guint64 address, guint64 end,
                             TkInstruction *instruction);
/* Appends TkInstruction rows, and returns where they end: short of `end` if some are not known. */
guint64 tk_image_decode(const TkImage *image, guint64 address, guint64 end, GArray *instructions);
