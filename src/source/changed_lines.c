#include "source/changed_lines.h"

struct TkChangedLines {
    GHashTable *files; /* by path: a set of line numbers, which holds 0 if all lines are new */
};

static void add_hunks(GHashTable *numbers, const TkFileDiff *diff) {
    gint64 growth = 0;
    for (guint position = 0; position < diff->hunks->len; position++) {
        const TkHunk *hunk = &g_array_index(diff->hunks, TkHunk, position);
        guint next = hunk->start + growth + 1;
        for (guint index = 0; index < hunk->lines->len; index++) {
            char sign = *(const char *)hunk->lines->pdata[index];
            if (sign == '+')
                g_hash_table_add(numbers, GUINT_TO_POINTER(next));
            next += sign != '-';
            growth += (sign == '+') - (sign == '-');
        }
    }
}

TkChangedLines *tk_changed_lines_new(const GPtrArray *diffs) {
    TkChangedLines *lines = g_new(TkChangedLines, 1);
    lines->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (guint index = 0; index < diffs->len; index++) {
        const TkFileDiff *diff = diffs->pdata[index];
        GHashTable *numbers = g_hash_table_new(NULL, NULL);
        if (diff->is_opaque)
            g_hash_table_add(numbers, GUINT_TO_POINTER(0));
        add_hunks(numbers, diff);
        g_hash_table_insert(lines->files, g_strdup(diff->path), numbers);
    }
    return lines;
}

void tk_changed_lines_free(TkChangedLines *lines) {
    g_hash_table_unref(lines->files);
    g_free(lines);
}

gboolean tk_changed_lines_have(const TkChangedLines *lines, TkPlace place) {
    GHashTable *numbers = g_hash_table_lookup(lines->files, place.file);
    return numbers && (g_hash_table_contains(numbers, GUINT_TO_POINTER(0)) ||
                       g_hash_table_contains(numbers, GUINT_TO_POINTER(place.line)));
}
