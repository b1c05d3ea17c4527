/* `llvm-cov export`, as a stream through YAJL, since it may be gigabytes. Only "files" is read. A
 * segment starts where the count changes, and lasts until the next: each that has a count is a
 * block. The sides of branches are arcs. */
#include "formats/coverage/readers.h"
#include "formats/input.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/strings.h"

#include <string.h>
#include <yajl/yajl_parse.h>

enum {
    CHUNK_SIZE = 1 << 16,
    LONGEST_VALUE = 1 << 20, /* YAJL holds each whole */
    DEEPEST = 32,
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
    guint depth;           /* the brackets that are open */
    Key keys[DEEPEST + 1]; /* at each depth */
    gsize bytes_since_value;
    const char *refusal; /* why the reading was stopped */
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
    TkCoveredFile *file =
        tk_covered_file(coverage->files, reader->file_name ? reader->file_name : "", NULL);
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

static gboolean is_in_row(const Reader *reader) {
    Key key = reader->keys[FILE_DEPTH];
    return reader->depth == FILE_DEPTH + 2 && reader->keys[FILE_DEPTH - 2] == KEY_FILES &&
           (key == KEY_SEGMENTS || key == KEY_BRANCHES);
}

static gboolean says(const guchar *text, gsize length, const char *word) {
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

/* YAJL calls these. Each returns whether it should go on. */

static int take_key(void *data, const guchar *text, gsize length) {
    Reader *reader = data;
    Key key = KEY_TYPE;
    while (key > KEY_OTHER && !says(text, length, key_names[key]))
        key--;
    reader->keys[reader->depth] = key;
    reader->has_segments |= key == KEY_SEGMENTS;
    reader->bytes_since_value = 0;
    return TRUE;
}

static int take_string(void *data, const guchar *text, gsize length) {
    Reader *reader = data;
    reader->is_damaged |= is_in_row(reader);
    if (reader->depth == FILE_DEPTH && reader->keys[FILE_DEPTH] == KEY_FILENAME) {
        g_free(reader->file_name);
        reader->file_name = g_strndup((const char *)text, length);
    }
    if (reader->depth == 1 && reader->keys[1] == KEY_TYPE)
        reader->is_export = says(text, length, "llvm.coverage.json.export");
    reader->bytes_since_value = 0;
    return TRUE;
}

static int take_cell(Reader *reader, guint64 number) {
    if (reader->row_length < LONGEST_ROW)
        reader->row.numbers[reader->row_length++] = number;
    reader->bytes_since_value = 0;
    return TRUE;
}

/* YAJL's own integers stop short of a count's 64 bits. */
static int take_number(void *data, const char *text, gsize length) {
    Reader *reader = data;
    guint64 number = 0;
    gboolean is_count = TRUE;
    for (gsize index = 0; is_count && index < length; index++)
        is_count = g_ascii_isdigit(text[index]) && g_uint64_checked_mul(&number, number, 10) &&
                   g_uint64_checked_add(&number, number, text[index] - '0');
    reader->is_damaged |= !is_count && is_in_row(reader);
    return take_cell(reader, number);
}

static int take_boolean(void *data, int value) {
    return take_cell(data, value != 0);
}

static int take_null(void *data) {
    return take_cell(data, 0);
}

static int open_bracket(void *data) {
    Reader *reader = data;
    if (reader->depth == DEEPEST) {
        reader->refusal = "it is nested too deeply, past the limit of 32";
        return FALSE;
    }
    reader->keys[++reader->depth] = KEY_OTHER;
    reader->row_length = 0;
    reader->row.branch = (Branch){0};
    reader->bytes_since_value = 0;
    return TRUE;
}

static gboolean is_in_file(const Reader *reader) {
    return reader->depth >= FILE_DEPTH && reader->keys[FILE_DEPTH - 2] == KEY_FILES;
}

static int close_array(void *data) {
    Reader *reader = data;
    reader->is_damaged |= reader->row.branch.line == 0 && is_in_row(reader);
    if (is_in_file(reader))
        finish_row(reader, reader->depth - FILE_DEPTH);
    reader->depth--;
    return TRUE;
}

static int close_object(void *data) {
    Reader *reader = data;
    if (is_in_file(reader) && reader->depth == FILE_DEPTH)
        finish_file(reader);
    else if (is_in_file(reader) && reader->depth == FILE_DEPTH + 2)
        finish_expansion(reader);
    reader->depth--;
    return TRUE;
}

static const yajl_callbacks callbacks = {
    .yajl_null = take_null,
    .yajl_boolean = take_boolean,
    .yajl_number = take_number,
    .yajl_string = take_string,
    .yajl_start_map = open_bracket,
    .yajl_map_key = take_key,
    .yajl_end_map = close_object,
    .yajl_start_array = open_bracket,
    .yajl_end_array = close_array,
};

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(yajl_handle, yajl_free, NULL)

/* A `size` of 0 ends the document. */
static gboolean feed(Reader *reader, yajl_handle parser, const char *text, gsize size,
                     GError **error) {
    reader->bytes_since_value += size;
    yajl_status status =
        size > 0 ? yajl_parse(parser, (const guchar *)text, size) : yajl_complete_parse(parser);
    if (reader->bytes_since_value > LONGEST_VALUE)
        reader->refusal = "a value does not end within 1 MiB";
    if (status == yajl_status_ok && !reader->refusal)
        return TRUE;
    guchar *cause = yajl_get_error(parser, FALSE, NULL, 0);
    tk_fail_with(error, TK_ERROR_DAMAGED, "not JSON in UTF-8, or damaged: %s",
                 reader->refusal ? reader->refusal : g_strchomp((char *)cause));
    yajl_free_error(parser, cause);
    return FALSE;
}

static gboolean parse(Reader *reader, TkInput *input, GError **error) {
    g_auto(yajl_handle) parser = yajl_alloc(&callbacks, NULL, reader);
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    const gsize mark = strlen(TK_BYTE_ORDER_MARK);
    gssize size = 1;
    for (gboolean is_first = TRUE; size > 0; is_first = FALSE) {
        size = tk_input_read(input, chunk, CHUNK_SIZE, error);
        gsize start =
            is_first && size > (gssize)mark && memcmp(chunk, TK_BYTE_ORDER_MARK, mark) == 0 ? mark
                                                                                            : 0;
        if (size >= 0 && !feed(reader, parser, chunk + start, size - start, error)) {
            g_prefix_error(error, "%s: ", tk_input_name(input));
            return FALSE;
        }
    }
    return size == 0;
}

static gboolean check_content(const Reader *reader, const char *path, GError **error) {
    if (!reader->is_export)
        return tk_fail_with(error, TK_ERROR_WRONG_FORMAT, "%s: not the JSON of \"llvm-cov export\"",
                            path);
    if (!reader->has_segments)
        return tk_fail(error, "%s: it has no segments: export it without -summary-only", path);
    return !reader->is_damaged ||
           tk_fail_with(error, TK_ERROR_DAMAGED,
                        "%s: damaged: a segment or a branch holds what is no count, or has no line",
                        path);
}

gboolean tk_llvm_cov_read(TkCoverage *coverage, const char *path, GError **error) {
    g_autoptr(TkInput) input = tk_input_open(path, error);
    g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GArray) macro_branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    Reader reader = {coverage, .segments = segments, branches, macro_branches};
    tk_coverage_enter_test(coverage, NULL);
    gboolean is_read = input && parse(&reader, input, error) && check_content(&reader, path, error);
    g_free(reader.file_name);
    return is_read;
}
