#include "report/parcels.h"

#include "formats/escape.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum {
    SIGNIFICANT_DIGITS = 9
};

void tk_parcel_add_bytes(GString *page, const char *name, const void *bytes, gsize size) {
    uLongf packed_size = compressBound(size);
    g_autofree Bytef *packed = g_malloc(packed_size);
    if (compress(packed, &packed_size, bytes, size) != Z_OK)
        g_error("out of memory");
    g_autofree char *digits = g_base64_encode(packed, packed_size);
    g_string_append_printf(page, "<script type=\"text/plain\" id=\"parcel-%s\">%s</script>\n", name,
                           digits);
}

void tk_parcel_add(GString *page, const char *name, const json_t *value) {
    g_autofree char *text =
        json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    tk_parcel_add_bytes(page, name, text, strlen(text));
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
