/* The length of the longest common subsequence of one sequence with each of many others. */
#pragma once

#include "measure/facts/sequences.h"

typedef struct TkAligner TkAligner;

/* All elements, of `sequence` and of the others, are below `element_count`. */
TkAligner *tk_aligner_new(const TkSequence *sequence, guint32 element_count);
void tk_aligner_free(TkAligner *aligner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkAligner, tk_aligner_free)

/* Fills `lengths`, with one for each of the `count` others. */
void tk_aligner_common_lengths(TkAligner *aligner, const TkSequence *const *others, gsize count,
                               guint32 *lengths);

/* The bytes that an aligner for it takes. */
guint64 tk_aligner_memory(const TkSequence *sequence);
