/* The tree of clusters, with a name at each leaf. */
#include "report/plots.h"

enum {
    TREE_WIDTH = 420
};

static char *draw(const TkPlot *plot) {
    TkAxis axis = {plot, TK_SVG_TOP, (double)plot->map->size * TK_SVG_LINE, .is_even = TRUE};
    double right = 2 * TK_SVG_MARGIN + TREE_WIDTH;
    GString *svg = tk_svg_start(plot, "How the tests cluster",
                                right + tk_axis_label_room(plot, axis.length) + TK_SVG_MARGIN,
                                axis.start + axis.length + 3 * TK_SVG_MARGIN);
    tk_svg_dendrogram(svg, axis, right - TREE_WIDTH, right);
    tk_svg_labels(svg, axis, right, TK_TEXT_FROM);
    return tk_svg_end(svg);
}

const TkPlotKind tk_plot_dendrogram = {"dendrogram", 100, draw};
