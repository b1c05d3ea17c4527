/* An element that h of N tests hold costs N * N / 64 word operations over all rows as a column of
 * bits, and h * h additions as a list of holders. So common elements go into bit rows, rare ones
 * into an inverted index, and those that every test holds into one constant. */
#include "measure/overlap.h"

enum {
    WORD_BITS = 64,
    COMMON_SHARE = 8, /* the square root of WORD_BITS */
};

#define NO_COLUMN G_MAXUINT32

/* A run of words whose bits all have one weight. */
typedef struct {
    guint32 weight;
    gsize end_word;
} Band;

struct TkOverlap {
    const TkElements *elements;
    guint test_count;
    guint32 *totals;
    guint32 universal_weight;
    GArray *bands;
    gsize words; /* in each row of `bits` */
    guint64 *bits;
    gsize *first_holder; /* for each element and one more: where its list starts in `holders` */
    guint32 *holders;
};

static gboolean is_rare(const TkOverlap *overlap, guint32 holder_count) {
    return holder_count <= overlap->test_count / COMMON_SHARE;
}

/* Returns the column of each element. */
static guint32 *lay_out(TkOverlap *overlap, const guint32 *holder_counts) {
    guint element_count = overlap->elements->weights->len;
    guint32 *columns = g_new(guint32, element_count + 1);
    gsize next_column[G_MAXUINT8 + 1] = {0}; /* by weight; at first the number of columns */
    for (guint element = 0; element < element_count; element++) {
        guint8 weight = tk_elements_weight(overlap->elements, element);
        guint32 holders = holder_counts[element];
        gboolean is_listed = is_rare(overlap, holders);
        overlap->first_holder[element + 1] =
            overlap->first_holder[element] + (is_listed ? holders : 0);
        columns[element] = NO_COLUMN;
        if (!is_listed && holders == overlap->test_count)
            overlap->universal_weight += weight;
        else if (!is_listed)
            columns[element] = (guint32)next_column[weight]++;
    }
    for (guint32 weight = 0; weight <= G_MAXUINT8; weight++) {
        gsize words = (next_column[weight] + WORD_BITS - 1) / WORD_BITS;
        next_column[weight] = overlap->words * WORD_BITS;
        overlap->words += words;
        Band band = {weight, overlap->words};
        if (words > 0)
            g_array_append_val(overlap->bands, band);
    }
    for (guint element = 0; element < element_count; element++) {
        if (columns[element] != NO_COLUMN)
            columns[element] += next_column[tk_elements_weight(overlap->elements, element)];
    }
    return columns;
}

TkOverlap *tk_overlap_new(const TkElements *elements) {
    TkOverlap *overlap = g_new0(TkOverlap, 1);
    overlap->elements = elements;
    overlap->test_count = elements->of_test->len;
    overlap->totals = g_new0(guint32, overlap->test_count);
    overlap->bands = g_array_new(FALSE, FALSE, sizeof(Band));
    overlap->first_holder = g_new0(gsize, elements->weights->len + 1);

    g_autofree guint32 *unlisted = tk_elements_count_holders(elements, NULL);
    g_autofree guint32 *columns = lay_out(overlap, unlisted);
    overlap->bits = g_new0(guint64, overlap->test_count * overlap->words + 1);
    overlap->holders = g_new(guint32, overlap->first_holder[elements->weights->len] + 1);
    for (guint test = 0; test < overlap->test_count; test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; index < count; index++) {
            guint32 element = held[index];
            guint32 column = columns[element];
            gsize list_end = overlap->first_holder[element + 1];
            overlap->totals[test] += tk_elements_weight(elements, element);
            if (column != NO_COLUMN)
                overlap->bits[test * overlap->words + column / WORD_BITS] |= G_GUINT64_CONSTANT(1)
                                                                             << column % WORD_BITS;
            else if (list_end > overlap->first_holder[element])
                overlap->holders[list_end - unlisted[element]--] = test;
        }
    }
    return overlap;
}

void tk_overlap_free(TkOverlap *overlap) {
    g_free(overlap->totals);
    g_array_unref(overlap->bands);
    g_free(overlap->bits);
    g_free(overlap->first_holder);
    g_free(overlap->holders);
    g_free(overlap);
}

guint32 tk_overlap_total(const TkOverlap *overlap, guint test) {
    return overlap->totals[test];
}

#ifdef __x86_64__
#define WITH_POPCOUNT __attribute__((target("popcnt")))
#else
#define WITH_POPCOUNT
#endif

WITH_POPCOUNT static void share_common(const TkOverlap *overlap, guint test, guint32 *shared) {
    const guint64 *own = overlap->bits + test * overlap->words;
    for (guint other = 0; other < overlap->test_count; other++) {
        const guint64 *theirs = overlap->bits + other * overlap->words;
        guint32 sum = overlap->universal_weight;
        gsize word = 0;
        for (guint index = 0; index < overlap->bands->len; index++) {
            Band band = g_array_index(overlap->bands, Band, index);
            guint32 bits = 0;
            for (; word < band.end_word; word++)
                bits += __builtin_popcountll(own[word] & theirs[word]);
            sum += bits * band.weight;
        }
        shared[other] = sum;
    }
}

void tk_overlap_row(const TkOverlap *overlap, guint test, guint32 *shared) {
    share_common(overlap, test, shared);
    guint count = 0;
    const guint32 *held = tk_elements_of(overlap->elements, test, &count);
    for (guint index = 0; index < count; index++) {
        guint32 weight = tk_elements_weight(overlap->elements, held[index]);
        gsize end = overlap->first_holder[held[index] + 1];
        for (gsize holder = overlap->first_holder[held[index]]; holder < end; holder++)
            shared[overlap->holders[holder]] += weight;
    }
}
