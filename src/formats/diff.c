/* Whatever looks like a change and cannot be read is an error: to skip it would drop tests. */
#include "formats/diff.h"

#include "formats/input.h"
#include "util/error.h"
#include "util/patterns.h"
#include "util/strings.h"

#include <string.h>

#define NO_FILE "/dev/null"

typedef struct {
    const char *name;
    GPtrArray *lines;
    guint next;
    GPtrArray *diffs;
    TkFileDiff *file;    /* that hunks now belong to; or NULL */
    gboolean is_in_head; /* after `diff --git`, and before the file's hunks */
    GRegex *hunk_head;
} Parser;

static const char *line_at(const Parser *parser, guint index) {
    return index < parser->lines->len ? parser->lines->pdata[index] : "";
}

static gboolean fail(const Parser *parser, GError **error, const char *cause) {
    return tk_fail(error, "%s:%u: %s", parser->name, parser->next, cause);
}

char *tk_diff_read_path(const char *text) {
    gsize length = 0;
    for (const char *next = text + 1; *text == '"' && *next && length == 0; next++) {
        if (*next == '"')
            length = next - text;
        next += *next == '\\' && next[1];
    }
    g_autofree char *own =
        length ? g_strndup(text + 1, length - 1) : g_strndup(text, strcspn(text, "\t"));
    return length ? g_strcompress(own) : g_strdup(g_strchomp(own));
}

/* Git's a/ and b/, or the two folders that diff compared, are no part of the name. */
static void name_file(TkFileDiff *file, const char *old, const char *new) {
    gboolean is_new = g_str_equal(old, NO_FILE);
    const char *path = is_new ? new : old;
    const char *rest = strchr(path, '/');
    gboolean has_prefix =
        is_new || g_str_equal(new, NO_FILE)
            ? g_str_has_prefix(path, "a/") || g_str_has_prefix(path, "b/")
            : rest && !g_str_equal(old, new) && g_strcmp0(rest, strchr(new, '/')) == 0;
    if (g_str_has_prefix(old, "a/") && g_str_has_prefix(new, "b/"))
        has_prefix = TRUE;
    /* As in `diff -u parse.c.orig parse.c`. */
    if (!has_prefix && !g_str_equal(new, NO_FILE) && !file->is_opaque)
        path = new;
    g_free(file->path);
    file->path = g_strdup(has_prefix ? rest + 1 : path);
    file->is_opaque |= is_new || g_str_equal(new, NO_FILE);
}

static void read_names(Parser *parser, const char *line) {
    g_autofree char *old = tk_diff_read_path(line + strlen("--- "));
    g_autofree char *new = tk_diff_read_path(line_at(parser, parser->next++) + strlen("+++ "));
    if (!parser->is_in_head)
        parser->file = tk_file_diffs_add(parser->diffs, "", FALSE);
    parser->is_in_head = FALSE;
    name_file(parser->file, old, new);
}

/* The two names are equally long unless the file has moved, and then a later line names it. */
static void read_git_head(Parser *parser, const char *names) {
    g_autofree char *first = g_strndup(names, strlen(names) / 2);
    g_autofree char *old = tk_diff_read_path(first);
    g_autofree char *new = tk_diff_read_path(names + MIN(strlen(names) / 2 + 1, strlen(names)));
    parser->file = tk_file_diffs_add(parser->diffs, "", FALSE);
    parser->is_in_head = TRUE;
    name_file(parser->file, old, new);
}

static void read_git_detail(Parser *parser, const char *line) {
    TkFileDiff *file = parser->file;
    file->is_opaque |= tk_matches("^(new file|deleted file|rename |copy |Binary files|GIT binary)",
                                  line, G_REGEX_RAW);
    if (g_str_has_prefix(line, "rename from ") || g_str_has_prefix(line, "copy from ")) {
        g_free(file->path);
        file->path = tk_diff_read_path(strstr(line, "from ") + strlen("from "));
    } else if (g_str_has_prefix(line, "rename to ") || g_str_has_prefix(line, "copy to ")) {
        g_autofree char *path = tk_diff_read_path(strstr(line, "to ") + strlen("to "));
        tk_file_diffs_add(parser->diffs, path, TRUE);
    }
}

static guint fetch_number(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits && *digits ? (guint)g_ascii_strtoull(digits, NULL, 10) : 1;
}

static gboolean read_hunk(Parser *parser, const char *head, GError **error) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(parser->hunk_head, head, 0, &match))
        return fail(parser, error, "a hunk must start like \"@@ -12,3 +12,4 @@\"");
    if (!parser->file || parser->is_in_head)
        return fail(parser, error, "a hunk before the --- and +++ lines that name its file");
    guint start = fetch_number(match, 1);
    guint old_left = fetch_number(match, 2);
    guint new_left = fetch_number(match, 3);
    TkHunk *hunk = tk_file_diff_add_hunk(parser->file, old_left > 0 ? MAX(start, 1) - 1 : start);
    while (old_left > 0 || new_left > 0) {
        if (parser->next == parser->lines->len)
            return fail(parser, error, "the diff ends within a hunk: was it cut short?");
        const char *line = line_at(parser, parser->next++);
        line = *line ? line : " "; /* editors and mailers drop the space */
        if (*line == '\\')
            continue;
        if (!strchr(" -+", *line) || (*line != '+' && old_left-- == 0) ||
            (*line != '-' && new_left-- == 0))
            return fail(parser, error, "the hunk does not have the lines that its @@ line counts");
        g_ptr_array_add(hunk->lines, g_strdup(line));
    }
    return TRUE;
}

static gboolean is_signature(const char *line) {
    return g_str_equal(line, "-- ") || g_str_equal(line, "--");
}

/* What diff and svn say of a file that they do not show. */
static void read_remark(Parser *parser, const char *line) {
    static const char *const patterns[] = {
        "^Only in (.+): (.+)", "^(?:Binary files|Files|Symbolic links) .+ and (.+) differ$",
        "^File (.+) is a .+ while ", "^Submodule (\\S+) ", "^(Cannot display: .*)"};
    for (gsize index = 0; strchr("OBFSC", *line) && index < G_N_ELEMENTS(patterns); index++) {
        g_autoptr(GRegex) regex = g_regex_new(patterns[index], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, line, 0, &match))
            continue;
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *path = g_build_filenamev(parts + 1);
        tk_file_diffs_add(parser->diffs, path, TRUE);
    }
    /* The message of the next patch of a series follows. */
    if (is_signature(line) || tk_matches("^(From|commit) [0-9a-f]{7}", line, G_REGEX_RAW)) {
        parser->file = NULL;
        parser->is_in_head = FALSE;
    }
}

static gboolean read_line(Parser *parser, GError **error) {
    const char *line = line_at(parser, parser->next++);
    if (g_str_has_prefix(line, TK_BYTE_ORDER_MARK))
        line += strlen(TK_BYTE_ORDER_MARK);
    if (*line == '\033')
        return fail(parser, error, "the diff has colours: make it with --no-color");
    if (g_str_has_prefix(line, "@@@") || g_str_has_prefix(line, "diff --cc "))
        return fail(parser, error, "the diff of a merge: compare with one of its parents");
    if (g_str_has_prefix(line, parser->file ? "@@" : "@@ -"))
        return read_hunk(parser, line, error);
    gboolean names_file =
        g_str_has_prefix(line, "--- ") && g_str_has_prefix(line_at(parser, parser->next), "+++ ");
    if (g_str_has_prefix(line, "diff --git "))
        read_git_head(parser, line + strlen("diff --git "));
    else if (names_file && !g_str_has_prefix(line_at(parser, parser->next + 1), "@@"))
        return fail(parser, error, "no hunk follows the --- and +++ lines");
    else if (names_file)
        read_names(parser, line);
    else if (parser->is_in_head && g_ascii_isalpha(*line) && !g_str_has_prefix(line, "From ") &&
             !g_str_has_prefix(line, "commit "))
        read_git_detail(parser, line);
    else if (parser->file && (*line == '+' || *line == '-') && !is_signature(line))
        return fail(parser, error,
                    "a changed line outside any hunk: are the counts after @@ right?");
    else
        read_remark(parser, line);
    return TRUE;
}

GPtrArray *tk_diff_parse(const char *name, const char *data, gsize size, GError **error) {
    if (memchr(data, '\0', size)) {
        tk_fail(error, "%s: " TK_NOT_UTF8, name);
        return NULL;
    }
    if (memchr(data, '\r', size) && !memchr(data, '\n', size)) {
        tk_fail(error, "%s: its lines end in a carriage return alone: use LF or CRLF", name);
        return NULL;
    }
    g_autofree char *text = g_strndup(data, size);
    gboolean is_blank = !text[strspn(text, " \t\r\n")];
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (char *rest = text; rest && *rest;) {
        char *line = strsep(&rest, "\n");
        for (char *end = line + strlen(line); end > line && end[-1] == '\r';)
            *--end = '\0';
        g_ptr_array_add(lines, line);
    }
    g_autoptr(GPtrArray) diffs = tk_file_diffs_new();
    g_autoptr(GRegex) hunk_head = g_regex_new(
        "^@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+\\d+(?:,(\\d{1,9}))? @@", G_REGEX_RAW, 0, NULL);
    Parser parser = {name, lines, .diffs = diffs, .hunk_head = hunk_head};
    while (parser.next < lines->len) {
        if (!read_line(&parser, error))
            return NULL;
    }
    if (diffs->len == 0 && !is_blank)
        tk_fail(error, "%s: not a unified diff: make one with \"git diff\" or \"diff -u\"", name);
    return *error ? NULL : g_steal_pointer(&diffs);
}
