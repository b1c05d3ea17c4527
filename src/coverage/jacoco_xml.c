/* JaCoCo's XML report. It counts a line's instructions and branches, not its runs, and does not
 * say which branches were taken. So the arcs of a line are "at least one", "at least two" and so
 * on. */
#include "coverage/readers.h"
#include "formats/xml.h"
#include "suite/error.h"

#include <string.h>

enum {
    MOST_BRANCHES = 1 << 16
};

typedef struct {
    TkCoverage *coverage;
    char *package;
    TkCoveredFile *file;
} Reader;

static gboolean read_attribute(const char **attributes, const char *name, guint64 most,
                               guint64 *number) {
    const char *text = tk_xml_attribute(attributes, name);
    *number = 0;
    return !*text || (tk_take_number(&text, most, number) && !*text);
}

static void add_line(const Reader *reader, guint line, guint64 instructions, guint branches) {
    tk_coverage_add_block(reader->coverage, reader->file, tk_line_spot(line), instructions > 0);
    for (guint32 branch = 1; branch <= branches; branch++)
        tk_coverage_add_arc(reader->coverage, reader->file, tk_line_spot(line),
                            (TkSpot){TK_PART_TRUE, line, .detail = branch}, 1);
}

static gboolean take_field(const char **text, const char *name, guint64 most, guint64 *number) {
    return tk_take_sign(text, ' ') && tk_take_sign(text, name[0]) && tk_take_sign(text, name[1]) &&
           tk_take_sign(text, '=') && tk_take_sign(text, '"') &&
           tk_take_number(text, most, number) && tk_take_sign(text, '"');
}

/* Takes a line exactly as JaCoCo spells it, and drops a counter. */
static const char *skim(gpointer data, const char *tag) {
    const Reader *reader = data;
    if (tag[1] == 'c') {
        const char *end = tag + 1 + strcspn(tag + 1, "<>\n");
        return *end == '>' && end[-1] == '/' ? end + 1 : NULL;
    }
    guint64 line = 0;
    guint64 instructions = 0;
    guint64 branches = 0;
    guint64 missed = 0;
    tag += strlen("<line");
    if (!reader->file || !take_field(&tag, "nr", TK_LAST_LINE, &line) ||
        !take_field(&tag, "mi", G_MAXUINT32, &missed) ||
        !take_field(&tag, "ci", G_MAXUINT32, &instructions) ||
        !take_field(&tag, "mb", G_MAXUINT32, &missed) ||
        !take_field(&tag, "cb", MOST_BRANCHES, &branches) || !tk_take_sign(&tag, '/') ||
        !tk_take_sign(&tag, '>'))
        return NULL;
    add_line(reader, line, instructions, branches);
    return tag;
}

static gboolean read_line(const Reader *reader, const char **attributes) {
    guint64 line = 0;
    guint64 instructions = 0;
    guint64 branches = 0;
    if (!reader->file || !read_attribute(attributes, "nr", TK_LAST_LINE, &line) ||
        !read_attribute(attributes, "ci", G_MAXUINT32, &instructions) ||
        !read_attribute(attributes, "cb", MOST_BRANCHES, &branches))
        return FALSE;
    add_line(reader, line, instructions, branches);
    return TRUE;
}

static void start_element(gpointer data, guint depth, const char *name, const char **attributes,
                          GError **error) {
    Reader *reader = data;
    if (depth == 0 && !g_str_equal(name, "report")) {
        tk_fail(error, "not JaCoCo's report, whose root is <report>");
    } else if (strcmp(name, "line") == 0) {
        if (!read_line(reader, attributes))
            tk_fail(error, "<line> needs a <sourcefile> around it, and numbers for nr, ci and cb");
    } else if (strcmp(name, "package") == 0) {
        g_free(reader->package);
        reader->package = g_strdup(tk_xml_attribute(attributes, "name"));
    } else if (strcmp(name, "sourcefile") == 0) {
        g_autofree char *path = g_build_filename(reader->package ? reader->package : "",
                                                 tk_xml_attribute(attributes, "name"), NULL);
        reader->file = tk_covered_file(reader->coverage->files, path, TK_NAMED_BY_PATH);
    }
}

gboolean tk_jacoco_xml_read(TkCoverage *coverage, const char *path, GError **error) {
    coverage->lacks_counts = TRUE;
    coverage->caveat = "JaCoCo's XML does not say which of a line's branches were taken, so tests "
                       "that differ only in that look alike; its .exec files do, but have no lines";
    tk_coverage_enter_test(coverage, NULL);
    Reader reader = {coverage};
    TkXmlHandlers handlers = {start_element,
                              .skimmed = (const char *[]){"<line ", "<counter ", NULL}, skim};
    gboolean is_read = tk_xml_read(path, &handlers, &reader, error);
    g_free(reader.package);
    return is_read;
}
