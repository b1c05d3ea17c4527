/* Hyperion's Figure 8: the range of each test's scores. */
#include "report/plots.h"

#include "formats/escape.h"

enum {
    LEFT = 56,
    HEIGHT = 300,
    WIDEST_PLOT = 960,
    WIDEST_ROW = 36,
    GRID_STEP = 20,
};

#define BOX_COLOUR "#7db4dc"
#define WHISKER_COLOUR "#9aa5b1"

static double level_of(guint8 score) {
    return TK_SVG_TOP + (double)HEIGHT * (TK_FULL_SCORE - score) / TK_FULL_SCORE;
}

static void add_grid(GString *svg, TkAxis axis) {
    for (guint score = 0; score <= TK_FULL_SCORE; score += GRID_STEP) {
        g_autofree char *digits = g_strdup_printf("%.1f", (double)score / TK_FULL_SCORE);
        g_string_append_printf(svg, "<path stroke=\"" TK_SVG_FAINT "\" d=\"M%d %.1fh%.1f\"/>\n",
                               LEFT, level_of(score), axis.length);
        tk_svg_text(svg, LEFT - TK_SVG_LINE / 2.0, level_of(score), TK_TEXT_UP_TO, digits);
    }
    tk_svg_text(svg, TK_SVG_MARGIN + 2, TK_SVG_TOP, TK_TEXT_DOWN_FROM,
                "score: least, quartiles, median and most");
}

static void add_box(GString *svg, TkAxis axis, guint row) {
    const double filled = 0.75;
    const TkMap *map = axis.plot->map;
    const guint8 *marks = map->boxes[row].marks;
    double middle = tk_axis_middle(axis, row);
    double width = filled * axis.length / map->size;
    g_autofree char *name = tk_plot_row_name(axis.plot, row);
    tk_escape_append_xml(g_string_append(svg, "<g><title>"), name);
    g_string_append_printf(
        svg,
        "</title><path stroke=\"" WHISKER_COLOUR "\" stroke-width=\"%.2f\" d=\"M%.2f %.0fV%.0f\"/>"
        "<path stroke=\"" BOX_COLOUR "\" stroke-width=\"%.2f\" d=\"M%.2f %.0fV%.0f\"/>"
        "<path stroke=\"" TK_SVG_INK "\" stroke-width=\"2\" d=\"M%.2f %.0fh%.2f\"/></g>\n",
        MIN(width / 3, 1), middle, level_of(marks[0]), level_of(marks[4]), width, middle,
        level_of(marks[1]), level_of(marks[3]), middle - width / 2, level_of(marks[2]), width);
}

static char *draw(const TkPlot *plot) {
    TkAxis axis = {plot, LEFT, MIN(plot->map->size * WIDEST_ROW, WIDEST_PLOT), .is_even = TRUE};
    double bottom = TK_SVG_TOP + HEIGHT;
    GString *svg = tk_svg_start(plot,
                                plot->map->is_of_criterion
                                    ? "Each test's scores with the tests that are similar to it"
                                    : "Each test's scores with all other tests",
                                LEFT + axis.length + TK_SVG_MARGIN,
                                bottom + tk_axis_label_room(plot, axis.length) + TK_SVG_MARGIN);
    add_grid(svg, axis);
    for (guint row = 0; row < plot->map->size; row++) {
        if (plot->map->boxes[row].count > 0)
            add_box(svg, axis, row);
    }
    tk_svg_labels(svg, axis, bottom, TK_TEXT_DOWN_FROM);
    return tk_svg_end(svg);
}

const TkPlotKind tk_plot_boxplot = {"boxplot", WIDEST_PLOT, draw};
