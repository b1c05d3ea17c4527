/* Pictures of a map as SVG, of shapes and text alone. A new one is a file plot_NAME.c and a row in
 * the table of plots.c. */
#pragma once

#include "report/svg.h"

typedef struct {
    const char *name;
    guint usual_rows;
    /* The caller frees the text. */
    char *(*draw)(const TkPlot *plot);
} TkPlotKind;

extern const TkPlotKind tk_plot_heatmap;
extern const TkPlotKind tk_plot_boxplot;
extern const TkPlotKind tk_plot_dendrogram;

const TkPlotKind *tk_plot_kind_find(const char *name, GError **error);
