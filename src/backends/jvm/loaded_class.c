#include "backends/jvm/loaded_class.h"

#include "backends/jvm/text.h"
#include "util/strings.h"

TkLoadedClass *tk_loaded_class_read(TkCursor record) {
    TkLoadedClass *loaded = g_new0(TkLoadedClass, 1);
    loaded->location = tk_cursor_take(&record, tk_cursor_number(&record, 4));
    gsize count = tk_cursor_number(&record, 4);
    loaded->slots = tk_cursor_take(&record, 4 * count);
    if (!tk_class_read(record.next, tk_cursor_left(&record), &loaded->class) ||
        loaded->class.method_count != count) {
        tk_loaded_class_free(loaded);
        return NULL;
    }
    loaded->name = tk_java_text(loaded->class.name);
    g_autofree char *place = tk_java_text(loaded->location);
    tk_unescape(place);
    loaded->file = g_str_has_suffix(place, "/") ? g_strconcat(place, loaded->name, ".class", NULL)
                                                : g_steal_pointer(&place);
    return loaded;
}

void tk_loaded_class_free(TkLoadedClass *class) {
    tk_class_clear(&class->class);
    g_free(class->name);
    g_free(class->file);
    g_free(class);
}

const TkLoadedClass *tk_loaded_classes_find(GHashTable *classes, TkCursor name) {
    g_autofree char *text = g_strdelimit(tk_java_text(name), ".", '/');
    return g_hash_table_lookup(classes, text);
}
