#include "backends/plugin/work.h"

TkWork *tk_work_new(void) {
    TkWork *work = g_new0(TkWork, 1);
    work->rows = g_array_new(FALSE, FALSE, sizeof(TkWorkRow));
    return work;
}

void tk_work_free(TkWork *work) {
    g_array_unref(work->rows);
    g_free(work);
}

void tk_work_add(TkWork *work, const TkWork *more) {
    g_array_append_vals(work->rows, more->rows->data, more->rows->len);
    work->is_rough |= more->is_rough;
}

static gboolean read_number(const char **text, guint64 *number) {
    if (!g_ascii_isdigit(**text))
        return FALSE;
    *number = g_ascii_strtoull(*text, (char **)text, 10);
    *text += **text == ' ';
    return TRUE;
}

TkWork *tk_work_parse(const char *line, guint64 *owner) {
    g_autoptr(TkWork) work = tk_work_new();
    guint64 is_rough = 0;
    if (!read_number(&line, owner) || !read_number(&line, &is_rough))
        return NULL;
    work->is_rough = is_rough != 0;
    while (*line) {
        TkWorkRow row;
        if (!read_number(&line, &row.key) || !read_number(&line, &row.detail) ||
            !read_number(&line, &row.count) || row.count == 0)
            return NULL;
        g_array_append_val(work->rows, row);
    }
    return g_steal_pointer(&work);
}
