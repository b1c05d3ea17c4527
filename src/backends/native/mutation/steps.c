#include "backends/native/mutation/steps.h"

#include "backends/native/instrument/assembly.h"
#include "util/strings.h"

/* A line of C without what could be taken for an operator. A character keeps its quotes. */
#define NO_CODE                                                                                    \
    "//.*|/\\*.*?(\\*/|$)|[-=]>|(?<=\")(\\\\.|[^\"\\\\])+(?=\")|(?<=')(\\\\.|[^'\\\\])(?=')"

struct TkSourceLines {
    const TkSites *sites;
    GHashTable *files; /* by name, a GPtrArray of lines */
    GRegex *no_code;
};

TkSourceLines *tk_source_lines_new(const TkSites *sites) {
    TkSourceLines *lines = g_new(TkSourceLines, 1);
    *lines = (TkSourceLines){
        sites,
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
        g_regex_new(NO_CODE, G_REGEX_RAW, 0, NULL)};
    return lines;
}

void tk_source_lines_free(TkSourceLines *lines) {
    g_hash_table_unref(lines->files);
    g_regex_unref(lines->no_code);
    g_free(lines);
}

static const char *line_at(TkSourceLines *lines, TkPlace place) {
    const TkSource *source = g_hash_table_lookup(tk_sites_sources(lines->sites), place.file);
    GPtrArray *own = source ? g_hash_table_lookup(lines->files, source->file) : NULL;
    if (source && !own) {
        own = tk_strings_new();
        g_auto(GStrv) texts = g_strsplit(source->text->str, "\n", -1);
        for (GStrv text = texts; *text; text++)
            g_ptr_array_add(own,
                            g_regex_replace_literal(lines->no_code, *text, -1, 0, "", 0, NULL));
        g_hash_table_insert(lines->files, (char *)source->file, own);
    }
    return own && place.line > 0 && place.line <= own->len ? own->pdata[place.line - 1] : NULL;
}

static guint32 find_site(const TkMutatedFunction *function, TkSitePart part, guint ordinal) {
    g_autofree char *name = tk_site_name(function->function, part, ordinal, "");
    return tk_sites_find(function->sites, name);
}

/* The name that one of a site's places has for a file of the project's; or NULL. */
static const char *name_among_places(const TkSites *sites, guint32 number, const char *path) {
    const TkSite *site = number == TK_NO_SITE ? NULL : tk_sites_get(sites, number);
    for (guint index = 0; site && index < site->place_count; index++) {
        const char *name = site->places[index].file;
        if (g_str_has_suffix(path, name) &&
            (*name != '/' || g_str_equal(name, site->function->file)))
            return name;
    }
    return NULL;
}

/* A site has only the places that are under test. Test code has sites only for inlined code. */
static const char *file_under_test(const TkMutatedFunction *function, const TkWireRun *run) {
    const char *path = function->description->files->pdata[run->file];
    guint32 block = run->file == 0 ? 0 : run->block;
    return name_among_places(function->sites, g_array_index(function->blocks, guint32, block),
                             path);
}

static const char *string_at(const TkImage *image, guint64 address) {
    const guint8 *byte = NULL;
    for (guint64 next = address; (byte = tk_image_bytes(image, next, 1)) && *byte; next++)
        continue;
    return byte ? (const char *)tk_image_bytes(image, address, 1) : NULL;
}

static guint find_opcode(const cs_insn *instruction) {
    guint position = 0;
    while (position + 1 < instruction->size && instruction->bytes[position] &&
           (strchr("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", instruction->bytes[position]) ||
            (instruction->bytes[position] & 0xf0) == 0x40))
        position++;
    return position;
}

static gboolean add_run(TkMutatedFunction *function, guint64 address, TkSourceLines *lines) {
    TkWireRun run;
    const guint8 *bytes = tk_image_bytes(function->image, address, sizeof run);
    if (!bytes)
        return FALSE;
    memcpy(&run, bytes, sizeof run);
    guint64 next = address + run.start;
    gsize size = run.size;
    bytes = tk_image_bytes(function->image, next, size);
    if (!bytes || run.block >= function->blocks->len ||
        run.file >= function->description->files->len)
        return FALSE;
    TkStep step = {.block = run.block,
                   .place = {file_under_test(function, &run), run.line},
                   .comparison = run.comparison
                                     ? find_site(function, TK_PART_COMPARISON, run.comparison - 1)
                                     : TK_NO_SITE};
    step.line = step.place.file ? line_at(lines, step.place) : NULL;
    GArray *steps = function->steps;
    /* An instruction that Capstone does not know ends what can be mutated of this run. */
    for (cs_insn *decoded = NULL; size > 0; step.comparison = TK_NO_SITE) {
        decoded = cs_malloc(function->capstone);
        if (!cs_disasm_iter(function->capstone, &bytes, &size, &next, decoded)) {
            cs_free(decoded, 1);
            break;
        }
        const TkStep *last = steps->len ? &g_array_index(steps, TkStep, steps->len - 1) : NULL;
        step.ordinal = last && last->block == step.block ? last->ordinal + 1 : 0;
        step.instruction = decoded;
        step.x86 = &decoded->detail->x86;
        step.opcode = find_opcode(decoded);
        if (size == 0 && run.callee && decoded->id == X86_INS_CALL)
            step.callee = string_at(function->image, address + run.callee);
        step.gives_result = size == 0 && run.gives_result;
        g_array_append_val(steps, step);
    }
    return TRUE;
}

/* The compiler's own helpers, and what ends a program whose assertion has failed. */
static gboolean is_helper(const char *callee) {
    static const char *const helpers[] = {
        "__stack_chk", "__asan",    "__ubsan",       "__tsan",         "__msan",      "__cxa_",
        "_Unwind_",    "__tls_get", "__clang_",      "__gcov",         "__sanitizer", "__morestack",
        "mcount",      "_mcount",   "__assert_fail", TK_CALLEE_HELPER, NULL};
    return callee && (tk_has_any_prefix(callee + (*callee == '*'), helpers) ||
                      strstr(callee, "@tlscall") || strstr(callee, "@TLSCALL"));
}

/* Leaves alone the blocks that only report the failure of such a check, and the branches to them.
 */
static void spare_checks(const TkMutatedFunction *function) {
    g_autofree gboolean *reports = g_new0(gboolean, function->blocks->len);
    g_autofree gboolean *checks = g_new0(gboolean, function->blocks->len);
    TkStep *steps = &g_array_index(function->steps, TkStep, 0);
    for (guint index = 0; index < function->steps->len; index++) {
        const char *callee = steps[index].callee;
        if (!is_helper(callee))
            continue;
        steps[index].place.file = NULL;
        reports[steps[index].block] |=
            strstr(callee, "_fail") || strstr(callee, "san_report") || strstr(callee, "san_handle");
    }
    const GArray *edges = function->description->edges;
    for (guint index = 0; index < edges->len; index++) {
        TkFlowArc edge = g_array_index(edges, TkFlowArc, index);
        if (edge.from != TK_FLOW_ENTRY)
            checks[edge.from] |= reports[edge.to];
    }
    for (guint index = 0; index < function->steps->len; index++) {
        const char *name = steps[index].instruction->mnemonic;
        gboolean decides = *name == 'j' || g_str_equal(name, "cmp") || g_str_equal(name, "test");
        if (reports[steps[index].block] || (checks[steps[index].block] && decides))
            steps[index].place.file = NULL;
    }
}

gboolean tk_steps_read(TkMutatedFunction *function, guint64 address, TkSourceLines *lines) {
    const TkDescription *description = function->description;
    function->steps = g_array_new(FALSE, FALSE, sizeof(TkStep));
    function->blocks = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint block = 0; block < description->blocks->len; block++)
        g_array_append_vals(function->blocks, &(guint32){find_site(function, TK_PART_BLOCK, block)},
                            1);
    guint64 runs = address + tk_wire_runs_offset(&description->header);
    for (guint32 index = 0; index < description->header.runs; index++) {
        if (!add_run(function, runs + index * sizeof(TkWireRun), lines))
            return FALSE;
    }
    spare_checks(function);
    return TRUE;
}

void tk_steps_clear(TkMutatedFunction *function) {
    for (guint index = 0; index < function->steps->len; index++)
        cs_free(g_array_index(function->steps, TkStep, index).instruction, 1);
    g_array_unref(function->steps);
    g_array_unref(function->blocks);
}
