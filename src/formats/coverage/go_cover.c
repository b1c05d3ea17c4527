/* Go's cover profiles: "mode: MODE", then FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT. */
#include "formats/coverage/readers.h"
#include "formats/lines.h"

#include <string.h>

static const TkModuleNaming naming = {"go.mod", "^module\\s+\"?([^\\s\"]+)"};

static gboolean read_position(const char **text, guint64 *line, guint64 *column) {
    return tk_take_number(text, TK_LAST_LINE, line) && tk_take_sign(text, '.') &&
           tk_take_number(text, G_MAXUINT32, column);
}

static gboolean read_block(const char *text, TkSpot *spot, guint64 *count) {
    guint64 line = 0;
    guint64 column = 0;
    guint64 last_line = 0;
    guint64 unused = 0;
    gboolean is_read = read_position(&text, &line, &column) && tk_take_sign(&text, ',') &&
                       read_position(&text, &last_line, &unused) && tk_take_sign(&text, ' ') &&
                       tk_take_number(&text, G_MAXUINT32, &unused) && tk_take_sign(&text, ' ') &&
                       tk_take_number(&text, G_MAXUINT64, count);
    *spot = (TkSpot){TK_PART_BLOCK, line, last_line, column};
    return is_read && (!*text || !text[strspn(text, " \t")]);
}

gboolean tk_go_cover_read(TkCoverage *coverage, const char *path, GError **error) {
    g_autoptr(TkLines) lines = tk_lines_open(path, error);
    g_autofree char *name = NULL;
    TkCoveredFile *file = NULL;
    gboolean has_mode = FALSE;
    for (char *line = NULL; lines && (line = tk_lines_next(lines, error));) {
        if (strncmp(line, "mode: ", strlen("mode: ")) == 0) {
            has_mode = TRUE;
            coverage->lacks_counts |= strstr(line, "set") != NULL;
            tk_coverage_enter_test(coverage, NULL);
            continue;
        }
        if (!has_mode)
            return tk_lines_fail(lines, error,
                                 "not a Go cover profile, which starts with \"mode:\"; \"go tool "
                                 "covdata textfmt\" makes one from a GOCOVERDIR");
        char *colon = strrchr(line, ':');
        TkSpot spot;
        guint64 count = 0;
        if (!colon || colon == line || !read_block(colon + 1, &spot, &count))
            return tk_lines_fail(lines, error,
                                 "a line is FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT");
        *colon = '\0';
        if (!name || strcmp(line, name) != 0) {
            g_free(name);
            name = g_strdup(line);
            file = tk_covered_file(coverage->files, name, &naming);
        }
        tk_coverage_add_block(coverage, file, spot, count);
    }
    return *error == NULL;
}
