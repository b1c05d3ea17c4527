#include "formats/uri_patterns_file.h"

#include "formats/json_file.h"
#include "formats/prolog_reader.h"
#include "util/error.h"

#include <string.h>

enum {
    LARGEST_OPENAPI_MIB = 256
};

#define ANY_SERVER "^([A-Za-z][A-Za-z0-9+.-]*://[^/?#]*)?"
#define ANY_QUERY "/?([?#].*)?$"

static gboolean read_regex_fact(TkPrologReader *file, const TkPrologTerm *fact,
                                TkUriPatterns *patterns, GError **error) {
    if (!g_str_equal(fact->text, "rest_api_regex") || fact->part_count != 1 ||
        tk_term_first_part(fact)->kind != TK_TERM_ATOM)
        return tk_prolog_fail(file, error,
                              "a pattern is written rest_api_regex(\"^/api/[^/]+$\").");
    /* No URI holds a backslash, so \\d is how someone spelt \d for Prolog. */
    g_autoptr(GString) expression = g_string_new(tk_term_first_part(fact)->text);
    if (!tk_prolog_scanner(file)->has_standard_escapes)
        g_string_replace(expression, "\\\\", "\\", 0);
    g_autofree char *place = tk_prolog_place(file);
    return tk_uri_patterns_add(patterns, expression->str, expression->str, place, error);
}

static gboolean read_regex_list(TkPrologReader *file, const char *path, TkUriPatterns *patterns,
                                GError **error) {
    const TkPrologTerm *fact = tk_prolog_next(file, error);
    if (!fact && !*error)
        return tk_fail(error, "%s: the file holds no patterns", path);
    while (fact && read_regex_fact(file, fact, patterns, error))
        fact = tk_prolog_next(file, error);
    return !*error;
}

/* A {name} stands for anything within one segment. A final slash is dropped. */
static void append_template(GString *expression, const char *template) {
    while (*template && !g_str_equal(template, "/")) {
        const char *closer = *template == '{' ? strchr(template, '}') : NULL;
        if (closer)
            g_string_append(expression, "[^/?#]+");
        else if (g_ascii_ispunct(*template) && *template != '/')
            g_string_append_printf(expression, "\\%c", *template);
        else
            g_string_append_c(expression, *template);
        template = closer ? closer + 1 : template + 1;
    }
}

/* Tests may or may not go through a server's own path, such as /v1. */
static char *describe_bases(const json_t *root) {
    GString *bases = g_string_new("(");
    const json_t *servers = json_object_get(root, "servers");
    for (size_t index = 0; index <= json_array_size(servers); index++) {
        const char *url = json_string_value(
            index == 0 ? json_object_get(root, "basePath")
                       : json_object_get(json_array_get(servers, index - 1), "url"));
        const char *host = url ? strstr(url, "//") : NULL;
        const char *base = host ? strchr(host + strlen("//"), '/') : url;
        if (base)
            append_template(g_string_append_c(bases, '|'), base);
    }
    return g_string_free(g_string_append_c(bases, ')'), FALSE);
}

/* Of the segment after a slash: 0 for mine, 1 for {name}.json and 2 for {name}. */
static int looseness(const char *slash) {
    gsize length = strcspn(slash + 1, "/");
    if (!memchr(slash + 1, '{', length))
        return 0;
    return slash[1] == '{' && strchr(slash, '}') == slash + length ? 2 : 1;
}

/* The first segment that is looser in one decides: /pets/mine comes before /pets/{id}. */
static int compare_templates(gconstpointer first, gconstpointer second) {
    const char *left = *(const char *const *)first;
    const char *right = *(const char *const *)second;
    for (; left && right; left = strchr(left + 1, '/'), right = strchr(right + 1, '/')) {
        int order = looseness(left) - looseness(right);
        if (order != 0)
            return order;
    }
    return (right != NULL) - (left != NULL);
}

static gboolean read_openapi(const char *path, TkUriPatterns *patterns, GError **error) {
    g_autoptr(json_t) root = tk_json_file_read_any(path, LARGEST_OPENAPI_MIB, error);
    if (!root)
        return FALSE;
    g_autoptr(GPtrArray) templates = g_ptr_array_new();
    const char *key = NULL;
    json_t *operations = NULL;
    json_object_foreach(json_object_get(root, "paths"), key, operations) {
        if (key[0] == '/')
            g_ptr_array_add(templates, (char *)key);
    }
    if (templates->len == 0)
        return tk_fail(error, "%s: the JSON has no \"paths\", as an OpenAPI file would", path);
    g_ptr_array_sort(templates, compare_templates);
    g_autofree char *bases = describe_bases(root);
    for (guint index = 0; index < templates->len; index++) {
        g_autoptr(GString) expression = g_string_append(g_string_new(ANY_SERVER), bases);
        append_template(expression, templates->pdata[index]);
        g_autofree char *place = g_strdup_printf("%s: %s", path, (char *)templates->pdata[index]);
        if (!tk_uri_patterns_add(patterns, g_string_append(expression, ANY_QUERY)->str,
                                 templates->pdata[index], place, error))
            return FALSE;
    }
    return TRUE;
}

gboolean tk_uri_patterns_read(const char *path, TkUriPatterns *patterns, GError **error) {
    if (g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml"))
        return tk_fail(error, "%s: YAML cannot be read: convert the OpenAPI file to JSON", path);
    g_autoptr(TkPrologReader) file = tk_prolog_open(path, error);
    if (!file)
        return FALSE;
    if (tk_scanner_skip_layout(tk_prolog_scanner(file)) != '{')
        return read_regex_list(file, path, patterns, error);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return tk_fail(error, "%s: an OpenAPI description must be a file, not a pipe", path);
    return read_openapi(path, patterns, error);
}
