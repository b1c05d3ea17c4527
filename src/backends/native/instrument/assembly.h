/* A compiler's x86-64 assembly output, as a list of classified lines.
 *
 * Only the regular AT&T syntax that gcc and clang write is understood. What the programmer wrote
 * in `asm` statements is carried along without being interpreted. */
#pragma once

#include <glib.h>

/* Where symbols differ from build to build, a comment gives each a name that does not. After this
 * come the symbol, its role as a callee, which may be empty, and the name, split by tabs. */
#define TK_NAME_COMMENT "# testkin name\t"
/* The roles: no mutant leaves out its call; and it only reports that the compiler's check has
 * failed. */
#define TK_CALLEE_HELPER "__testkin_helper"
#define TK_CALLEE_REPORT "__testkin_helper_fail"
/* The name of a main function that the compiler has written to run the tests. */
#define TK_HARNESS_NAME "__testkin_harness"

typedef struct {
    const char *name;
    const char *role;
} TkSymbolName;

typedef enum {
    TK_LINE_OTHER, /* comments, debug information, directives that lay down no code or data */
    TK_LINE_LABEL,
    TK_LINE_INSTRUCTION,
    TK_LINE_INLINE, /* part of an `asm` statement */
    TK_LINE_DATA_LABEL,
    TK_LINE_DATA,
} TkLineKind;

typedef struct {
    guint32 file; /* a key of TkAssembly.files */
    guint32 line; /* 0 if unknown */
} TkAssemblyPlace;

typedef struct {
    const char *text;
    const char *word; /* the label, the mnemonic without prefixes, or the directive */
    const char *operands;
    TkLineKind kind;
    TkAssemblyPlace place;
} TkLine;

/* The lines [first, end) from a function's label to its `.size`, cold part included. */
typedef struct {
    const char *symbol;
    guint first;
    guint end;
    TkAssemblyPlace place;
} TkAssemblyFunction;

typedef struct {
    GArray *lines;           /* of TkLine */
    GArray *functions;       /* of TkAssemblyFunction: those that can be instrumented */
    GHashTable *files;       /* file number -> absolute path */
    GHashTable *data_labels; /* name -> index of its line */
    GHashTable *aliases;     /* name -> what `.set` made it */
    /* Code labels that are reached otherwise than by a direct jump or a switch: landing pads,
     * and the targets of computed and `asm` gotos. */
    GHashTable *arrivals;
    GHashTable *tail_called; /* symbols */
    GHashTable *names;       /* symbol -> TkSymbolName */
    GStringChunk *strings;
} TkAssembly;

/* Relative source paths are taken to start in the working folder, as they do for the compiler. */
TkAssembly *tk_assembly_parse(const char *text, gsize size, GError **error);
void tk_assembly_free(TkAssembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkAssembly, tk_assembly_free)

static inline const TkLine *tk_assembly_line(const TkAssembly *assembly, guint index) {
    return &g_array_index(assembly->lines, TkLine, index);
}

/* The lines [*first, *end) of data under a label; FALSE if it labels no data in this file. */
gboolean tk_assembly_data(const TkAssembly *assembly, const char *label, guint *first, guint *end);

/* The next symbol in `*cursor`, which moves past it; NULL at the end. Skips registers, numbers
 * and relocation names. The caller frees it. */
char *tk_assembly_next_symbol(const char **cursor);

static inline char *tk_assembly_first_symbol(const char *text) {
    return tk_assembly_next_symbol(&text);
}
