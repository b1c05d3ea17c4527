/* The bit-parallel method of Allison and Dix. A row of the usual table rises by at most 1 from cell
 * to cell, so it fits in a bit for each: 0 where it rises. One long addition then moves the whole
 * row on by an element of the other sequence. Its carries cannot be vectorised, so each lane of a
 * vector takes another sequence instead. */
#include "measure/facts/aligner.h"

#include <string.h>

enum {
    WORD_BITS = 64,
    LANES = 4,
};

typedef guint64 Lanes __attribute__((vector_size(LANES * sizeof(guint64))));

#ifdef __x86_64__
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif

struct TkAligner {
    gsize words;
    guint32 *mask_of; /* for each element: the number of its mask; 0, an empty one, if it does not
                         occur */
    guint64 *masks;   /* a bit for each position that holds the element */
    Lanes *row;
};

static gsize words_for(const TkSequence *sequence) {
    return ((gsize)sequence->length + WORD_BITS - 1) / WORD_BITS;
}

guint64 tk_aligner_memory(const TkSequence *sequence) {
    return ((guint64)sequence->set_size + 1) * words_for(sequence) * sizeof(guint64);
}

TkAligner *tk_aligner_new(const TkSequence *sequence, guint32 element_count) {
    TkAligner *aligner = g_new(TkAligner, 1);
    gsize words = words_for(sequence);
    *aligner =
        (TkAligner){words, g_new0(guint32, element_count), g_malloc0(tk_aligner_memory(sequence)),
                    g_aligned_alloc(words, sizeof(Lanes), sizeof(Lanes))};
    guint32 mask_count = 0;
    for (guint32 position = 0; position < sequence->length; position++) {
        guint32 *mask = &aligner->mask_of[sequence->elements[position]];
        if (*mask == 0)
            *mask = ++mask_count;
        aligner->masks[*mask * words + position / WORD_BITS] |= G_GUINT64_CONSTANT(1)
                                                                << position % WORD_BITS;
    }
    return aligner;
}

void tk_aligner_free(TkAligner *aligner) {
    g_free(aligner->mask_of);
    g_free(aligner->masks);
    g_aligned_free(aligner->row);
    g_free(aligner);
}

static const guint64 *mask_at(const TkAligner *aligner, const TkSequence *other, guint32 position) {
    gsize number = position < other->length ? aligner->mask_of[other->elements[position]] : 0;
    return aligner->masks + number * aligner->words;
}

FOR_EACH_PROCESSOR static void fill_row(const TkAligner *aligner, const TkSequence *const *others,
                                        guint32 longest) {
    gsize words = aligner->words;
    Lanes *row = memset(aligner->row, G_MAXUINT8, words * sizeof(Lanes));
    for (guint32 position = 0; position < longest; position++) {
        const guint64 *masks[LANES];
        for (gsize lane = 0; lane < LANES; lane++)
            masks[lane] = mask_at(aligner, others[lane], position);
        Lanes carry = {0};
        for (gsize word = 0; word < words; word++) {
            Lanes matches =
                row[word] & (Lanes){masks[0][word], masks[1][word], masks[2][word], masks[3][word]};
            Lanes sum = row[word] + matches + carry;
            carry = (matches | (row[word] & ~sum)) >> (WORD_BITS - 1);
            row[word] = sum | (row[word] ^ matches);
        }
    }
}

void tk_aligner_common_lengths(TkAligner *aligner, const TkSequence *const *others, gsize count,
                               guint32 *lengths) {
    for (gsize first = 0; first < count; first += LANES) {
        const TkSequence *group[LANES];
        guint32 longest = 0;
        for (gsize lane = 0; lane < LANES; lane++) {
            group[lane] = others[MIN(first + lane, count - 1)];
            longest = MAX(longest, group[lane]->length);
        }
        fill_row(aligner, group, longest);
        for (gsize lane = 0; lane < LANES && first + lane < count; lane++) {
            lengths[first + lane] = 0;
            for (gsize word = 0; word < aligner->words; word++)
                lengths[first + lane] += __builtin_popcountll(~aligner->row[word][lane]);
        }
    }
}
