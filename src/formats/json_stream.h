/* The tokens of a JSON file of any size. Jansson would hold it all, and streaming libraries read
 * rows of numbers at half the speed. It checks tokens and brackets, but not commas. */
#pragma once

#include <glib.h>

#define TK_DEEPEST_JSON 32

typedef enum {
    TK_JSON_END, /* or an error */
    TK_JSON_OPEN,
    TK_JSON_OBJECT_END,
    TK_JSON_ARRAY_END,
    TK_JSON_KEY,
    TK_JSON_STRING,
    TK_JSON_NUMBER, /* its first digits; also true as 1, and false and null as 0 */
} TkJsonKind;

typedef struct {
    TkJsonKind kind;
    guint depth; /* the brackets around it, its own among them */
    guint64 number;
    const char *text; /* with its quotes and escapes; valid until the next token */
    gsize length;
} TkJsonToken;

typedef struct TkJsonStream TkJsonStream;

TkJsonStream *tk_json_stream_open(const char *path, GError **error);
void tk_json_stream_close(TkJsonStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJsonStream, tk_json_stream_close)

TkJsonKind tk_json_stream_next(TkJsonStream *stream, TkJsonToken *token, GError **error);
/* What a string says; "" if it is malformed. The caller frees it. */
char *tk_json_token_text(const TkJsonToken *token);
