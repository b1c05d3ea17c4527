#include "report/svg.h"

#include "formats/escape.h"

#include <math.h>

enum {
    LONGEST_NAME = 70,
    NARROWEST_SHEET = 720,
    GAP = 5,
    ROOM_FOR_NUMBERS = 64,
};

#define LETTER_WIDTH 6.7 /* of the names, which are monospaced */

static guint count_tests(const TkPlot *plot) {
    return plot->map->starts[plot->map->size];
}

/* A place counts rows. */
static double axis_at(TkAxis axis, double place) {
    const TkMap *map = axis.plot->map;
    if (axis.is_even)
        return axis.start + axis.length * place / map->size;
    guint row = MIN((guint)place, map->size - 1);
    double tests = map->starts[row] + (place - row) * (map->starts[row + 1] - map->starts[row]);
    return axis.start + axis.length * tests / count_tests(axis.plot);
}

double tk_axis_middle(TkAxis axis, guint row) {
    return axis_at(axis, row + 0.5);
}

char *tk_plot_row_name(const TkPlot *plot, guint row) {
    guint centre = plot->map->order[row];
    const TkCentres *centres = plot->map->centres;
    g_autofree char *name =
        tk_escape_cell(tk_suite_test(plot->suite, tk_centres_test(centres, centre))->name);
    guint others = tk_centres_members(centres, centre)->len;
    return others > 0 ? g_strdup_printf("%s +%u", name, others) : g_strdup(name);
}

/* The end of a long name tells most. */
static char *label_of(const TkPlot *plot, guint row) {
    g_autofree char *name = tk_plot_row_name(plot, row);
    glong excess = g_utf8_strlen(name, -1) - LONGEST_NAME;
    return excess > 0 ? g_strconcat("…", g_utf8_offset_to_pointer(name, excess + 1), NULL)
                      : g_strdup(name);
}

static gboolean has_room_for_names(const TkPlot *plot, double length) {
    return length >= plot->map->size * (TK_SVG_LINE - 1);
}

double tk_axis_label_room(const TkPlot *plot, double length) {
    if (!has_room_for_names(plot, length))
        return ROOM_FOR_NUMBERS;
    glong longest = 0;
    for (guint row = 0; row < plot->map->size; row++) {
        g_autofree char *label = label_of(plot, row);
        longest = MAX(longest, g_utf8_strlen(label, -1));
    }
    return GAP + LETTER_WIDTH * (double)longest;
}

GString *tk_svg_start(const TkPlot *plot, const char *title, double width, double height) {
    width = ceil(MAX(width, NARROWEST_SHEET));
    height = ceil(height);
    GString *svg = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"11\" fill=\"" TK_SVG_INK
        "\">\n<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<text x=\"%d\" y=\"26\" font-size=\"15\" font-weight=\"bold\">%s</text>\n",
        width, height, width, height, title, TK_SVG_MARGIN, title);
    g_autofree char *caption =
        plot->map->size < count_tests(plot)
            ? g_strdup_printf("%u tests in %u clusters, each shown by its centre, by %s",
                              count_tests(plot), plot->map->size, plot->measure)
            : g_strdup_printf("%u tests in cluster order, by %s", count_tests(plot), plot->measure);
    tk_svg_text(svg, TK_SVG_MARGIN, TK_SVG_TOP - TK_SVG_MARGIN - GAP, TK_TEXT_FROM, caption);
    return svg;
}

char *tk_svg_end(GString *svg) {
    return g_string_free(g_string_append(svg, "</svg>\n"), FALSE);
}

void tk_svg_text(GString *svg, double x, double y, TkTextRun run, const char *text) {
    static const char *const anchors[] = {"start", "middle", "end", "end"};
    g_string_append_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" dy=\"4\" text-anchor=\"%s\"", x, y,
                           anchors[run]);
    if (run == TK_TEXT_DOWN_FROM)
        g_string_append_printf(svg, " transform=\"rotate(-90 %.1f %.1f)\"", x, y);
    tk_escape_append_xml(g_string_append_c(svg, '>'), text);
    g_string_append(svg, "</text>\n");
}

static void add_label(GString *svg, double along, double edge, TkTextRun run, const char *text) {
    gboolean is_below = run == TK_TEXT_DOWN_FROM;
    tk_svg_text(svg, is_below ? along : edge + GAP, is_below ? edge + GAP : along, run, text);
}

static void add_numbers(GString *svg, TkAxis axis, double edge, TkTextRun run) {
    const guint most = 10;
    guint count = axis.is_even ? axis.plot->map->size : count_tests(axis.plot);
    guint step = (guint)pow(most, floor(log10(MAX(count / most, 1))));
    step *= count / step > 5 * most ? most : count / step > 2 * most ? 5 : 2;
    for (guint place = 0; place <= count; place += step) {
        g_autofree char *digits =
            place > 0 ? g_strdup_printf("%u", place)
                      : g_strdup(count == count_tests(axis.plot) ? "0 tests" : "0 clusters");
        add_label(svg, axis.start + axis.length * place / count, edge, run, digits);
    }
}

/* Between large clusters, the name of a small one may have to be left out. */
void tk_svg_labels(GString *svg, TkAxis axis, double edge, TkTextRun run) {
    if (!has_room_for_names(axis.plot, axis.length)) {
        add_numbers(svg, axis, edge, run);
        return;
    }
    g_string_append(svg, "<g font-family=\"monospace\" xml:space=\"preserve\">\n");
    double last = -INFINITY;
    for (guint row = 0; row < axis.plot->map->size; row++) {
        if (tk_axis_middle(axis, row) - last < TK_SVG_LINE - 2)
            continue;
        last = tk_axis_middle(axis, row);
        g_autofree char *label = label_of(axis.plot, row);
        add_label(svg, last, edge, run, label);
    }
    g_string_append(svg, "</g>\n");
}

void tk_svg_dendrogram(GString *svg, TkAxis axis, double left, double right) {
    const double scale_steps = 10;
    const GArray *joints = axis.plot->map->joints;
    double top = joints->len > 0 ? g_array_index(joints, TkJoint, joints->len - 1).height : 0;
    top = MAX(ceil(top * scale_steps), 1) / scale_steps;
    double scale = (right - left) / top;
    g_string_append(svg, "<path fill=\"none\" stroke=\"" TK_SVG_INK "\" stroke-width=\"0.7\" d=\"");
    for (guint index = 0; index < joints->len; index++) {
        const TkJoint *joint = &g_array_index(joints, TkJoint, index);
        g_string_append_printf(svg, "M%.2f %.2fH%.2fV%.2fH%.2f\n", right - scale * joint->feet[0],
                               axis_at(axis, joint->places[0]), right - scale * joint->height,
                               axis_at(axis, joint->places[1]), right - scale * joint->feet[1]);
    }
    double bottom = axis.start + axis.length + GAP;
    g_string_append_printf(svg, "M%.1f %.1fH%.1f", left, bottom, right);
    for (guint half = 0; half <= 2; half++)
        g_string_append_printf(svg, "M%.1f %.1fv%d", right - scale * top * half / 2, bottom, GAP);
    g_string_append(svg, "\"/>\n");
    for (guint half = 0; half <= 2; half++) {
        g_autofree char *digits = g_strdup_printf("%g", top * half / 2);
        tk_svg_text(svg, right - scale * top * half / 2, bottom + TK_SVG_LINE, TK_TEXT_AROUND,
                    digits);
    }
    tk_svg_text(svg, (left + right) / 2, bottom + 2 * TK_SVG_LINE, TK_TEXT_AROUND, "distance");
}
