/* LCOV's tracefiles. Lines are blocks, and the sides of branches and conditions are arcs. */
#include "formats/coverage/readers.h"
#include "formats/lines.h"
#include "source/tokens.h"
#include "util/error.h"

#include <string.h>

typedef struct {
    TkCoverage *coverage;
    TkLines *lines;
    char *test_name;
    TkCoveredFile *file; /* NULL between records */
} Reader;

/* Some writers give large counts as 1.2e+07, and gcov's may be negative after a race. */
static gboolean read_count(const char *text, guint64 *count) {
    const char *next = text;
    if (tk_take_number(&next, G_MAXUINT64, count) && (!*next || *next == ','))
        return TRUE;
    if (text[0] == '-' && !text[1])
        return TRUE;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    *count = number >= 0x1p64 ? G_MAXUINT64 : number >= 1 ? (guint64)number : 0;
    end += end == text && *end == '-';
    return end > text && (!end[strspn(end, " \t")] || *end == ',');
}

static gboolean read_line_number(const char **text, guint64 *line) {
    return tk_take_number(text, TK_LAST_LINE, line) && tk_take_sign(text, ',');
}

static gboolean read_line(const Reader *reader, const char *text) {
    guint64 line = 0;
    guint64 count = 0;
    if (!read_line_number(&text, &line) || !read_count(text, &count))
        return FALSE;
    tk_coverage_add_block(reader->coverage, reader->file, tk_line_spot(line), count);
    return TRUE;
}

static guint64 hash_text(guint64 hash, const char *text, const char *end) {
    for (; text < end; text++)
        hash = tk_hash_join(hash, (guchar)*text);
    return hash;
}

/* LINE,BLOCK,BRANCH,TAKEN, where BRANCH may hold commas. */
static gboolean read_branch(const Reader *reader, const char *text) {
    guint64 line = 0;
    guint64 count = 0;
    const char *last = strrchr(text, ',');
    if (!read_line_number(&text, &line) || !last || strchr(text, ',') == last || last < text ||
        !read_count(last + 1, &count))
        return FALSE;
    if (count > 0)
        tk_coverage_add_arc(
            reader->coverage, reader->file, tk_line_spot(line),
            (TkSpot){TK_PART_TRUE, line, .detail = (guint32)hash_text(0, text, last)}, count);
    return TRUE;
}

/* LINE,GROUP,SENSE,TAKEN,INDEX,EXPRESSION */
static gboolean read_condition(const Reader *reader, const char *text) {
    guint64 line = 0;
    guint64 count = 0;
    g_auto(GStrv) fields = read_line_number(&text, &line) ? g_strsplit(text, ",", 5) : NULL;
    if (!fields || g_strv_length(fields) < 5 || !read_count(fields[2], &count))
        return FALSE;
    g_autofree char *side = g_strjoin(",", fields[0], fields[1], fields[3], NULL);
    guint32 detail = (guint32)hash_text(0, side, side + strlen(side));
    tk_coverage_add_arc(reader->coverage, reader->file, tk_line_spot(line),
                        (TkSpot){TK_PART_COMPARISON, line, .detail = detail}, count);
    return TRUE;
}

static const struct {
    const char *tag;
    gboolean (*read)(const Reader *reader, const char *text);
    const char *needs;
} entries[] = {
    {"DA", read_line, "a count"},
    {"BRDA", read_branch, "a block, a branch and a count"},
    {"MCDC", read_condition, "a group, a sense, a count, an index and an expression"},
};

static gboolean read_heading(Reader *reader, char *line, GError **error) {
    gsize tag_length = strspn(g_strstrip(line), G_CSET_A_2_Z);
    if (g_str_equal(line, "end_of_record")) {
        reader->file = NULL;
    } else if (tag_length == 0 || line[tag_length] != ':') {
        return tk_lines_fail(reader->lines, error,
                             "not LCOV, whose lines start with a tag such as SF: or DA:");
    } else if (g_str_has_prefix(line, "TN:")) {
        g_free(reader->test_name);
        reader->test_name = g_strdup(g_strchug(line + tag_length + 1));
    } else if (g_str_has_prefix(line, "SF:") || g_str_has_prefix(line, "KF:")) {
        if (!line[tag_length + 1])
            return tk_lines_fail(reader->lines, error, "SF needs the name of a source file");
        tk_coverage_enter_test(reader->coverage, reader->test_name);
        reader->file = tk_covered_file(reader->coverage->files, line + tag_length + 1, NULL);
    }
    return TRUE;
}

static const char *after_tag(const char *line, const char *tag) {
    for (; *tag && *line == *tag; tag++)
        line++;
    return !*tag && *line == ':' ? line + 1 : NULL;
}

static gboolean read_entry(Reader *reader, char *line, GError **error) {
    while (*line == ' ' || *line == '\t')
        line++;
    for (gsize index = 0; index < G_N_ELEMENTS(entries); index++) {
        const char *text = after_tag(line, entries[index].tag);
        if (text && !reader->file)
            return tk_lines_fail(reader->lines, error, "%s needs an SF line before it",
                                 entries[index].tag);
        if (text)
            return entries[index].read(reader, text) ||
                   tk_lines_fail(reader->lines, error, "%s needs a line number up to %d and %s",
                                 entries[index].tag, TK_LAST_LINE, entries[index].needs);
    }
    return read_heading(reader, line, error);
}

gboolean tk_lcov_read(TkCoverage *coverage, const char *path, GError **error) {
    g_autoptr(TkLines) lines = tk_lines_open(path, error);
    Reader reader = {coverage, lines};
    char *line = lines ? tk_lines_next(lines, error) : NULL;
    while (line && read_entry(&reader, line, error))
        line = tk_lines_next(lines, error);
    g_free(reader.test_name);
    if (!*error && reader.file)
        tk_fail(error, "%s: the file ends before end_of_record: was it cut short?", path);
    return *error == NULL;
}
