/* A failure's message, without what differs from test to test and from run to run.
 *
 * A message is reduced to one line: a Java exception's root cause and the frame that threw it,
 * or else the first line of the output that speaks of a failure, or else its last. The test's
 * own name, numbers, addresses, hashes, random tokens, quoted values and temporary paths are
 * masked; places such as `parse.c:12` stay. */
#pragma once

#include "suite/test.h"

typedef struct {
    char *text;          /* one line; NULL if the message says only that it failed */
    gboolean is_telling; /* it says more than how the process ended */
    char *line;          /* that `text` was made from; or NULL */
} TkSignature;

/* Of the test's latest run. */
TkSignature tk_signature_of(const TkTest *test);
void tk_signature_clear(TkSignature *signature);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkSignature, tk_signature_clear)

/* Masks a word that is all that some of these differ in, if it seems to be drawn at random. */
void tk_signatures_mask_tokens(TkSignature *const *signatures, guint count);
