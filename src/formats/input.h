/* The bytes of an input file: plain or compressed, or "-" for standard input. */
#pragma once

#include "util/folder.h"

#define TK_NOT_UTF8 "not UTF-8 text: save the file in the UTF-8 encoding"

typedef struct TkInput TkInput;

TkInput *tk_input_open(const char *path, GError **error);
void tk_input_close(TkInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkInput, tk_input_close)

/* For messages. */
const char *tk_input_name(const TkInput *input);
/* The number of bytes read: 0 at the end, and -1 with `error` set. */
gssize tk_input_read(TkInput *input, char *buffer, gsize size, GError **error);

/* A whole file, without its byte order mark. */
GString *tk_input_read_bytes(const char *path, guint limit_mib, GError **error);
/* The same, for one that must be UTF-8. */
GString *tk_input_read_text(const char *path, guint limit_mib, GError **error);
/* A source file to keep; NULL if it is missing, binary or too large. */
GString *tk_input_read_source(const char *path);

/* Unpacks a file into a temporary folder. The caller frees its path. Of a file
 * that does not start with `signature`, and so will be refused, only the start is copied. */
char *tk_input_copy(const char *path, const char *signature, const TkFolder *folder,
                    GError **error);
