/* Hyperion's Figure 7, with the dendrogram that gives its order. */
#include "report/plots.h"

#include <math.h>

enum {
    TREE_WIDTH = 120,
    GAP = 12,
    LONGEST_SIDE = 720,
    WIDEST_ROW = 36,
    KEY_WIDTH = 240,
    SHADES = 16,
    CHANNELS = 3,
};

/* Ever darker, so that it reads in grey and with any colour vision. */
static const guint8 ramp[][CHANNELS] = {
    {247, 250, 240}, {190, 228, 195}, {84, 184, 196}, {38, 110, 176}, {16, 32, 92}};

static void start_shade(GString *svg, guint shade) {
    guint last = G_N_ELEMENTS(ramp) - 1;
    double place = (double)shade * last / (SHADES - 1);
    guint below = MIN((guint)place, last - 1);
    g_string_append(svg, "<path fill=\"#");
    for (guint channel = 0; channel < CHANNELS; channel++) {
        double rise = ramp[below + 1][channel] - ramp[below][channel];
        g_string_append_printf(svg, "%02lx", lround(ramp[below][channel] + rise * (place - below)));
    }
    g_string_append(svg, "\" d=\"");
}

/* Only the two ends of the scale have the two last shades. */
static guint shade_at(const TkMap *map, guint row, guint column) {
    guint score = tk_map_cell(map, row, column);
    if (score == map->least || score == TK_FULL_SCORE)
        return score == map->least ? 0 : SHADES - 1;
    return 1 + (score - map->least) * (SHADES - 2) / (TK_FULL_SCORE - map->least);
}

/* One path of each shade, in units of a test, with a rectangle for each run of cells. */
static void add_cells(GString *svg, const TkMap *map) {
    const guint *starts = map->starts;
    start_shade(svg, 0);
    g_string_append_printf(svg, "M0 0H%uV%uH0z\"/>\n", starts[map->size], starts[map->size]);
    for (guint shade = 1; shade < SHADES; shade++) {
        start_shade(svg, shade);
        int x = 0;
        int y = 0;
        for (guint row = 0; row < map->size; row++) {
            for (guint first = 0, end = 0; first < map->size; first = end + 1) {
                for (end = first; end < map->size && shade_at(map, row, end) == shade;)
                    end++;
                guint width = starts[end] - starts[first];
                if (width == 0)
                    continue;
                g_string_append_printf(svg, "m%d %dh%uv%uh-%uz", (int)starts[first] - x,
                                       (int)starts[row] - y, width, starts[row + 1] - starts[row],
                                       width);
                x = (int)starts[first];
                y = (int)starts[row];
            }
        }
        g_string_append(svg, "\"/>\n");
    }
}

static void add_key(GString *svg, const TkMap *map, double left, double top) {
    guint width = KEY_WIDTH / SHADES;
    for (guint shade = 0; shade < SHADES; shade++) {
        start_shade(svg, shade);
        g_string_append_printf(svg, "M%.0f %.0fh%uv%dh-%uz\"/>\n", left + shade * width, top, width,
                               GAP, width);
    }
    g_autofree char *least = g_strdup_printf("%g", (double)map->least / TK_FULL_SCORE);
    double below = top + GAP + TK_SVG_LINE;
    tk_svg_text(svg, left, below, TK_TEXT_FROM, least);
    tk_svg_text(svg, left + KEY_WIDTH / 2.0, below, TK_TEXT_AROUND, "score");
    tk_svg_text(svg, left + KEY_WIDTH, below, TK_TEXT_UP_TO, "1");
    tk_svg_text(svg, left + KEY_WIDTH + GAP, top + GAP / 2.0, TK_TEXT_FROM,
                map->is_symmetric ? "Columns are in the order of the rows."
                                  : "The row is the first test, and the column the second.");
}

static char *draw(const TkPlot *plot) {
    const TkMap *map = plot->map;
    TkAxis axis = {plot, TK_SVG_TOP, MIN(map->size * WIDEST_ROW, LONGEST_SIDE)};
    double left = 2 * TK_SVG_MARGIN + TREE_WIDTH + GAP;
    double right = left + axis.length;
    double bottom = axis.start + axis.length;
    GString *svg = tk_svg_start(plot, "How alike the tests are",
                                right + tk_axis_label_room(plot, axis.length) + TK_SVG_MARGIN,
                                bottom + 4 * TK_SVG_MARGIN);
    g_string_append_printf(
        svg, "<g shape-rendering=\"crispEdges\" transform=\"translate(%.0f %.0f) scale(%.9f)\">\n",
        left, axis.start, axis.length / map->starts[map->size]);
    add_cells(svg, map);
    g_string_append(svg, "</g>\n");
    tk_svg_dendrogram(svg, axis, left - GAP - TREE_WIDTH, left - GAP);
    tk_svg_labels(svg, axis, right, TK_TEXT_FROM);
    add_key(svg, map, left, bottom + GAP);
    return tk_svg_end(svg);
}

const TkPlotKind tk_plot_heatmap = {"heatmap", LONGEST_SIDE, draw};
