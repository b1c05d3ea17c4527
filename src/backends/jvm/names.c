#include "backends/jvm/names.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/text.h"

#define LAMBDA "lambda$"

/* An anonymous class keeps its number. */
char *tk_java_simple_name(const char *class_name) {
    const char *start = class_name + strlen(class_name);
    while (start > class_name && !strchr("./", start[-1]))
        start--;
    char *name = g_strdup(start);
    for (char *sign = name; (sign = strchr(sign, '$')); sign++)
        *sign = sign > name && g_ascii_isalpha(sign[1]) ? '.' : '$';
    return name;
}

char *tk_java_type_name(TkCursor type) {
    static const char letters[] = "BCDFIJSZ";
    static const char *const words[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    g_autofree char *text = tk_java_text(type);
    gsize dimensions = strspn(text, "[");
    char *element = text + dimensions;
    const char *letter = *element ? strchr(letters, *element) : NULL;
    element[strcspn(element, ";")] = '\0';
    g_autofree char *simple = tk_java_simple_name(element + (*element == 'L'));
    GString *name = g_string_new(letter ? words[letter - letters] : simple);
    for (; dimensions > 0; dimensions--)
        g_string_append(name, "[]");
    return g_string_free(name, FALSE);
}

char *tk_java_method_name(TkCursor class_name, TkCursor method_name) {
    g_autofree char *whole = tk_java_text(class_name);
    g_autofree char *class = tk_java_simple_name(whole);
    g_autofree char *text = tk_java_text(method_name);
    gboolean is_lambda = g_str_has_prefix(text, LAMBDA);
    char *own = text + (is_lambda ? strlen(LAMBDA) : 0);
    if (is_lambda)
        own[strcspn(own, "$")] = '\0';
    const char *lead = is_lambda ? "a lambda in " : "";
    if (g_str_equal(own, "<init>") || g_str_equal(own, "new"))
        return g_strconcat(lead, "new ", class, NULL);
    if (g_str_equal(own, "<clinit>") || g_str_equal(own, "static") || g_str_equal(own, "null"))
        return g_strconcat(lead, class, NULL);
    return g_strconcat(lead, class, ".", own, NULL);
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
