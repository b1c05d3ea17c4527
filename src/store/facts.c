#include "store/facts.h"

#include "store/blob.h"
#include "util/numbering.h"
#include "util/varint.h"

#include <string.h>

/* Names repeat in long runs, which the quickest levels find as well as any. */
enum {
    COMPRESSION_LEVEL = -1
};

/* Strings are told apart by their addresses. */
typedef struct {
    TkNumbering *numbers;
    GString *strings;
    GString *fields;
} Encoder;

static void add_string(Encoder *encoder, const char *text) {
    guint32 known = tk_numbering_size(encoder->numbers);
    guint32 number = tk_numbering_add(encoder->numbers, (guintptr)text);
    if (number == known)
        g_string_append_len(encoder->strings, text, (gssize)strlen(text) + 1);
    tk_varint_write(encoder->fields, number);
}

static void add_calls(Encoder *encoder, const TkFacts *facts) {
    for (guint index = 0; index < facts->calls->len; index++) {
        const TkCall *call = tk_call_at(facts->calls, index);
        const char *fields[] = {call->path,        call->caller,    call->program_point,
                                call->frame_epoch, call->condition, call->callee,
                                call->parameters};
        tk_varint_write(encoder->fields, call->sequence);
        for (gsize field = 0; field < G_N_ELEMENTS(fields); field++)
            add_string(encoder, fields[field]);
    }
}

static void add_exceptions(Encoder *encoder, const TkFacts *facts) {
    for (guint index = 0; index < facts->exceptions->len; index++)
        add_string(encoder, facts->exceptions->pdata[index]);
}

static void add_endpoints(Encoder *encoder, const TkFacts *facts) {
    for (guint index = 0; index < facts->endpoints->len; index++) {
        add_string(encoder, tk_call_at(facts->endpoints, index)->caller);
        add_string(encoder, tk_call_at(facts->endpoints, index)->http_method);
        add_string(encoder, tk_call_at(facts->endpoints, index)->uri);
    }
}

static void add_marks(Encoder *encoder, const TkFacts *facts) {
    for (guint index = 0; index < facts->marks->len; index++) {
        const TkMark *mark = tk_facts_mark(facts, index);
        add_string(encoder, mark->path);
        tk_varint_write(encoder->fields, mark->sequence);
        add_string(encoder, mark->kind);
        add_string(encoder, mark->text);
    }
}

static void save_kind(TkStore *store, gint64 test_id, const TkFacts *facts, const char *kind,
                      void (*add)(Encoder *encoder, const TkFacts *facts)) {
    g_autoptr(TkNumbering) numbers = tk_numbering_new();
    g_autoptr(GString) strings = g_string_new(NULL);
    g_autoptr(GString) fields = g_string_new(NULL);
    add(&(Encoder){numbers, strings, fields}, facts);
    g_autoptr(GString) plain = g_string_new(NULL);
    tk_varint_write(plain, strings->len);
    g_string_append_len(plain, strings->str, (gssize)strings->len);
    g_string_append_len(plain, fields->str, (gssize)fields->len);
    g_autoptr(GBytes) blob = tk_blob_pack(plain, COMPRESSION_LEVEL);
    tk_database_run(store, "INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", "isb", test_id, kind,
                    blob);
}

void tk_save_facts(TkStore *store, gint64 test_id, const TkFacts *facts) {
    if (facts->is_from_source &&
        tk_database_run(store, "SELECT 1 FROM facts WHERE test = ? AND kind != 'mark'", "i",
                        test_id) > 0)
        return;
    if (facts->calls->len > 0 || tk_facts_own_path(facts))
        tk_database_run(store, "DELETE FROM facts WHERE test = ?", "i", test_id);
    if (facts->calls->len > 0)
        save_kind(store, test_id, facts, "invokes", add_calls);
    if (facts->marks->len > 0)
        save_kind(store, test_id, facts, "mark", add_marks);
    if (facts->exceptions->len > 0)
        save_kind(store, test_id, facts, "exception", add_exceptions);
    if (facts->endpoints->len > 0)
        save_kind(store, test_id, facts, "endpoint", add_endpoints);
}

typedef struct {
    TkByteReader bytes;
    GPtrArray *strings;
} Decoder;

static const char *next_string(Decoder *decoder) {
    guint64 number = tk_varint_read_below(&decoder->bytes, decoder->strings->len);
    return decoder->bytes.has_failed ? "" : decoder->strings->pdata[number];
}

static void read_row(Decoder *decoder, const char *kind, TkFacts *facts) {
    if (g_str_equal(kind, "invokes")) {
        TkCall call = {.sequence = (gint64)tk_varint_read(&decoder->bytes)};
        const char **fields[] = {&call.path,        &call.caller,    &call.program_point,
                                 &call.frame_epoch, &call.condition, &call.callee,
                                 &call.parameters};
        for (gsize field = 0; field < G_N_ELEMENTS(fields); field++)
            *fields[field] = next_string(decoder);
        g_array_append_val(facts->calls, call);
    } else if (g_str_equal(kind, "mark")) {
        TkMark mark = {next_string(decoder)};
        mark.sequence = (gint64)tk_varint_read(&decoder->bytes);
        mark.kind = next_string(decoder);
        mark.text = next_string(decoder);
        g_array_append_val(facts->marks, mark);
    } else if (g_str_equal(kind, "endpoint")) {
        const char *caller = next_string(decoder);
        const char *method = next_string(decoder);
        tk_facts_add_endpoint(facts, caller, method, next_string(decoder));
    } else {
        g_ptr_array_add(facts->exceptions, (char *)next_string(decoder));
        decoder->bytes.has_failed |= !g_str_equal(kind, "exception");
    }
}

gboolean tk_load_facts(TkFacts *facts, const char *kind, const void *data, gsize size) {
    gsize plain_size = 0;
    g_autofree guint8 *plain = tk_blob_unpack(data, size, &plain_size);
    if (!plain)
        return FALSE;
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    Decoder decoder = {{plain, plain + plain_size, FALSE}, strings};
    gsize length = tk_varint_read(&decoder.bytes);
    if (length > (gsize)(decoder.bytes.end - decoder.bytes.next))
        return FALSE;
    char *text =
        g_string_chunk_insert_len(facts->strings, (const char *)decoder.bytes.next, (gssize)length);
    for (char *next = text; next < text + length; next += strlen(next) + 1)
        g_ptr_array_add(strings, next);
    decoder.bytes.next += length;
    while (decoder.bytes.next < decoder.bytes.end && !decoder.bytes.has_failed)
        read_row(&decoder, kind, facts);
    return !decoder.bytes.has_failed;
}
