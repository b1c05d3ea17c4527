/* A test's facts in the store: a blob for its calls, one for its exceptions and one for its
 * imported endpoints.
 *
 * A blob of facts is one zstd frame. It holds the length of its strings, those strings with a
 * NUL after each, and then its rows as LEB128 numbers, which name strings by position. An
 * `invokes` row has the sequence number itself, then the branching points, caller, program
 * point, frame epoch, path condition, callee and parameters, as `suite/facts.h` spells them. An
 * `endpoint` row has the caller, HTTP method and URI, an `exception` row one term, and a `mark`
 * row the branching points, the sequence number itself, the kind and the text. */
#pragma once

#include "store/database.h"

/* Replaces only the kinds that `facts` has, but calls take the old exceptions with them. */
void tk_save_facts(TkStore *store, gint64 test_id, const TkFacts *facts);
/* FALSE if the blob is damaged. */
gboolean tk_load_facts(TkFacts *facts, const char *kind, const void *data, gsize size);
