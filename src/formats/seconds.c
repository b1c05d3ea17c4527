#include "formats/seconds.h"

#include "util/patterns.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double in_a_second;
} units[] = {{"", 1},     {"s", 1},    {"sec", 1},  {"secs", 1}, {"second", 1},    {"seconds", 1},
             {"ms", 1e3}, {"us", 1e6}, {"µs", 1e6}, {"ns", 1e9}, {"min", 1.0 / 60}};

static gboolean is_grouped(const char *text, char separator) {
    g_autofree char *pattern =
        g_strdup_printf("^\\s*[1-9]\\d{0,2}(\\%c\\d{3})+(?![\\d\\%c])", separator, separator);
    return tk_matches(pattern, text, G_REGEX_RAW);
}

TkDecimalSign tk_decimal_sign_of(const char *text) {
    const char *point = strrchr(text, '.');
    const char *comma = strrchr(text, ',');
    if (point)
        return comma && comma > point ? TK_DECIMAL_COMMA : TK_DECIMAL_POINT;
    return comma && !is_grouped(text, ',') ? TK_DECIMAL_COMMA : TK_DECIMALS_UNKNOWN;
}

double tk_seconds_read(const char *text, TkDecimalSign sign) {
    TkDecimalSign own = tk_decimal_sign_of(text);
    sign = own ? own : sign;
    const char *separator = sign == TK_DECIMAL_COMMA ? "." : ",";
    if (strchr(text, *separator) && (!sign || !is_grouped(text, *separator)))
        return NAN;
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, separator, "", 0);
    char *unit = NULL;
    double number = g_ascii_strtod(g_strdelimit(plain->str, ",", '.'), &unit);
    if (unit == plain->str || !isfinite(number) || number < 0)
        return NAN;
    g_strstrip(unit);
    for (gsize index = 0; index < G_N_ELEMENTS(units); index++) {
        if (g_str_equal(unit, units[index].name))
            return fabs(number) / units[index].in_a_second;
    }
    return NAN;
}
