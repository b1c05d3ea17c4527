#include "formats/json_file.h"

#include "formats/escape.h"
#include "formats/input.h"
#include "util/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

json_t *tk_json_file_read_any(const char *path, guint limit_mib, GError **error) {
    g_autoptr(GString) text = tk_input_read_text(path, limit_mib, error);
    if (!text)
        return NULL;
    if (!text->str[strspn(text->str, " \t\r\n")])
        return json_object();
    json_error_t cause;
    json_t *root = json_loads(text->str, JSON_REJECT_DUPLICATES, &cause);
    if (!root)
        tk_fail(error, "%s:%d: not valid JSON: %s", path, cause.line, cause.text);
    return root;
}

json_t *tk_json_file_read(const char *path, GError **error) {
    g_autoptr(json_t) root = tk_json_file_read_any(path, TK_LARGEST_JSON_MIB, error);
    if (root && !json_is_object(root))
        tk_fail(error, "%s: the file must hold one JSON object, in braces", path);
    return *error ? NULL : g_steal_pointer(&root);
}

gboolean tk_json_read_strings(const char *key, const json_t *value, GStrv *list, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    gboolean is_valid = json_is_array(value);
    for (size_t index = 0; is_valid && index < json_array_size(value); index++) {
        is_valid = json_string_length(json_array_get(value, index)) > 0;
        if (is_valid)
            g_strv_builder_add(builder, json_string_value(json_array_get(value, index)));
    }
    if (is_valid && json_array_size(value) > 0)
        *list = g_strv_builder_end(builder);
    return is_valid ||
           tk_fail(error,
                   "\"%s\" must be a list of strings that are not empty, such as [\"a\", \"b\"]",
                   key);
}

gboolean tk_json_read_one_or_more(const char *key, json_t *value, GStrv *list, GError **error) {
    if (!value || json_is_null(value) || (json_is_string(value) && json_string_length(value) == 0))
        return TRUE;
    g_autoptr(json_t) array = json_is_string(value) ? json_pack("[O]", value) : json_incref(value);
    return tk_json_read_strings(key, array, list, error);
}

char *tk_json_quote(const char *text) {
    g_autofree char *escaped = g_utf8_validate(text, -1, NULL) ? NULL : tk_escape_cell(text);
    json_t *string = json_string(escaped ? escaped : text);
    char *json = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    return json;
}

gboolean tk_json_file_write(const char *path, const json_t *object, GError **error) {
    g_autofree char *dump = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_autofree char *text = g_strconcat(dump, "\n", NULL);
    return tk_file_replace(path, text, error);
}

static gboolean write_through(const char *path, const char *text, GError **error) {
    FILE *stream = fopen(path, "we");
    gboolean is_written = stream && fputs(text, stream) >= 0;
    return (stream && fclose(stream) == 0 && is_written) ||
           tk_fail(error, "%s: cannot write: %s", path, g_strerror(errno));
}

gboolean tk_file_replace(const char *path, const char *text, GError **error) {
    struct stat state = {.st_mode = S_IFREG | DEFFILEMODE};
    /* A pipe or a device, such as a terminal, must stay what it is. */
    if (stat(path, &state) == 0 && !S_ISREG(state.st_mode))
        return write_through(path, text, error);
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(target ? target : path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                 (int)(state.st_mode & ACCESSPERMS), &cause))
        return TRUE;
    /* GLib's message starts with the name of its temporary file. */
    const char *reason = g_strrstr(cause->message, ": ");
    return tk_fail(error, "%s: cannot write: %s", path,
                   reason ? reason + strlen(": ") : cause->message);
}

const char *tk_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

guint64 tk_json_number(const json_t *object, const char *key) {
    return (guint64)json_integer_value(json_object_get(object, key));
}

GStrv tk_json_strings(const json_t *object, const char *key) {
    const json_t *list = json_object_get(object, key);
    GStrv strings = g_new0(char *, json_array_size(list) + 1);
    for (gsize index = 0, count = 0; index < json_array_size(list); index++) {
        if (json_is_string(json_array_get(list, index)))
            strings[count++] = g_strdup(json_string_value(json_array_get(list, index)));
    }
    return strings;
}

json_t *tk_json_strings_new(const char *const *strings) {
    json_t *list = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(list, json_string(*strings));
    return list;
}
