#include "report/map.h"

#include "advise/matrix.h"

enum {
    SQUARE = 64 /* rows and columns that stay in the cache together */
};

/* In the order of the centres. */
typedef struct {
    const TkCentres *centres;
    guint8 *cells;
    double *distances; /* as tk_linkage() takes them */
} Scores;

static guint8 to_hundredths(double score) {
    if (score <= TK_ROUNDING_SLACK || score >= 1 - TK_ROUNDING_SLACK)
        return score > TK_ROUNDING_SLACK ? TK_FULL_SCORE : 0;
    int twice = (int)(2 * TK_FULL_SCORE * score);
    return (guint8)CLAMP((twice + 1) / 2, 1, TK_FULL_SCORE - 1);
}

static void set_cell(const Scores *scores, guint row, guint column, double score) {
    scores->cells[(gsize)row * scores->centres->tests->len + column] = to_hundredths(score);
}

/* A cluster's centres, as a list through `next`. */
typedef struct {
    guint first;
    guint last;
    guint tests;
} Chain;

static int compare_sizes(gconstpointer first, gconstpointer second, gpointer data) {
    const guint *sizes = data;
    guint left = sizes[*(const guint *)first];
    guint right = sizes[*(const guint *)second];
    return (left < right) - (left > right);
}

/* Clusters that have nothing in common may be joined in any order, and read best by size. */
static void join_unmatched_by_size(const TkMap *map, GArray *merges) {
    guint kept = 0;
    while (kept < merges->len && g_array_index(merges, TkMerge, kept).height < 1)
        kept++;
    g_autofree guint *cluster = tk_linkage_cut(merges, map->size, kept);
    g_autofree guint *sizes = g_new0(guint, map->size);
    g_autoptr(GArray) unmatched = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint centre = 0; centre < map->size; centre++) {
        sizes[cluster[centre]] += tk_centres_size(map->centres, centre);
        if (cluster[centre] == centre)
            g_array_append_val(unmatched, centre);
    }
    g_array_sort_with_data(unmatched, compare_sizes, sizes);
    guint joined = g_array_index(unmatched, guint, 0);
    for (guint index = 1; index < unmatched->len; index++) {
        guint next = g_array_index(unmatched, guint, index);
        g_array_index(merges, TkMerge, kept++) = (TkMerge){MIN(joined, next), MAX(joined, next), 1};
        joined = MIN(joined, next);
    }
}

/* In each merge the larger cluster comes first. */
static void order_rows(TkMap *map, const GArray *merges) {
    g_autofree Chain *chains = g_new0(Chain, map->size);
    g_autofree guint *next = g_new0(guint, map->size);
    for (guint centre = 0; centre < map->size; centre++)
        chains[centre] = (Chain){centre, centre, tk_centres_size(map->centres, centre)};
    for (guint index = 0; index < merges->len; index++) {
        TkMerge merge = g_array_index(merges, TkMerge, index);
        gboolean is_swapped = chains[merge.second].tests > chains[merge.first].tests;
        Chain before = chains[is_swapped ? merge.second : merge.first];
        Chain after = chains[is_swapped ? merge.first : merge.second];
        next[before.last] = after.first;
        chains[merge.first] = (Chain){before.first, after.last, before.tests + after.tests};
    }
    for (guint row = 0, centre = chains[0].first; row < map->size; row++, centre = next[centre]) {
        map->order[row] = centre;
        map->starts[row + 1] = map->starts[row] + tk_centres_size(map->centres, centre);
    }
}

static void place_joints(TkMap *map, const GArray *merges) {
    g_autofree double *places = g_new0(double, map->size);
    g_autofree double *heights = g_new0(double, map->size);
    for (guint row = 0; row < map->size; row++)
        places[map->order[row]] = row + 0.5;
    for (guint index = 0; index < merges->len; index++) {
        TkMerge merge = g_array_index(merges, TkMerge, index);
        TkJoint joint = {{places[merge.first], places[merge.second]},
                         {heights[merge.first], heights[merge.second]},
                         merge.height};
        g_array_append_val(map->joints, joint);
        places[merge.first] = (joint.places[0] + joint.places[1]) / 2;
        heights[merge.first] = merge.height;
    }
}

/* Each mark is a score that occurs: the one at the nearest rank. */
static TkBox box_of(const TkMap *map, guint row) {
    guint counts[TK_FULL_SCORE + 1] = {0};
    TkBox box = {0};
    for (guint column = 0; column < map->size; column++) {
        guint8 score = tk_map_cell(map, row, column);
        guint others = map->starts[column + 1] - map->starts[column] - (column == row);
        if (score == 0 && map->is_of_criterion)
            continue;
        counts[score] += others;
        box.count += others;
    }
    guint8 score = 0;
    guint64 reached = counts[0];
    for (guint64 mark = 0; box.count > 0 && mark < TK_BOX_MARKS; mark++) {
        while (reached == 0 || reached * (TK_BOX_MARKS - 1) < mark * box.count)
            reached += counts[++score];
        box.marks[mark] = score;
    }
    return box;
}

static TkMap *arrange(const Scores *scores, TkLinkage linkage, const TkCriterion *criterion) {
    const guint8 scale_step = 10;
    guint size = scores->centres->tests->len;
    TkMap *map = g_new(TkMap, 1);
    *map = (TkMap){scores->centres,
                   !criterion || criterion->is_symmetric,
                   criterion != NULL,
                   size,
                   g_new0(guint, size),
                   g_new0(guint, size + 1),
                   g_new0(guint8, (gsize)size * size),
                   criterion ? 0 : TK_FULL_SCORE - scale_step,
                   g_array_new(FALSE, FALSE, sizeof(TkJoint)),
                   g_new(TkBox, size)};
    g_autoptr(GArray) merges = tk_linkage(scores->distances, size, NULL, linkage);
    join_unmatched_by_size(map, merges);
    order_rows(map, merges);
    place_joints(map, merges);
    guint8 least = map->least;
#pragma omp parallel for reduction(min : least)
    for (guint row = 0; row < size; row++) {
        const guint8 *unordered = scores->cells + (gsize)map->order[row] * size;
        guint8 *ordered = map->cells + (gsize)row * size;
        for (guint column = 0; column < size; column++) {
            ordered[column] = unordered[map->order[column]];
            least = MIN(least, ordered[column]);
        }
        map->boxes[row] = box_of(map, row);
    }
    map->least = least - least % scale_step;
    return map;
}

static double mean_within(const TkDistance *distance, const TkCentres *centres, guint centre) {
    const GArray *members = tk_centres_members(centres, centre);
    if (members->len == 0)
        return 0;
    TkTests others = tk_tests_of(members);
    guint test = tk_centres_test(centres, centre);
    g_autofree double *row = g_new(double, others.count);
    tk_distance_tile(distance, (TkTests){&test, 1}, others, row, NULL);
    double sum = 0;
    for (guint index = 0; index < others.count; index++)
        sum += row[index];
    return sum / others.count;
}

static gsize count_pairs(const TkCentres *centres) {
    return tk_pair_index(centres->tests->len, 0);
}

TkSpread tk_spread_measure(const TkDistance *distance, const TkCentres *centres) {
    double *within = g_new0(double, centres->tests->len);
    if (!distance)
        return (TkSpread){centres, tk_large_new(count_pairs(centres), sizeof(double)), within};
#pragma omp parallel for schedule(dynamic, 8)
    for (guint centre = 0; centre < centres->tests->len; centre++)
        within[centre] = mean_within(distance, centres, centre);
    return (TkSpread){centres, tk_matrix_new(distance, tk_tests_of(centres->tests)), within};
}

void tk_spread_add(TkSpread *sum, const TkSpread *part, double weight) {
    for (gsize pair = 0; pair < count_pairs(sum->centres); pair++)
        sum->between[pair] += weight * part->between[pair];
    for (guint centre = 0; centre < sum->centres->tests->len; centre++)
        sum->within[centre] += weight * part->within[centre];
}

void tk_spread_clear(TkSpread *spread) {
    tk_large_free(spread->between);
    g_free(spread->within);
}

TkMap *tk_map_of_spread(TkSpread *spread, TkLinkage linkage) {
    gsize size = spread->centres->tests->len;
    g_autofree guint8 *cells = g_new0(guint8, size * size);
    Scores scores = {spread->centres, cells, spread->between};
    for (gsize row = 0; row < size; row++)
        set_cell(&scores, row, row, 1 - spread->within[row]);
#pragma omp parallel for schedule(dynamic)
    for (gsize top = 0; top < size; top += SQUARE) {
        for (gsize left = 0; left <= top; left += SQUARE) {
            for (gsize row = top; row < MIN(top + SQUARE, size); row++) {
                const double *distances = spread->between + tk_pair_index(row, 0);
                for (gsize column = left; column < MIN(left + SQUARE, row); column++)
                    cells[row * size + column] = cells[column * size + row] =
                        to_hundredths(1 - distances[column]);
            }
        }
    }
    return arrange(&scores, linkage, NULL);
}

typedef struct {
    Scores scores;
    gboolean *is_centre; /* for each test */
    double *sums_within; /* for each centre */
} Gatherer;

/* Two tests are as near as the better of their two scores. */
static gboolean gather(const TkSimilarPair *pair, gpointer data) {
    const Gatherer *gatherer = data;
    guint row = gatherer->scores.centres->centre_of[pair->first];
    guint column = gatherer->scores.centres->centre_of[pair->second];
    if (row == column) {
        gatherer->sums_within[row] += pair->least.score;
    } else if (gatherer->is_centre[pair->second]) {
        double *distance = &gatherer->scores.distances[tk_pair_index(row, column)];
        *distance = MIN(*distance, 1 - pair->least.score);
        set_cell(&gatherer->scores, row, column, pair->least.score);
    }
    return TRUE;
}

TkMap *tk_map_of_criterion(const TkSequences *sequences, const TkCriterion *criterion,
                           const TkCentres *centres, TkLinkage linkage, GError **error) {
    gsize size = centres->tests->len;
    g_autofree guint8 *cells = g_new0(guint8, size * size);
    g_autofree double *distances = g_new(double, count_pairs(centres) + 1);
    for (gsize index = 0; index < count_pairs(centres); index++)
        distances[index] = 1;
    g_autofree gboolean *is_centre = g_new0(gboolean, sequences->of_test->len);
    for (guint centre = 0; centre < size; centre++)
        is_centre[tk_centres_test(centres, centre)] = TRUE;
    g_autofree double *sums_within = g_new0(double, size);
    Gatherer gatherer = {{centres, cells, distances}, is_centre, sums_within};
    if (!tk_similarity_find(sequences, criterion, is_centre, gather, &gatherer, error))
        return NULL;
    for (guint centre = 0; centre < size; centre++) {
        guint others = tk_centres_members(centres, centre)->len;
        const GArray *own = sequences->of_test->pdata[tk_centres_test(centres, centre)];
        set_cell(&gatherer.scores, centre, centre,
                 others > 0 ? sums_within[centre] / others : own->len > 0);
    }
    return arrange(&gatherer.scores, linkage, criterion);
}

void tk_map_free(TkMap *map) {
    g_free(map->order);
    g_free(map->starts);
    g_free(map->cells);
    g_array_unref(map->joints);
    g_free(map->boxes);
    g_free(map);
}
