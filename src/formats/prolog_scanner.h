/* The characters of a Prolog file, and the names and numbers that they make.
 *
 * Errors are sticky: after the first, the file seems to be at its end. */
#pragma once

#include "formats/input.h"

/* In a file without this first line, as in Hyperion's, a backslash is an ordinary character. */
#define TK_PROLOG_STANDARD_MARK "% testkin: quoted text has standard escapes"

enum {
    TK_SCANNER_END = -1,
    TK_SCANNER_BUFFER_SIZE = 1 << 16,
    TK_LONGEST_CLAUSE_MIB = 64,
};

typedef struct {
    TkInput *input;
    GError *failure;
    guint64 line;
    guint64 clause_line; /* where the clause at hand began */
    guint64 clause_start;
    guint64 bytes_before; /* the buffer */
    gboolean has_standard_escapes;
    gboolean ends_lines_with_return;
    gboolean is_drained;
    GString *word; /* the latest name or number, with text as suite/facts.h has it */
    const char *next;
    const char *end; /* at a NUL */
    char buffer[TK_SCANNER_BUFFER_SIZE + 1];
} TkScanner;

/* Takes `input`. */
TkScanner *tk_scanner_new(TkInput *input);
void tk_scanner_free(TkScanner *scanner);

/* Starts its message with "FILE:LINE: ", and returns FALSE. */
gboolean tk_scanner_fail(TkScanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Reads on until the buffer holds more than `ahead` bytes, if the file has them. */
void tk_scanner_fill(TkScanner *scanner, guint ahead);

/* The byte that lies `ahead` bytes on, which must be few; or TK_SCANNER_END. */
static inline int tk_scanner_peek(TkScanner *scanner, guint ahead) {
    if (scanner->end - scanner->next <= ahead)
        tk_scanner_fill(scanner, ahead);
    return scanner->end - scanner->next > ahead && !scanner->failure ? (guchar)scanner->next[ahead]
                                                                     : TK_SCANNER_END;
}

gboolean tk_scanner_is_at(TkScanner *scanner, const char *text);
/* From its first character, and up to the end of its line if it starts with %. */
void tk_scanner_skip_comment(TkScanner *scanner);
/* Passes white space and comments, and peeks at what follows. */
int tk_scanner_skip_layout(TkScanner *scanner);
/* The limit on length counts from here. */
void tk_scanner_start_clause(TkScanner *scanner);

/* These read into `word`, from the first character of such a thing. */
void tk_scanner_read_quoted(TkScanner *scanner);
void tk_scanner_read_name(TkScanner *scanner);
/* Leaves it as standard Prolog spells it, without Java's suffix as in 0.75f. */
void tk_scanner_read_number(TkScanner *scanner);
