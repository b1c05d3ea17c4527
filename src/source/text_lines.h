/* The lines of a source file. For Python, Go and Rust, also where they stand among brackets,
 * strings and comments; the lines of any other language are only text. */
#pragma once

#include "source/tokens.h"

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
 * Returns NULL if brackets or quotes do not pair up. */
GArray *tk_text_lines_read(const char *text, TkLanguage language);

static inline const TkTextLine *tk_text_line(const GArray *lines, guint number) {
    return &g_array_index(lines, TkTextLine, number);
}
