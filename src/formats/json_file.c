#include "formats/json_file.h"

#include "suite/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *read_text(const char *path, GError **error) {
    const gsize limit = (gsize)TK_LARGEST_JSON_MIB << 20;
    g_autofree char *text = g_malloc(limit + 2);
    FILE *file = fopen(path, "re");
    gsize size = file ? fread(text, 1, limit + 1, file) : 0;
    text[size] = '\0';
    if (!file || ferror(file))
        tk_fail(error, "%s: cannot read: %s", path, g_strerror(errno));
    else if (size > limit)
        tk_fail(error, "%s: larger than the limit of %d MiB", path, TK_LARGEST_JSON_MIB);
    else if (!g_utf8_validate_len(text, size, NULL))
        tk_fail(error, "%s: not UTF-8 text: save the file in the UTF-8 encoding", path);
    if (file)
        fclose(file);
    return *error ? NULL : g_steal_pointer(&text);
}

json_t *tk_json_file_read(const char *path, GError **error) {
    g_autofree char *whole = read_text(path, error);
    if (!whole)
        return NULL;
    const char *text = whole + (g_str_has_prefix(whole, BYTE_ORDER_MARK) ? 3 : 0);
    if (!text[strspn(text, " \t\r\n")])
        return json_object();
    json_error_t cause;
    g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (json_is_object(root))
        return g_steal_pointer(&root);
    if (root)
        tk_fail(error, "%s: the file must hold one JSON object, in braces", path);
    else
        tk_fail(error, "%s:%d: not valid JSON: %s", path, cause.line, cause.text);
    return NULL;
}

gboolean tk_json_file_write(const char *path, const json_t *object, GError **error) {
    g_autofree char *target = realpath(path, NULL);
    struct stat state = {.st_mode = S_IFREG | DEFFILEMODE};
    if (target && (stat(target, &state) != 0 || !S_ISREG(state.st_mode)))
        return tk_fail(error, "%s: cannot write: not a file", path);
    g_autofree char *dump = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *text = g_strconcat(dump, "\n", NULL);
    return g_file_set_contents_full(target ? target : path, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT,
                                    (int)(state.st_mode & ACCESSPERMS), error);
}
