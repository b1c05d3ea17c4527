/* What the plots have in common: the sheet, text, scales, and the dendrogram. */
#pragma once

#include "report/map.h"

enum {
    TK_SVG_MARGIN = 16,
    TK_SVG_TOP = 60,  /* below the title and the caption */
    TK_SVG_LINE = 13, /* the height of a line of text */
};

#define TK_SVG_INK "#1c2430"
#define TK_SVG_FAINT "#d9dee5"

typedef struct {
    const TkSuite *suite;
    const TkMap *map;
    const char *measure; /* in words */
} TkPlot;

/* Where the rows lie: from `start` for `length`, along one side of the sheet. */
typedef struct {
    const TkPlot *plot;
    double start;
    double length;
    gboolean is_even; /* else each is as wide as its number of tests */
} TkAxis;

double tk_axis_middle(TkAxis axis, guint row);
/* The room that the rows' names need beside it, or numbers where they would not fit. */
double tk_axis_label_room(const TkPlot *plot, double length);

/* Such as "parse_empty", or "parse_empty +12" for a cluster. The caller frees it. */
char *tk_plot_row_name(const TkPlot *plot, guint row);

/* A white sheet with its title, and a caption that tells what a row is. */
GString *tk_svg_start(const TkPlot *plot, const char *title, double width, double height);
char *tk_svg_end(GString *svg);

typedef enum {
    TK_TEXT_FROM,
    TK_TEXT_AROUND,
    TK_TEXT_UP_TO,
    TK_TEXT_DOWN_FROM,
} TkTextRun;

void tk_svg_text(GString *svg, double x, double y, TkTextRun run, const char *text);
/* The names, at `edge` across the axis; or, if they have no room, some numbers. */
void tk_svg_labels(GString *svg, TkAxis axis, double edge, TkTextRun run);
/* With its leaves at `right`, and under it a scale of distances. */
void tk_svg_dendrogram(GString *svg, TkAxis axis, double left, double right);
