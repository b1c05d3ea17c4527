#include "measure/facts/similarity.h"

#include "measure/facts/aligner.h"
#include "measure/search/overlap.h"
#include "util/error.h"
#include "util/stage.h"

#include <stdatomic.h>

enum {
    BATCH_SIZE = 32,
    LARGEST_ALIGNER_MIB = 1024,
    /* Up to this many sequences, each pair is aligned once and remembered for its reverse. */
    MOST_REMEMBERED = 8192,
    /* With less, starting and parking threads costs more than they save. */
    CALLS_FOR_THREADS = 50000,
};

typedef struct {
    const TkSequences *sequences;
    const TkCriterion *criterion;
    const TkOverlap *overlap;
    _Atomic guint32 *common_lengths; /* a triangle, or NULL */
    gboolean wants_threads;
} Search;

static const TkSequence *sequence_at(const TkSequences *sequences, guint32 number) {
    return sequences->sequences->pdata[number];
}

/* Here a "test" of the elements is a sequence. */
static TkElements *sets_of(const TkSequences *sequences) {
    TkElements *elements = tk_elements_new(sequences->sequences->len);
    g_auto(TkFamily) family = tk_family_start(elements, 0, 1);
    g_autofree guint *last_posting = g_new0(guint, tk_sites_count(sequences->names) + 1);
    for (guint number = 0; number < sequences->sequences->len; number++) {
        const TkSequence *sequence = sequence_at(sequences, number);
        for (guint32 index = 0; index < sequence->length; index++) {
            if (last_posting[sequence->elements[index]] != number + 1)
                tk_family_add(&family, number, sequence->elements[index]);
            last_posting[sequence->elements[index]] = number + 1;
        }
    }
    return elements;
}

static _Atomic guint32 *remembered(const Search *search, guint32 first, guint32 second) {
    gsize larger = MAX(first, second);
    return &search->common_lengths[larger * (larger + 1) / 2 + MIN(first, second)];
}

/* Its common length with every sequence. The caller frees them. */
static guint32 *align_all(const Search *search, guint32 own, const guint32 *shared) {
    const TkSequences *sequences = search->sequences;
    guint32 count = sequences->sequences->len;
    guint32 *lengths = g_new0(guint32, count);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new();
    for (guint32 other = 0; other < count; other++) {
        if (search->common_lengths)
            lengths[other] =
                atomic_load_explicit(remembered(search, own, other), memory_order_relaxed);
        if (shared[other] > 0 && lengths[other] == 0)
            g_ptr_array_add(unknown, sequences->sequences->pdata[other]);
    }
    g_autofree guint32 *found = g_new0(guint32, count);
    g_autoptr(TkAligner) aligner =
        tk_aligner_new(sequence_at(sequences, own), tk_sites_count(sequences->names));
    tk_aligner_common_lengths(aligner, (const TkSequence **)unknown->pdata, unknown->len, found);
    for (guint32 other = 0, next = 0; other < count; other++) {
        if (shared[other] == 0 || lengths[other] > 0)
            continue;
        lengths[other] = found[next++];
        if (search->common_lengths)
            atomic_store_explicit(remembered(search, own, other), lengths[other],
                                  memory_order_relaxed);
    }
    return lengths;
}

/* One sequence against every one. The caller frees the scores. */
static double *score_all(const Search *search, guint32 own) {
    const TkSequences *sequences = search->sequences;
    guint32 count = sequences->sequences->len;
    g_autofree guint32 *shared = g_new(guint32, count);
    tk_overlap_row(search->overlap, own, shared);
    g_autofree guint32 *lengths = search->criterion->aligns ? align_all(search, own, shared) : NULL;
    double *scores = g_new0(double, count);
    for (guint32 other = 0; other < count; other++) {
        TkMatch match = {sequence_at(sequences, own), sequence_at(sequences, other), shared[other],
                         lengths ? lengths[other] : 0};
        if (match.shared > 0)
            scores[other] = search->criterion->score(&match);
    }
    return scores;
}

static void widen(TkSimilarPair *pair, TkWitness witness) {
    if (witness.score == 0)
        return;
    if (pair->least.score == 0 || witness.score < pair->least.score)
        pair->least = witness;
    if (witness.score > pair->most.score)
        pair->most = witness;
}

/* Gives `row` a pair for each test, with scores of 0 where the criterion does not hold. */
static void find_row(const Search *search, guint test, TkSimilarPair *row) {
    const GPtrArray *of_test = search->sequences->of_test;
    const GArray *own = of_test->pdata[test];
    for (guint other = 0; other < of_test->len; other++)
        row[other] = (TkSimilarPair){test, other};
    for (guint index = 0; index < own->len; index++) {
        guint32 first = g_array_index(own, guint32, index);
        g_autofree double *scores = score_all(search, first);
        for (guint other = 0; other < of_test->len; other++) {
            const GArray *theirs = of_test->pdata[other];
            for (guint position = 0; other != test && position < theirs->len; position++) {
                guint32 second = g_array_index(theirs, guint32, position);
                widen(&row[other], (TkWitness){scores[second], first, second});
            }
        }
    }
}

static void visit_pairs(const Search *search, const GArray *firsts, TkPairVisitor visit,
                        gpointer data) {
    gsize count = search->sequences->of_test->len;
    g_autofree TkSimilarPair *pairs = g_new(TkSimilarPair, BATCH_SIZE * count);
    for (guint start = 0; start < firsts->len; start += BATCH_SIZE) {
        guint rows = MIN(BATCH_SIZE, firsts->len - start);
#pragma omp parallel for schedule(dynamic) if (search->wants_threads)
        for (guint row = 0; row < rows; row++)
            find_row(search, g_array_index(firsts, guint, start + row), pairs + row * count);
        for (gsize index = 0; index < rows * count; index++) {
            if (pairs[index].most.score > 0 && !visit(&pairs[index], data))
                return;
        }
    }
}

gboolean tk_similarity_find(const TkSequences *sequences, const TkCriterion *criterion,
                            const gboolean *is_first, TkPairVisitor visit, gpointer data,
                            GError **error) {
    TK_STAGE("comparing calls");
    gsize sequence_count = sequences->sequences->len;
    guint64 call_count = 0;
    for (guint32 number = 0; number < sequence_count; number++) {
        const TkSequence *sequence = sequence_at(sequences, number);
        call_count += sequence->length;
        if (criterion->aligns && tk_aligner_memory(sequence) >> 20 >= LARGEST_ALIGNER_MIB)
            return tk_fail(error,
                           "aligning a trace of %u calls to %u methods takes more than the limit "
                           "of %d MiB: leave some out with --leave-out",
                           sequence->length, sequence->set_size, LARGEST_ALIGNER_MIB);
    }
    g_autoptr(TkElements) elements = sets_of(sequences);
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autofree void *common_lengths =
        criterion->aligns && sequence_count <= MOST_REMEMBERED
            ? g_new0(guint32, sequence_count * (sequence_count + 1) / 2)
            : NULL;
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < sequences->of_test->len; test++) {
        if (!is_first || is_first[test])
            g_array_append_val(firsts, test);
    }
    Search search = {sequences, criterion, overlap, common_lengths,
                     call_count >= CALLS_FOR_THREADS};
    visit_pairs(&search, firsts, visit, data);
    return TRUE;
}
