/* JSON files: UTF-8, with or without a byte order mark. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum {
    TK_LARGEST_JSON_MIB = 16
};

/* For a file that people edit. It must hold an object; a blank file is an empty one. */
json_t *tk_json_file_read(const char *path, GError **error);
/* An object or a list. Neither function takes an object with a repeated key. */
json_t *tk_json_file_read_any(const char *path, guint limit_mib, GError **error);

/* Reads `value`, that of `key`, as a list of strings. An empty list leaves `list` alone. */
gboolean tk_json_read_strings(const char *key, const json_t *value, GStrv *list, GError **error);
/* The same, but one string will do for a list of one, and null or "" for none. */
gboolean tk_json_read_one_or_more(const char *key, json_t *value, GStrv *list, GError **error);

/* For what testkin's own plugins write. A field that is missing, or of another type, is empty or 0.
 */
const char *tk_json_text(const json_t *object, const char *key);
guint64 tk_json_number(const json_t *object, const char *key);
GStrv tk_json_strings(const json_t *object, const char *key);
/* `strings` may be NULL. */
json_t *tk_json_strings_new(const char *const *strings);

/* As a JSON string. Text that is not UTF-8 is escaped as in tables. The caller frees it. */
char *tk_json_quote(const char *text);

gboolean tk_json_file_write(const char *path, const json_t *object, GError **error);
/* Replaces a file, or what it links to, in one step. A pipe or a device is written to. */
gboolean tk_file_replace(const char *path, const char *text, GError **error);
