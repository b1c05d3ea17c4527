#include "util/output.h"

#include "util/hash.h"

#include "util/patterns.h"
#include "util/strings.h"

#include <string.h>

enum {
    LONGEST_TAIL = 4096,
    EXCERPT_LINES = 5,
};

/* As Unity, GoogleTest, Maven, pytest and compilers spell it. */
#define COMPLAINT ":FAIL|: Failure$|^\\[ERROR\\] \\S|^E  |: error: "

static char *plain_text(const char *text, gssize length) {
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GRegex *colour = tk_pattern("\\e\\[[\\d;]*m", G_REGEX_RAW);
    return g_strstrip(g_regex_replace_literal(colour, valid, -1, 0, "", 0, NULL));
}

char *tk_output_tail(const char *text, gsize length) {
    gsize kept = MIN(length, LONGEST_TAIL);
    return plain_text(text + length - kept, (gssize)kept);
}

GStrv tk_output_excerpt(const char *text) {
    g_autofree char *plain = plain_text(text, -1);
    g_auto(GStrv) lines = g_strsplit(g_strdelimit(plain, "\t", ' '), "\n", -1);
    GRegex *complaint = tk_pattern(COMPLAINT, G_REGEX_RAW);
    guint count = g_strv_length(lines);
    guint first = 0;
    while (first < count && !g_regex_match(complaint, lines[first], 0, NULL))
        first++;
    first = MIN(first, count - MIN(count, EXCERPT_LINES));
    GStrv excerpt = g_new0(char *, EXCERPT_LINES + 1);
    for (guint index = 0; index < MIN(count, EXCERPT_LINES); index++)
        excerpt[index] = tk_shorten_line(lines[first + index]);
    return excerpt;
}

/* The end of a time such as "12 ms" or "0.01s" that starts there; else `text`. */
static const char *skip_time(const char *text) {
    static const char *const units[] = {"seconds", "secs", "sec", "ms", "us", "ns", "s"};
    const char *unit = text + strspn(text, "0123456789.");
    unit += *unit == ' ';
    for (gsize index = 0; index < G_N_ELEMENTS(units); index++) {
        gsize length = strlen(units[index]);
        if (strncmp(unit, units[index], length) == 0 && !g_ascii_isalpha(unit[length]))
            return unit + length;
    }
    return text;
}

guint64 tk_output_digest(const GString *output) {
    guint64 hash = 0;
    for (const char *next = output->str; next < output->str + output->len;) {
        gboolean starts_number =
            g_ascii_isdigit(*next) && (next == output->str || !g_ascii_isdigit(next[-1]));
        const char *after = starts_number ? skip_time(next) : next;
        hash = tk_hash_join(hash, after > next ? 0 : (guchar)*next);
        next = MAX(after, next + 1);
    }
    return hash;
}
