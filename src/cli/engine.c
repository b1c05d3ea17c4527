#include "cli/engine.h"

#include "cli/messages.h"
#include "measure/search/prefix_filter.h"
#include "measure/search/ranks.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdio.h>

static gboolean choose_kernels(const char *name, GError **error) {
    if (!name || !*name || tk_kernels_choose(name))
        return TRUE;
    g_autoptr(GString) usable = g_string_new(NULL);
    for (gsize index = 0; tk_kernels_usable(index); index++)
        tk_list_append(usable, "%s", tk_kernels_usable(index)->name);
    return tk_fail(error, "TESTKIN_KERNELS is \"%s\", but this processor can only run: %s", name,
                   usable->str);
}

static gboolean choose_path(const char *name, GError **error) {
    static const char *const names[] = {"", "dense", "sparse"};
    for (TkPath path = TK_PATH_QUICKEST; path <= TK_PATH_SPARSE; path++) {
        if (g_str_equal(name ? name : "", names[path])) {
            tk_search_path_choose(path);
            return TRUE;
        }
    }
    return tk_fail(error, "TESTKIN_SEARCH takes dense or sparse, not \"%s\"", name);
}

gboolean tk_engine_configure(GError **error) {
    return choose_kernels(g_getenv("TESTKIN_KERNELS"), error) &&
           choose_path(g_getenv("TESTKIN_SEARCH"), error);
}

gboolean tk_engine_join_ranks(const TkOptions *options, const TkSuite *suite, GError **error) {
    int rank = 0;
    if (!tk_ranks_join(suite, options->settings.path, &rank, error))
        return FALSE;
    if (rank == 0)
        return TRUE;
    tk_notices_mute(TRUE);
    return freopen("/dev/null", "w", stdout) || tk_fail(error, "cannot open /dev/null");
}
