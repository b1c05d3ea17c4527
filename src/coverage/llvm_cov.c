/* `llvm-cov export`, as a stream. Only "files" is read. A segment starts where the count changes,
 * and lasts until the next: each that has a count is a block. The sides of branches are arcs. */
#include "coverage/readers.h"
#include "formats/input.h"
#include "source/tokens.h"
#include "suite/error.h"

#include <string.h>
#include <yajl/yajl_parse.h>

enum {
    CHUNK_SIZE = 1 << 16,
    DEEPEST_VALUE = 32,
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
    guint depth;
    Key keys[DEEPEST_VALUE + 1]; /* at each depth */
    union {
        guint64 numbers[LONGEST_ROW];
        Segment segment;
        Branch branch;
    } row;
    guint row_length;
    /* Of the file in hand, whose keys may come in any order. */
    GString *file_name;
    GArray *segments;
    GArray *branches;
    GArray *macro_branches; /* of the expansion in hand */
    Branch expansion;
    gboolean has_segments;
    gboolean is_export;
    const char *fault;
} Reader;

static gboolean is_in_file(const Reader *reader) {
    return reader->depth >= FILE_DEPTH && reader->keys[FILE_DEPTH - 2] == KEY_FILES;
}

static gboolean check_line(Reader *reader, guint64 line) {
    if (line > TK_LAST_LINE)
        reader->fault = "a line number is beyond the limit";
    return line <= TK_LAST_LINE;
}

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
    TkCoveredFile *file =
        tk_covered_file(coverage->files, reader->file_name->str, TK_NAMED_BY_PATH);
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

static int add_to_row(Reader *reader, guint64 number) {
    if (reader->row_length < LONGEST_ROW)
        reader->row.numbers[reader->row_length++] = number;
    return TRUE;
}

static int on_boolean(void *reader, int value) {
    return add_to_row(reader, value);
}

static int on_number(void *reader, const char *text, size_t length) {
    guint64 number = 0;
    for (size_t index = 0; index < length && g_ascii_isdigit(text[index]); index++)
        number = number * 10 + (text[index] - '0');
    return add_to_row(reader, number);
}

static int on_string(void *data, const guchar *text, size_t length) {
    Reader *reader = data;
    if (reader->depth == FILE_DEPTH && reader->keys[FILE_DEPTH] == KEY_FILENAME)
        g_string_append_len(g_string_truncate(reader->file_name, 0), (const char *)text,
                            (gssize)length);
    if (reader->depth == 1 && reader->keys[1] == KEY_TYPE)
        reader->is_export = g_strstr_len((const char *)text, (gssize)length, "llvm.cov") != NULL;
    return TRUE;
}

static int on_key(void *data, const guchar *text, size_t length) {
    Reader *reader = data;
    Key key = KEY_TYPE;
    while (key > KEY_OTHER &&
           (strlen(key_names[key]) != length || memcmp(key_names[key], text, length) != 0))
        key--;
    reader->keys[reader->depth] = key;
    reader->has_segments |= key == KEY_SEGMENTS;
    return TRUE;
}

static int on_start(void *data) {
    Reader *reader = data;
    if (reader->depth == DEEPEST_VALUE) {
        reader->fault = "it is nested too deeply to be llvm-cov's";
        return FALSE;
    }
    reader->keys[++reader->depth] = KEY_OTHER;
    reader->row_length = 0;
    reader->row.branch = (Branch){0};
    return TRUE;
}

static int on_object_end(void *data) {
    Reader *reader = data;
    if (is_in_file(reader) && reader->depth == FILE_DEPTH)
        finish_file(reader);
    else if (is_in_file(reader) && reader->depth == FILE_DEPTH + 2)
        finish_expansion(reader);
    reader->depth--;
    return TRUE;
}

static int on_array_end(void *data) {
    Reader *reader = data;
    guint below = is_in_file(reader) ? reader->depth - FILE_DEPTH : 0;
    Key key = reader->keys[FILE_DEPTH];
    Key inner = key == KEY_EXPANSIONS ? reader->keys[FILE_DEPTH + 2] : KEY_OTHER;
    reader->depth--;
    if (below == 2 && key == KEY_SEGMENTS)
        g_array_append_val(reader->segments, reader->row.segment);
    else if (below == 2 && key == KEY_BRANCHES)
        g_array_append_val(reader->branches, reader->row.branch);
    else if (below == 4 && inner == KEY_BRANCHES)
        g_array_append_val(reader->macro_branches, reader->row.branch);
    else if (below == 3 && inner == KEY_SOURCE_REGION)
        reader->expansion = reader->row.branch;
    else
        return TRUE;
    return check_line(reader, reader->row.numbers[0]);
}

static gboolean parse(Reader *reader, TkInput *input, GError **error) {
    static const yajl_callbacks callbacks = {.yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_start,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_start,
                                             .yajl_end_array = on_array_end};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, reader);
    yajl_status status = yajl_status_ok;
    char chunk[CHUNK_SIZE];
    gssize size = tk_input_read(input, chunk, sizeof chunk, error);
    gssize mark = (gssize)strlen(TK_BYTE_ORDER_MARK);
    gssize start = size >= mark && memcmp(chunk, TK_BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    for (; size > 0 && status == yajl_status_ok; start = 0) {
        status = yajl_parse(parser, (guchar *)chunk + start, size - start);
        size = tk_input_read(input, chunk, sizeof chunk, error);
    }
    if (!*error && (status != yajl_status_ok || yajl_complete_parse(parser) != yajl_status_ok)) {
        guchar *cause = yajl_get_error(parser, FALSE, NULL, 0);
        tk_fail(error, "%s: not the JSON of \"llvm-cov export\" in UTF-8, or damaged: %s",
                tk_input_name(input), reader->fault ? reader->fault : g_strchomp((char *)cause));
        yajl_free_error(parser, cause);
    }
    yajl_free(parser);
    return *error == NULL;
}

gboolean tk_llvm_cov_read(TkCoverage *coverage, const char *path, GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    g_autoptr(GString) file_name = g_string_new(NULL);
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GArray) macro_branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    Reader reader = {coverage, .file_name = file_name, segments, branches, macro_branches};
    tk_coverage_enter_test(coverage, NULL);
    if (!input || !parse(&reader, input, error))
        return FALSE;
    if (!reader.is_export)
        return tk_fail(error, "%s: not the JSON of \"llvm-cov export\"", path);
    return reader.has_segments ||
           tk_fail(error, "%s: it has no segments: export it without -summary-only", path);
}
