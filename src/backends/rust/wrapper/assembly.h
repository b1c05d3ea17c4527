/* Makes rustc's assembly like that of a C compiler, so that it can get the same probes. */
#pragma once

#include <glib.h>

/* `bitcode` is the same code as the text of LLVM's, whose comments spell out the symbols. */
GString *tk_rust_assembly(const char *assembly, const char *bitcode);
