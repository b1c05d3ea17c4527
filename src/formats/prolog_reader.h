/* Reads the facts of a Prolog file as data. Directives are passed over, and nothing is ever run. */
#pragma once

#include "formats/prolog_scanner.h"

enum {
    TK_DEEPEST_TERM = 200,
    TK_MOST_TERMS = 1 << 22, /* in one fact */
};

typedef enum {
    TK_TERM_ATOM, /* or a string in double quotes */
    TK_TERM_NUMBER,
    TK_TERM_LIST,
    TK_TERM_COMPOUND,
} TkTermKind;

/* Terms lie in one array, each followed by its parts. */
typedef struct {
    TkTermKind kind;
    guint32 part_count;
    guint32 size;     /* in rows, with all its parts */
    const char *text; /* of an atom or a number, or the name of a compound */
} TkPrologTerm;

static inline const TkPrologTerm *tk_term_first_part(const TkPrologTerm *term) {
    return term + 1;
}

static inline const TkPrologTerm *tk_term_next(const TkPrologTerm *term) {
    return term + term->size;
}

typedef struct TkPrologReader TkPrologReader;

TkPrologReader *tk_prolog_open(const char *path, GError **error);
void tk_prolog_close(TkPrologReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPrologReader, tk_prolog_close)

/* The next fact, a compound or an atom, which lasts until the next call. Returns NULL at the end,
 * or with `error` set. */
const TkPrologTerm *tk_prolog_next(TkPrologReader *reader, GError **error);

/* "FILE:LINE" of the latest fact. The caller frees it. */
char *tk_prolog_place(const TkPrologReader *reader);
/* Starts its message with that place, and returns FALSE. */
gboolean tk_prolog_fail(const TkPrologReader *reader, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* For the first character and the kind of escapes. */
TkScanner *tk_prolog_scanner(TkPrologReader *reader);
