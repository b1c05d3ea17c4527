/* The lines of a source file, and where they stand among brackets, strings and comments. */
#pragma once

#include "source/language.h"

typedef struct {
    const char *text; /* with its indentation */
    guint length;     /* without the line ending */
    guint indent;
    guint depth;           /* the brackets that are open at its end */
    char last_sign;        /* outside comments and strings; or 0 */
    gboolean is_quoted;    /* it starts within a string or a comment */
    gboolean is_continued; /* that, or within brackets, or after a backslash */
    gboolean is_blank;     /* it can make no difference */
} TkTextLine;

/* TkTextLine rows that point into `text`. Row 0 is blank, so that a line's number is its position.
 * Returns NULL if brackets or quotes do not pair up. Without a `syntax` the lines are only text. */
GArray *tk_text_lines_read(const char *text, const TkLineSyntax *syntax);

static inline const TkTextLine *tk_text_line(const GArray *lines, guint number) {
    return &g_array_index(lines, TkTextLine, number);
}

/* For the languages. These return the end of what they skip, or NULL if it has none. */

/* `text` starts after the opening quote. */
const char *tk_skip_string(const char *text, const char *quote, gboolean has_escapes);
/* `text` starts at the quote. If that opens no character, as in a lifetime, it ends just after. */
const char *tk_skip_character(const char *text);
/* `text` starts at the slash of a block comment. */
const char *tk_skip_comment(const char *text, gboolean nests);
