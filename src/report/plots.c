#include "report/plots.h"

#include "util/error.h"
#include "util/strings.h"

const TkPlotKind *tk_plot_kind_find(const char *name, GError **error) {
    static const TkPlotKind *const kinds[] = {&tk_plot_heatmap, &tk_plot_boxplot,
                                              &tk_plot_dendrogram};
    g_autoptr(GString) known = g_string_new(NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++) {
        if (g_str_equal(name, kinds[index]->name))
            return kinds[index];
        tk_list_append(known, "%s", kinds[index]->name);
    }
    tk_fail(error, "unknown plot \"%s\": the plots are %s", name, known->str);
    return NULL;
}
