#include "backends/rust/wrapper/assembly.h"

#include "backends/native/instrument/assembly.h"
#include "util/strings.h"

#include <stdio.h>
#include <stdlib.h>

#define BY_TABLE "@GOTPCREL(%rip)"

enum {
    HASH_LENGTH = sizeof "17h0123456789abcdefE" - 1
};

/* What a failed check of the compiler's own calls. */
static const char *const reports[] = {
    "core::panicking::panic_const", "core::panicking::panic_bounds_check",
    "core::panicking::panic_misaligned", "core::panicking::panic_null", NULL};
/* What the compiler calls by itself. */
static const char *const helpers[] = {"core::ptr::drop_in_place", "core::panicking::",
                                      "core::fmt::rt::", "core::fmt::Arguments", NULL};
static const char *const library_folders[] = {"/rustc/",        "/rust/deps/",     "/lib/rustlib/",
                                              "/registry/src/", "/git/checkouts/", NULL};

/* A symbol holds a hash of its crate's build, so a library's functions would be others in its own
 * tests. A function that writes its result to memory must not be left out by a mutant, or the
 * caller would read what happens to lie there. */
static void name_symbol(GString *output, const char *line, const char *name) {
    const char *at = strchr(line, '@');
    g_autofree char *symbol = at ? tk_assembly_first_symbol(at + 1) : NULL;
    if (!symbol)
        return;
    if (*symbol == '"')
        g_strstrip(g_strdelimit(symbol, "\"", ' '));
    gboolean has_hash = g_str_has_prefix(symbol, "_ZN") && strlen(symbol) > HASH_LENGTH;
    g_autofree char *plain = has_hash ? g_strndup(symbol, strlen(symbol) - HASH_LENGTH) : NULL;
    name = name ? name : plain;
    if (!name)
        return;
    const char *role = tk_has_any_prefix(name, reports) ? TK_CALLEE_REPORT
                       : tk_has_any_prefix(name, helpers) || strstr(line, " sret(")
                           ? TK_CALLEE_HELPER
                           : "";
    g_string_append_printf(output, TK_NAME_COMMENT "%s\t%s\t%s\n", symbol, role, name);
}

static void name_symbols(GString *output, const char *bitcode) {
    g_autofree char *text = g_strdup(bitcode);
    const char *name = NULL;
    const char *definition = "";
    for (char *rest = text, *line = NULL; (line = strsep(&rest, "\n"));) {
        definition = g_str_has_prefix(line, "define ") ? line : definition;
        if (g_str_has_prefix(line, "; call test::test_main_static"))
            name_symbol(output, definition, TK_HARNESS_NAME);
        if (*line == '@' || g_str_has_prefix(line, "define ") || g_str_has_prefix(line, "declare "))
            name_symbol(output, line, name);
        if (!g_str_has_prefix(line, "; Function Attrs:"))
            name = g_str_has_prefix(line, "; ") ? line + strlen("; ") : NULL;
    }
    static const char *const copiers[] = {"memcpy", "memmove", "memset"};
    for (gsize index = 0; index < G_N_ELEMENTS(copiers); index++)
        g_string_append_printf(output, TK_NAME_COMMENT "%s\t" TK_CALLEE_HELPER "\t%s\n",
                               copiers[index], copiers[index]);
}

/* Closures of one function share a name, and may differ only by a string. */
static void name_string(GString *output, const char *const *lines) {
    if (g_str_has_prefix(lines[0], ".L") && g_str_has_suffix(lines[0], ":") && lines[1] &&
        g_str_has_prefix(lines[1], "\t.asci") && lines[2] && g_str_has_prefix(lines[2], "\t.size"))
        g_string_append_printf(output, TK_NAME_COMMENT "%.*s\t\t%x\n", (int)strlen(lines[0]) - 1,
                               lines[0], g_str_hash(lines[1]));
}

/* GNU as takes a folder apart from a name only with DWARF 5. */
static char *join_file_directive(const char *line) {
    const char *gap = strstr(line, "\" \"");
    if (!gap)
        return g_strdup(line);
    const char *name = gap + strlen("\" \"");
    return *name == '/' ? g_strdup_printf("%.*s\"%s", (int)strcspn(line, "\""), line, name)
                        : g_strdup_printf("%.*s/%s", (int)(gap - line), line, name);
}

static gboolean is_in_library(const char *directive) {
    const char *const *folder = library_folders;
    while (*folder && !strstr(directive, *folder))
        folder++;
    return *folder != NULL;
}

static gpointer number_after(const char *line, const char *directive) {
    return g_str_has_prefix(line, directive)
               ? GSIZE_TO_POINTER(1 + strtoul(line + strlen(directive), NULL, 10))
               : NULL;
}

/* Most functions are the standard library's generics. One without places gets no probes. */
static void drop_places_of_libraries(GStrv lines) {
    g_autoptr(GHashTable) own_files = g_hash_table_new(NULL, NULL);
    GStrv start = lines;
    gboolean is_own = FALSE;
    for (; *lines; lines++) {
        gpointer file = number_after(*lines, "\t.file\t");
        if (file && strchr(*lines, '"') > *lines + strlen("\t.file\t") && !is_in_library(*lines))
            g_hash_table_add(own_files, file);
        file = number_after(*lines, "\t.loc\t");
        is_own |= file && g_hash_table_contains(own_files, file) &&
                  !g_str_has_prefix(*lines + strcspn(*lines, " "), " 0 ");
        if (!g_str_equal(*lines, "\t.cfi_endproc"))
            continue;
        for (; start < lines; start++) {
            if (!is_own && number_after(*start, "\t.loc\t"))
                **start = '\0';
        }
        is_own = FALSE;
    }
}

/* LLVM may load a callee into a register first, and its name would be lost. */
static void join_calls(GStrv lines, GStringChunk *texts) {
    for (GStrv load = NULL; *lines; lines++) {
        if (load && g_str_equal(*lines, "\tcallq\t*%rax")) {
            const char *address = *load + strlen("\tmovq\t");
            g_autofree char *call =
                g_strdup_printf("\tcallq\t*%.*s", (int)strcspn(address, ","), address);
            *lines = g_string_chunk_insert(texts, call);
            **load = '\0';
        }
        if (g_str_has_prefix(*lines, "\tmovq\t") && g_str_has_suffix(*lines, BY_TABLE ", %rax"))
            load = lines;
        else if (tk_has_any_prefix(*lines, (const char *[]){".LBB", "\tcall", "\tj", NULL}) ||
                 strstr(*lines, "ax") || strstr(*lines, "%al"))
            load = NULL;
    }
}

/* A function is reached through a table where its crate exports it, and else directly. That differs
 * between a library and its own tests, so each use gets the form that is valid in both. The linker
 * makes either direct. Returns NULL for any other line. */
static char *spell_reference(const char *line) {
    if (g_str_has_prefix(line, "\tcallq\t*") && g_str_has_suffix(line, BY_TABLE)) {
        const char *symbol = line + strlen("\tcallq\t*");
        return g_strdup_printf("\tcallq\t%.*s@PLT", (int)(strlen(symbol) - strlen(BY_TABLE)),
                               symbol);
    }
    const char *symbol = g_str_has_prefix(line, "\tleaq\t_") ? line + strlen("\tleaq\t") : "";
    int length = (int)strcspn(symbol, "(+-@");
    return g_str_has_prefix(symbol + length, "(%rip)")
               ? g_strdup_printf("\tmovq\t%.*s@GOTPCREL%s", length, symbol, symbol + length)
               : NULL;
}

GString *tk_rust_assembly(const char *assembly, const char *bitcode) {
    GString *output = g_string_new(NULL);
    name_symbols(output, bitcode);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (char *rest = g_string_chunk_insert(texts, assembly); rest;)
        g_ptr_array_add(lines, strsep(&rest, "\n"));
    g_ptr_array_add(lines, NULL);
    drop_places_of_libraries((GStrv)lines->pdata);
    join_calls((GStrv)lines->pdata, texts);
    for (const char *const *line = (const char **)lines->pdata; *line; line++) {
        g_autofree char *changed =
            number_after(*line, "\t.file\t") ? join_file_directive(*line) : spell_reference(*line);
        name_string(output, line);
        g_string_append_c(g_string_append(output, changed ? changed : *line), '\n');
    }
    return output;
}
