#include "formats/xml_controls.h"

#include "util/patterns.h"

#define ESCAPE "(\\e|&#0*27;|&#x0*1b;)"
#define COLOUR ESCAPE "\\[[\\d;]{0,32}m"
#define CONTROL "[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]"
/* Of those, of surrogates, and of the two last numbers of Unicode's first plane. */
#define REFERENCE                                                                                  \
    "&#(x0{0,8}([0-8bcef]|1[0-9a-f]|d[89a-f][0-9a-f]{2}|fff[ef])|"                                 \
    "0{0,8}([0-8]|1[124-9]|2\\d|3[01]|5529[6-9]|55[3-9]\\d\\d|56\\d{3}|57[0-2]\\d\\d|573[0-3]\\d|" \
    "5734[0-3]|6553[45]));"

enum {
    LONGEST_CODE = 64
};

GString *tk_xml_take_clean(GString *pending, gboolean is_whole) {
    GRegex *forbidden = tk_pattern(COLOUR "|" CONTROL "|" REFERENCE,
                                   G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_OPTIMIZE);
    int settled = (int)pending->len - (is_whole ? 0 : LONGEST_CODE);
    GString *clean = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int taken = 0;
    g_regex_match_full(forbidden, pending->str, (gssize)pending->len, 0, 0, &match, NULL);
    for (int start = 0, end = 0; g_match_info_matches(match) &&
                                 g_match_info_fetch_pos(match, 0, &start, &end) && start < settled;
         g_match_info_next(match, NULL)) {
        g_string_append_len(clean, pending->str + taken, start - taken);
        taken = end;
    }
    g_string_append_len(clean, pending->str + taken, MAX(settled - taken, 0));
    g_string_erase(pending, 0, MAX(settled, taken));
    return clean;
}
