/* What an image tells of its source: symbols and lines. They come from the file itself, or from one
 * that is installed for its build id under /usr/lib/debug. No server is asked. */
#pragma once

#include "backends/native/binary/image.h"

typedef struct {
    guint64 address;
    guint64 size;       /* 0 if unknown */
    const char *symbol; /* or NULL */
} TkExtent;

/* By address. */
int tk_extent_compare(gconstpointer first, gconstpointer second);

typedef struct TkDebugInfo TkDebugInfo;

/* Never fails: what cannot be read is missing. */
TkDebugInfo *tk_debug_info_new(const TkImage *image);
void tk_debug_info_free(TkDebugInfo *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkDebugInfo, tk_debug_info_free)

/* Appends a TkExtent for each function's symbol, global ones first. The source owns the names. */
void tk_debug_info_symbols(const TkDebugInfo *source, GArray *extents);

/* The paths that places refer to; empty without debug information. Some may be relative. */
GPtrArray *tk_debug_info_files(const TkDebugInfo *source);
/* Several lines can begin at one address. An instruction belongs to the last, and a function that
 * starts there to the first. */
TkFlowPlace tk_debug_info_place(const TkDebugInfo *source, guint64 address);
TkFlowPlace tk_debug_info_function_place(const TkDebugInfo *source, guint64 address);
