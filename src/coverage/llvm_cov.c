/* `llvm-cov export`, as a stream. Only "files" is read. A segment starts where the count changes,
 * and lasts until the next: each that has a count is a block. The sides of branches are arcs. */
#include "coverage/readers.h"
#include "formats/json_stream.h"
#include "source/tokens.h"
#include "suite/error.h"

#include <string.h>

enum {
    LONGEST_ROW = 6,
    FILE_DEPTH = 5, /* {"data": [{"files": [{ */
};

typedef enum {
    KEY_OTHER,
    KEY_FILES,
    KEY_FILENAME,
    KEY_SEGMENTS,
    KEY_BRANCHES,
    KEY_EXPANSIONS,
    KEY_SOURCE_REGION,
    KEY_TYPE,
} Key;

static const char *const key_names[] = {"",         "files",      "filename",      "segments",
                                        "branches", "expansions", "source_region", "type"};

typedef struct {
    guint64 line, column, count, has_count, is_entry, is_gap;
} Segment;

typedef struct {
    guint64 line, column, last_line, last_column, true_count, false_count;
} Branch;

typedef struct {
    TkCoverage *coverage;
    Key keys[TK_DEEPEST_JSON + 1]; /* at each depth */
    union {
        guint64 numbers[LONGEST_ROW];
        Segment segment;
        Branch branch;
    } row;
    guint row_length;
    /* Of the file in hand, whose keys may come in any order. */
    char *file_name;
    GArray *segments;
    GArray *branches;
    GArray *macro_branches; /* of the expansion in hand */
    Branch expansion;
    gboolean has_segments;
    gboolean is_export;
    gboolean is_damaged;
} Reader;

/* As in llvm-cov's own view, a segment counts for the lines that start within it, and for the one
 * where it starts only if a region does. Code that the preprocessor skipped has no lines. */
static void add_segments(Reader *reader, TkCoveredFile *file) {
    for (guint index = 0; index + 1 < reader->segments->len; index++) {
        const Segment *own = &g_array_index(reader->segments, Segment, index);
        const Segment *next = own + 1;
        gboolean starts_region = own->is_entry && !own->is_gap;
        guint first = own->line + !starts_region;
        guint last = next->line - (next->is_entry && !next->has_count && next->line > own->line);
        if (own->has_count && first <= last)
            tk_coverage_add_block(reader->coverage, file,
                                  starts_region ? (TkSpot){TK_PART_BLOCK, first, last, own->column}
                                                : (TkSpot){TK_PART_ENTRY, first, last},
                                  own->count);
    }
}

static void finish_file(Reader *reader) {
    TkCoverage *coverage = reader->coverage;
    TkCoveredFile *file = tk_covered_file(
        coverage->files, reader->file_name ? reader->file_name : "", TK_NAMED_BY_PATH);
    add_segments(reader, file);
    for (guint index = 0; index < reader->branches->len; index++) {
        const Branch *own = &g_array_index(reader->branches, Branch, index);
        /* Two conditions may start in one place, as in `a ? b : c` within `if`. */
        guint32 detail = (guint32)tk_hash_join(
            tk_hash_join(own->column << 32, own->last_line - own->line), own->last_column << 32);
        TkSpot from = {TK_PART_COMPARISON, own->line, .detail = detail};
        tk_coverage_add_arc(coverage, file, from, (TkSpot){TK_PART_TRUE, own->line, 0, detail},
                            own->true_count);
        tk_coverage_add_arc(coverage, file, from, (TkSpot){TK_PART_FALSE, own->line, 0, detail},
                            own->false_count);
    }
    g_array_set_size(reader->segments, 0);
    g_array_set_size(reader->branches, 0);
}

/* A macro's branches count where it is used. */
static void finish_expansion(Reader *reader) {
    for (guint index = 0; index < reader->macro_branches->len; index++) {
        Branch own = g_array_index(reader->macro_branches, Branch, index);
        own.line = reader->expansion.line;
        own.column = reader->expansion.column;
        own.last_line = own.line + index + 1;
        own.last_column = 0;
        g_array_append_val(reader->branches, own);
    }
    g_array_set_size(reader->macro_branches, 0);
}

static gboolean says(const TkJsonToken *token, const char *word) {
    return token->length == strlen(word) + 2 &&
           memcmp(token->text + 1, word, token->length - 2) == 0;
}

static void take_key(Reader *reader, const TkJsonToken *token) {
    Key key = KEY_TYPE;
    while (key > KEY_OTHER && !says(token, key_names[key]))
        key--;
    reader->keys[token->depth] = key;
    reader->has_segments |= key == KEY_SEGMENTS;
}

static gboolean is_in_row(const Reader *reader, const TkJsonToken *token) {
    Key key = reader->keys[FILE_DEPTH];
    return token->depth == FILE_DEPTH + 2 && reader->keys[FILE_DEPTH - 2] == KEY_FILES &&
           (key == KEY_SEGMENTS || key == KEY_BRANCHES);
}

static void take_string(Reader *reader, const TkJsonToken *token) {
    reader->is_damaged |= is_in_row(reader, token);
    if (token->depth == FILE_DEPTH && reader->keys[FILE_DEPTH] == KEY_FILENAME) {
        g_free(reader->file_name);
        reader->file_name = tk_json_token_text(token);
    }
    if (token->depth == 1 && reader->keys[1] == KEY_TYPE)
        reader->is_export = says(token, "llvm.coverage.json.export");
}

/* `below` counts the brackets within a file's own. */
static void finish_row(Reader *reader, guint below) {
    Key key = reader->keys[FILE_DEPTH];
    Key inner = key == KEY_EXPANSIONS ? reader->keys[FILE_DEPTH + 2] : KEY_OTHER;
    reader->row.numbers[0] = MIN(reader->row.numbers[0], TK_LAST_LINE - 1);
    if (below == 2 && key == KEY_SEGMENTS)
        g_array_append_val(reader->segments, reader->row.segment);
    else if (below == 2 && key == KEY_BRANCHES)
        g_array_append_val(reader->branches, reader->row.branch);
    else if (below == 4 && inner == KEY_BRANCHES)
        g_array_append_val(reader->macro_branches, reader->row.branch);
    else if (below == 3 && inner == KEY_SOURCE_REGION)
        reader->expansion = reader->row.branch;
}

static void take_token(Reader *reader, const TkJsonToken *token) {
    if (token->kind == TK_JSON_NUMBER) {
        if (reader->row_length < LONGEST_ROW)
            reader->row.numbers[reader->row_length++] = token->number;
    } else if (token->kind == TK_JSON_OPEN) {
        reader->keys[token->depth] = KEY_OTHER;
        reader->row_length = 0;
        reader->row.branch = (Branch){0};
    } else if (token->kind == TK_JSON_KEY) {
        take_key(reader, token);
    } else if (token->kind == TK_JSON_STRING) {
        take_string(reader, token);
    } else if (token->depth < FILE_DEPTH || reader->keys[FILE_DEPTH - 2] != KEY_FILES) {
        return;
    } else if (token->kind == TK_JSON_ARRAY_END) {
        reader->is_damaged |= reader->row.branch.line == 0 && is_in_row(reader, token);
        finish_row(reader, token->depth - FILE_DEPTH);
    } else if (token->depth == FILE_DEPTH) {
        finish_file(reader);
    } else if (token->depth == FILE_DEPTH + 2) {
        finish_expansion(reader);
    }
}

gboolean tk_llvm_cov_read(TkCoverage *coverage, const char *path, GError **error) {
    g_autoptr(TkJsonStream) stream = tk_json_stream_open(path, error);
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GArray) macro_branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    Reader reader = {coverage, .segments = segments, branches, macro_branches};
    tk_coverage_enter_test(coverage, NULL);
    for (TkJsonToken token = {0}; stream && tk_json_stream_next(stream, &token, error);)
        take_token(&reader, &token);
    g_free(reader.file_name);
    if (!*error && !reader.is_export)
        tk_fail(error, "%s: not the JSON of \"llvm-cov export\"", path);
    else if (!*error && !reader.has_segments)
        tk_fail(error, "%s: it has no segments: export it without -summary-only", path);
    else if (!*error && reader.is_damaged)
        tk_fail(error, "%s: damaged: a segment or a branch holds text, or has no line", path);
    return *error == NULL;
}
