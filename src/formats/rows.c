#include "formats/rows.h"

#include "util/patterns.h"

#include <string.h>

#define FIRST_HEADING "^(name|id|case|tests?([-_ ]?(case|name|id))*)$"
#define OTHER_HEADING                                                                              \
    "^\"?([a-z]+[-_ ])?(items?|blocks|kind|type|features?|coverage|lines|profile|command|cmd|"     \
    "faults?|mutants?|bugs?|defects?)([-_ ](ids?|names?|line))?\"?$|^$"

guint tk_row_split(char *line, char **fields, guint most) {
    guint count = 0;
    while (line) {
        char *tab = count + 1 < most ? strchr(line, '\t') : NULL;
        if (tab)
            *tab = '\0';
        fields[count++] = g_strchomp(line + strspn(line, " "));
        line = tab ? tab + 1 : NULL;
    }
    return count;
}

gboolean tk_field_is_quoted(const char *field) {
    const char *quote = *field == '"' ? strchr(field + 1, '"') : NULL;
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && !quote[1];
}

void tk_field_unquote(char *field) {
    if (!tk_field_is_quoted(field))
        return;
    for (const char *next = field + 1; next[1]; next += 1 + (*next == '"'))
        *field++ = *next;
    *field = '\0';
}

void tk_row_unquote(char **fields, guint count) {
    for (guint index = 0; index < count; index++)
        tk_field_unquote(fields[index]);
}

gboolean tk_field_may_be_heading(const char *field) {
    return tk_matches(FIRST_HEADING, field, G_REGEX_CASELESS | G_REGEX_RAW);
}

gboolean tk_row_is_header(char *const *fields, guint count) {
    gboolean is_header = count > 1 && *fields[1] && tk_field_may_be_heading(fields[0]);
    for (guint index = 1; is_header && index < count; index++)
        is_header = tk_matches(OTHER_HEADING, fields[index], G_REGEX_CASELESS | G_REGEX_RAW);
    return is_header;
}
