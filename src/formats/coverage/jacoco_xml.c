/* JaCoCo's XML report. It counts a line's instructions and branches, not its runs, and does not
 * say which branches were taken. So the arcs of a line are "at least one", "at least two" and so
 * on. */
#include "formats/coverage/readers.h"
#include "formats/xml.h"
#include "util/error.h"

#include <string.h>

enum {
    MOST_BRANCHES = 1 << 16
};

typedef struct {
    TkCoverage *coverage;
    char *module;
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
        tk_fail_with(error, TK_ERROR_WRONG_FORMAT, "not JaCoCo's report, whose root is <report>");
    } else if (strcmp(name, "line") == 0) {
        if (!read_line(reader, attributes))
            tk_fail(error, "<line> needs a <sourcefile> around it, and numbers for nr, ci and cb");
    } else if (depth == 0 || strcmp(name, "group") == 0) {
        g_free(reader->module);
        reader->module = g_strdelimit(g_strdup(tk_xml_attribute(attributes, "name")), "/", '_');
        TkNameOrigin *origin = &reader->coverage->files->origin;
        origin->module = *reader->module && *reader->module != '.' ? reader->module : NULL;
        origin->has_other_modules = depth > 0;
    } else if (strcmp(name, "package") == 0) {
        g_free(reader->package);
        reader->package = g_strdup(tk_xml_attribute(attributes, "name"));
    } else if (strcmp(name, "sourcefile") == 0) {
        g_autofree char *path = g_build_filename(reader->package ? reader->package : "",
                                                 tk_xml_attribute(attributes, "name"), NULL);
        reader->file = tk_covered_file(reader->coverage->files, path, NULL);
    }
}

gboolean tk_jacoco_xml_read(TkCoverage *coverage, const char *path, GError **error) {
    coverage->lacks_counts = TRUE;
    coverage->caveat = "JaCoCo's XML does not say which of a line's branches were taken, so tests "
                       "that differ only in that look alike; its .exec files do, but have no lines";
    tk_coverage_enter_test(coverage, NULL);
    Reader reader = {coverage};
    gboolean is_read = tk_xml_read(path, &(TkXmlHandlers){start_element}, &reader, error);
    coverage->files->origin.module = NULL;
    g_free(reader.module);
    g_free(reader.package);
    return is_read;
}
