#include "formats/json_stream.h"

#include "formats/input.h"
#include "formats/json_file.h"
#include "suite/error.h"

#include <string.h>

enum {
    LONGEST_TOKEN = 1 << 20,
    CAPACITY = 4 * LONGEST_TOKEN,
};

struct TkJsonStream {
    TkInput *input;
    char *buffer; /* with a NUL at `end` */
    char *next;
    char *end;
    char *refill_at;
    guint depth;
    char closers[TK_DEEPEST_JSON];
};

/* So that the next token lies whole in the buffer. */
static gboolean refill(TkJsonStream *stream, GError **error) {
    gsize size = stream->end - stream->next;
    stream->next = memmove(stream->buffer, stream->next, size);
    gssize count = 1;
    while (size < CAPACITY && (count = tk_input_read(stream->input, stream->buffer + size,
                                                     CAPACITY - size, error)) > 0)
        size += count;
    stream->end = stream->buffer + size;
    *stream->end = '\0';
    stream->refill_at = count > 0 ? stream->end - LONGEST_TOKEN : stream->end + 1;
    return count >= 0;
}

TkJsonStream *tk_json_stream_open(const char *path, GError **error) {
    TkInput *input = tk_input_open(path, error);
    if (!input)
        return NULL;
    char *buffer = g_malloc(CAPACITY + 2);
    g_autoptr(TkJsonStream) stream = g_new(TkJsonStream, 1);
    *stream = (TkJsonStream){input, buffer, buffer, buffer};
    if (!refill(stream, error))
        return NULL;
    if (strncmp(buffer, TK_BYTE_ORDER_MARK, strlen(TK_BYTE_ORDER_MARK)) == 0)
        stream->next += strlen(TK_BYTE_ORDER_MARK);
    return g_steal_pointer(&stream);
}

void tk_json_stream_close(TkJsonStream *stream) {
    tk_input_close(stream->input);
    g_free(stream->buffer);
    g_free(stream);
}

static TkJsonKind fail(const TkJsonStream *stream, const char *cause, GError **error) {
    tk_fail(error, "%s: not JSON in UTF-8, or damaged: %s", tk_input_name(stream->input), cause);
    return TK_JSON_END;
}

static TkJsonKind read_number(TkJsonStream *stream, TkJsonToken *token) {
    char *next = stream->next;
    guint64 number = 0;
    for (; *next >= '0' && *next <= '9'; next++)
        number = number * 10 + (*next - '0');
    token->number = number;
    stream->next = *next == ',' ? next + 1 : next + strspn(next, "+-.eE0123456789");
    return TK_JSON_NUMBER;
}

static gboolean read_word(TkJsonStream *stream, const char *word, gsize length) {
    gboolean is_there =
        stream->next + length <= stream->end && memcmp(stream->next, word, length) == 0;
    stream->next += is_there ? length : 0;
    return is_there;
}

static TkJsonKind read_string(TkJsonStream *stream, TkJsonToken *token, GError **error) {
    char *last = stream->next + 1;
    while (*(last += strcspn(last, "\"\\")) == '\\' && last[1])
        last += 2;
    if (*last != '"' || last - stream->next >= LONGEST_TOKEN)
        return fail(stream, "a string does not end within 1 MiB", error);
    token->text = stream->next;
    token->length = ++last - stream->next;
    stream->next = last + strspn(last, " \t\r\n");
    return *stream->next == ':' ? TK_JSON_KEY : TK_JSON_STRING;
}

static TkJsonKind read_bracket(TkJsonStream *stream, TkJsonToken *token, GError **error) {
    char sign = *stream->next++;
    if (sign == ']' || sign == '}') {
        if (stream->depth == 0 || stream->closers[--stream->depth] != sign)
            return fail(stream, "its brackets do not pair up", error);
        return sign == ']' ? TK_JSON_ARRAY_END : TK_JSON_OBJECT_END;
    }
    if (stream->depth == TK_DEEPEST_JSON)
        return fail(stream,
                    "it is nested too deeply, past the limit of " G_STRINGIFY(TK_DEEPEST_JSON),
                    error);
    stream->closers[stream->depth++] = sign == '[' ? ']' : '}';
    token->depth++;
    return TK_JSON_OPEN;
}

static TkJsonKind read_token(TkJsonStream *stream, TkJsonToken *token, GError **error) {
    for (;; stream->next++) {
        if (stream->next >= stream->refill_at && !refill(stream, error))
            return TK_JSON_END;
        char sign = *stream->next;
        if ((sign >= '0' && sign <= '9') || sign == '-')
            return read_number(stream, token);
        if (sign == '[' || sign == ']' || sign == '{' || sign == '}')
            return read_bracket(stream, token, error);
        if (sign == '"')
            return read_string(stream, token, error);
        if (sign != ',' && sign != ':' && !g_ascii_isspace(sign))
            break;
    }
    token->number = read_word(stream, "true", strlen("true"));
    if (token->number || read_word(stream, "false", strlen("false")) ||
        read_word(stream, "null", strlen("null")))
        return TK_JSON_NUMBER;
    if (stream->next < stream->end)
        return fail(stream, "it holds a sign that starts no value", error);
    return stream->depth > 0 ? fail(stream, "it is cut short", error) : TK_JSON_END;
}

TkJsonKind tk_json_stream_next(TkJsonStream *stream, TkJsonToken *token, GError **error) {
    token->depth = stream->depth;
    return token->kind = read_token(stream, token, error);
}

char *tk_json_token_text(const TkJsonToken *token) {
    g_autoptr(json_t) string = json_loadb(token->text, token->length, JSON_DECODE_ANY, NULL);
    return g_strdup(string ? json_string_value(string) : "");
}
