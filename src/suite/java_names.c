#include "suite/java_names.h"

#include "util/strings.h"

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

char *tk_java_read_type_name(const char **descriptor) {
    static const char letters[] = "BCDFIJSZ";
    static const char *const words[] = {"byte", "char", "double", "float",
                                        "int",  "long", "short",  "boolean"};
    gsize dimensions = strspn(*descriptor, "[");
    const char *element = *descriptor + dimensions;
    const char *letter = *element ? strchr(letters, *element) : NULL;
    gboolean is_class = *element == 'L';
    g_autofree char *whole =
        g_strndup(element + is_class, is_class ? strcspn(element + 1, ";") : 1);
    g_autofree char *simple = tk_java_simple_name(whole);
    *descriptor = element + is_class + strlen(whole);
    *descriptor += is_class && **descriptor == ';';
    GString *name = g_string_new(letter ? words[letter - letters] : simple);
    for (; dimensions > 0; dimensions--)
        g_string_append(name, "[]");
    return g_string_free(name, FALSE);
}

char *tk_java_member_name(const char *class_name, const char *method_name) {
    g_autofree char *class = tk_java_simple_name(class_name);
    g_autofree char *text = g_strdup(method_name);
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

char *tk_java_callee_name(const char *callee) {
    g_auto(GStrv) parts = g_strsplit(callee, ":", 3);
    if (g_strv_length(parts) < 3 || *parts[2] != '(')
        return g_strdup(callee);
    g_autoptr(GString) types = g_string_new(NULL);
    for (const char *next = parts[2] + 1; *next && *next != ')';) {
        g_autofree char *type = tk_java_read_type_name(&next);
        tk_list_append(types, "%s", type);
    }
    g_autofree char *member = tk_java_member_name(parts[0], parts[1]);
    return g_strdup_printf("%s(%s)", member, types->str);
}
