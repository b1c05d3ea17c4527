#include "backends/jvm/names.h"

#include "backends/jvm/text.h"

char *tk_java_type_name(TkCursor type) {
    g_autofree char *text = tk_java_text(type);
    return tk_java_read_type_name(&(const char *){text});
}

char *tk_java_method_name(TkCursor class_name, TkCursor method_name) {
    g_autofree char *class = tk_java_text(class_name);
    g_autofree char *method = tk_java_text(method_name);
    return tk_java_member_name(class, method);
}

char *tk_java_local_name(const TkClass *class, const TkJavaMethod *method, guint local,
                         guint offset) {
    TkCursor rows = tk_code_attribute(class, method, "LocalVariableTable");
    for (guint64 count = tk_cursor_number(&rows, 2); count > 0; count--) {
        guint64 start = tk_cursor_number(&rows, 2);
        guint64 length = tk_cursor_number(&rows, 2);
        TkCursor name = tk_class_read_text(class, &rows);
        tk_cursor_take(&rows, 2);
        if (tk_cursor_number(&rows, 2) == local && start <= offset && offset <= start + length &&
            !rows.has_failed)
            return tk_java_text(name);
    }
    return NULL;
}
