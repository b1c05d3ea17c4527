#include "advise/matrix.h"

#include "measure/search/team.h"
#include "util/stage.h"

#include <string.h>

static void fill_rows(const TkDistance *distance, TkTests tests, guint first, double *matrix) {
    TkTests rows = tk_tests_slice(tests, first, TK_TILE_ROWS);
    TkTests earlier = {tests.tests, first + rows.count - 1};
    g_autofree double *tile = g_new(double, (gsize)rows.count *MIN(earlier.count, TK_TILE_OTHERS));
    for (guint start = 0; start < earlier.count; start += TK_TILE_OTHERS) {
        TkTests others = tk_tests_slice(earlier, start, TK_TILE_OTHERS);
        tk_distance_tile(distance, rows, others, tile, NULL);
        for (guint row = first; row < first + rows.count; row++) {
            if (row > start)
                memcpy(matrix + tk_pair_index(row, start),
                       tile + (gsize)(row - first) * others.count,
                       MIN(row - start, others.count) * sizeof *tile);
        }
    }
}

void tk_matrix_fill(const TkDistance *distance, TkTests tests, double *matrix) {
    for (guint first = 0; first < tests.count; first += TK_TILE_ROWS)
        fill_rows(distance, tests, first, matrix);
}

TkMatrix *tk_matrix_new(const TkDistance *distance, TkTests tests) {
    const TkTeam *team = tk_team();
    double *matrix = tk_large_new(tk_pair_index(tests.count, 0), sizeof(double));
    g_autoptr(TkStage) stage = tk_stage_begin("comparing all pairs", tk_pair_index(tests.count, 0));
#pragma omp parallel for schedule(dynamic)
    for (guint first = team->rank * TK_TILE_ROWS; first < tests.count;
         first += team->size * TK_TILE_ROWS) {
        fill_rows(distance, tests, first, matrix);
        tk_stage_advance(stage, (guint64)first * team->size * TK_TILE_ROWS);
    }
    for (guint first = 0; team->size > 1 && first < tests.count; first += TK_TILE_ROWS) {
        gsize end = tk_pair_index(MIN(first + TK_TILE_ROWS, tests.count), 0);
        team->broadcast(matrix + tk_pair_index(first, 0),
                        (end - tk_pair_index(first, 0)) * sizeof *matrix,
                        first / TK_TILE_ROWS % team->size);
    }
    return matrix;
}
