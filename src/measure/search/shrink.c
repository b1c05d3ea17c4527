#include "measure/search/shrink.h"

#include "util/stage.h"

/* Elements that no test so far has told apart. */
typedef struct {
    guint32 size;
    guint32 held; /* how many of them the test in hand has */
    guint32 heir; /* where those go */
} Group;

typedef struct {
    guint32 *group_of;
    Group *groups;
    guint32 group_count;
} Partition;

/* Splits each group that a test holds only part of. */
static void refine(Partition *partition, const guint32 *held, guint count) {
    for (guint index = 0; index < count; index++)
        partition->groups[partition->group_of[held[index]]].held++;
    for (guint index = 0; index < count; index++) {
        guint32 *number = &partition->group_of[held[index]];
        Group *group = &partition->groups[*number];
        if (group->held == group->size) {
            group->heir = *number;
        } else if (group->held > 0) {
            group->heir = partition->group_count++;
            group->size -= group->held;
            partition->groups[group->heir].size = group->held;
        }
        group->held = 0;
        *number = group->heir;
    }
}

static guint32 *find_representatives(const TkElements *elements) {
    guint32 element_count = tk_elements_count(elements);
    g_autofree Group *groups = g_new0(Group, element_count + 1);
    Partition partition = {g_new0(guint32, element_count + 1), groups, 1};
    groups[0].size = element_count;
    for (guint test = 0; test < elements->test_count && partition.group_count < element_count;
         test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        refine(&partition, held, count);
    }
    for (guint32 element = element_count; element-- > 0;)
        groups[partition.group_of[element]].heir = element;
    for (guint32 element = 0; element < element_count; element++)
        partition.group_of[element] = groups[partition.group_of[element]].heir;
    return partition.group_of;
}

static guint32 common_divisor(guint32 first, guint32 second) {
    return second == 0 ? first : common_divisor(second, first % second);
}

static void weigh_representatives(TkShrunk *shrunk) {
    for (guint32 element = 0; element < tk_elements_count(shrunk->elements); element++) {
        guint32 *sum = tk_shrunk_is_universal(shrunk, element)
                           ? &shrunk->universal_weight
                           : &shrunk->weights[shrunk->representatives[element]];
        *sum += tk_elements_weight(shrunk->elements, element);
    }
    for (guint32 element = 0; element < tk_elements_count(shrunk->elements); element++)
        shrunk->unit = common_divisor(shrunk->weights[element], shrunk->unit);
    shrunk->unit = MAX(shrunk->unit, 1);
}

static void make_row(TkShrunk *shrunk, const guint8 *stands_for_some, guint test) {
    TkHolding all = shrunk->elements->of_test[test];
    guint32 total = shrunk->universal_weight;
    guint count = 0;
    for (guint index = 0; index < all.count; index++) {
        total += shrunk->weights[all.elements[index]];
        count += stands_for_some[all.elements[index]];
    }
    shrunk->totals[test] = total;
    TkHolding *row = &shrunk->rows[test];
    if (2 * count >= all.count) {
        *row = all;
        return;
    }
    *row = (TkHolding){g_new(guint32, count + 1)};
    for (guint index = 0; index < all.count; index++) {
        row->elements[row->count] = all.elements[index];
        row->count += stands_for_some[all.elements[index]];
    }
}

TkShrunk *tk_shrunk_new(const TkElements *elements) {
    TK_STAGE("indexing the features");
    guint32 element_count = tk_elements_count(elements);
    TkShrunk *shrunk = g_new(TkShrunk, 1);
    *shrunk = (TkShrunk){elements, .weights = g_new0(guint32, element_count + 1),
                         .totals = g_new(guint32, elements->test_count),
                         g_new0(TkHolding, elements->test_count)};
#pragma omp parallel sections if (tk_elements_want_threads(elements))
    {
        shrunk->counts = tk_elements_count_postings(elements, NULL);
#pragma omp section
        shrunk->representatives = find_representatives(elements);
    }
    weigh_representatives(shrunk);
    g_autofree guint8 *stands_for_some = g_new0(guint8, element_count + 1);
    for (guint32 element = 0; element < element_count; element++)
        stands_for_some[element] = tk_shrunk_stands_for_some(shrunk, element);
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint test = 0; test < elements->test_count; test++)
        make_row(shrunk, stands_for_some, test);
    for (guint test = 0; test < elements->test_count; test++)
        shrunk->mean_row_length += (double)shrunk->rows[test].count / elements->test_count;
    return shrunk;
}

void tk_shrunk_free(TkShrunk *shrunk) {
    for (guint test = 0; test < shrunk->elements->test_count; test++) {
        if (shrunk->rows[test].elements != shrunk->elements->of_test[test].elements)
            g_free(shrunk->rows[test].elements);
    }
    g_free(shrunk->counts);
    g_free(shrunk->representatives);
    g_free(shrunk->weights);
    g_free(shrunk->totals);
    g_free(shrunk->rows);
    g_free(shrunk);
}
