/* Small JSON files that people edit: UTF-8, with or without a byte order mark. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum {
    TK_LARGEST_JSON_MIB = 16
};

/* The file must hold an object, without a repeated key. A blank file is an empty object. */
json_t *tk_json_file_read(const char *path, GError **error);
/* Replaces the file, or what it links to, in one step. */
gboolean tk_json_file_write(const char *path, const json_t *object, GError **error);
