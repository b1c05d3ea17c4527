/* The unmodified programs and libraries that a recording has met, each analysed once. */
#pragma once

#include "backends/native/binary/program.h"
#include "backends/native/valgrind/callgrind_trace.h"
#include "record/inventory.h"

typedef struct TkBinaries TkBinaries;
typedef struct TkBinary TkBinary;

/* `inventory` must outlive the result. */
TkBinaries *tk_binaries_new(TkInventory *inventory);
void tk_binaries_free(TkBinaries *binaries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkBinaries, tk_binaries_free)

/* NULL, without an error, for a file that is left out. */
TkBinary *tk_binaries_find(TkBinaries *binaries, const TkTracedFile *file, GError **error);

const TkProgram *tk_binary_program(const TkBinary *binary);
/* These two are for a routine that ran, and give TK_NO_SITE for what is out of scope. */
const guint32 *tk_binary_block_sites(TkBinary *binary, guint routine);
/* Where the blocks are unknown, each instruction is one. */
guint32 tk_binary_instruction_site(TkBinary *binary, guint routine, guint32 offset);
