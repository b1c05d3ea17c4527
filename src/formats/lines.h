/* The one reader of tables, so that every format takes the same files: UTF-8, with or without
 * a byte order mark, LF or CRLF, plain or compressed, or "-" for standard input. */
#pragma once

#include <glib.h>

enum {
    TK_LONGEST_LINE_MIB = 256
};

typedef struct TkLines TkLines;

TkLines *tk_lines_open(const char *path, GError **error);
void tk_lines_close(TkLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkLines, tk_lines_close)

/* The next line that is neither blank nor a `#` comment, without its line ending. The caller may
 * change it, until the next call. Returns NULL at the end, or with `error` set. */
char *tk_lines_next(TkLines *lines, GError **error);

/* These two start their message with "FILE:LINE: ". */
gboolean tk_lines_fail(const TkLines *lines, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
char *tk_lines_locate(const TkLines *lines, const char *message);
