#include "report/parcels.h"

#include "formats/escape.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNIFICANT_DIGITS = 9
};

static void add_deflated(GString *page, const char *name, const void *bytes, gsize size,
                         int strategy) {
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL,
                     strategy) != Z_OK)
        g_error("failed to allocate a compressor");
    stream.avail_out = deflateBound(&stream, size);
    g_autofree Bytef *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    gsize packed_size = stream.total_out;
    deflateEnd(&stream);
    g_autofree char *digits = g_base64_encode(packed, packed_size);
    g_string_append_printf(page, "<script type=\"text/plain\" id=\"parcel-%s\">%s</script>\n", name,
                           digits);
}

/* Looking for longer matches among scores is slow, and finds little. */
void tk_parcel_add_bytes(GString *page, const char *name, const void *bytes, gsize size) {
    add_deflated(page, name, bytes, size, Z_RLE);
}

void tk_parcel_add(GString *page, const char *name, const json_t *value) {
    g_autofree char *text =
        json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    add_deflated(page, name, text, strlen(text), Z_DEFAULT_STRATEGY);
}

json_t *tk_parcel_text(const char *text) {
    g_autofree char *escaped = tk_escape_cell(text ? text : "");
    return json_string(escaped);
}

json_t *tk_parcel_prose(const char *text) {
    g_autofree char *escaped = tk_escape_controls(text ? text : "");
    return json_string(escaped);
}

json_t *tk_parcel_real(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}
