#include "measure/facts/assertions.h"

gboolean tk_assertions_are_known(const TkTest *test) {
    return tk_facts_own_path(test->facts) && !tk_facts_is_cut_short(test->facts);
}

static void add_new(const TkTest *test, GHashTable *seen, GPtrArray *texts) {
    g_autoptr(GPtrArray) marks = tk_facts_own_marks(test->facts, TK_MARK_ASSERTION);
    for (guint index = 0; index < marks->len; index++) {
        char *text = (char *)((const TkMark *)marks->pdata[index])->text;
        if (g_hash_table_add(seen, text) && texts)
            g_ptr_array_add(texts, text);
    }
}

GPtrArray *tk_assertions_of(const TkTest *test, const TkTest *other) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *texts = g_ptr_array_new();
    if (other)
        add_new(other, seen, NULL);
    add_new(test, seen, texts);
    return texts;
}
