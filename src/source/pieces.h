/* Divides test code into its pieces: tests, helpers, fixtures, constants, imported names, and
 * classes with their members. Each is known by the names that it defines and the words that it
 * holds. */
#pragma once

#include "source/outline.h"

typedef struct TkPiece {
    TkPieceRole role;
    const struct TkPiece *parent; /* its class; or NULL */
    TkLineRange lines;
    guint64 hash; /* of its text and its class's name. Of a class's own text only the head counts */
    GStrv names;
    GHashTable *words; /* a set; those in strings and comments too */
    gboolean holds_test;
    gboolean is_reflective;
    gboolean is_scanning;
} TkPiece;

/* Of TkPiece, each after its class. A text that cannot be followed is one global piece. */
GPtrArray *tk_pieces_find(const char *text, const TkLanguage *language);

/* Adds copies of the words of a text to a set. */
void tk_words_add(GHashTable *words, const char *text, gsize length);
