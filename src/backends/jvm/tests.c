#include "backends/jvm/tests.h"

#include "backends/jvm/text.h"
#include "util/strings.h"

#include <string.h>

#define JUPITER "Lorg/junit/jupiter/"

enum {
    DEEPEST_NESTING = 32
};

typedef enum {
    MARK_JUNIT_4 = 1,
    MARK_JUPITER = 2,
    MARK_DISABLED = 4,
} Marks;

static const struct {
    const char *type;
    Marks mark;
} known[] = {
    {"Lorg/junit/Test;", MARK_JUNIT_4},
    {"Lorg/junit/experimental/theories/Theory;", MARK_JUNIT_4},
    {JUPITER "api/Test;", MARK_JUPITER},
    {JUPITER "api/RepeatedTest;", MARK_JUPITER},
    {JUPITER "api/TestTemplate;", MARK_JUPITER},
    {JUPITER "params/ParameterizedTest;", MARK_JUPITER},
    {"Lorg/junit/Ignore;", MARK_DISABLED},
    {JUPITER "api/Disabled;", MARK_DISABLED},
};

static void skip_pairs(TkCursor *cursor, guint depth);

static void skip_value(TkCursor *cursor, guint depth) {
    guint64 tag = tk_cursor_number(cursor, 1);
    guint64 count = tk_cursor_number(cursor, tag == 'e' ? 4 : 2);
    cursor->has_failed |= depth > DEEPEST_NESTING;
    if (tag == '@')
        skip_pairs(cursor, depth + 1);
    for (; tag == '[' && count > 0 && !cursor->has_failed; count--)
        skip_value(cursor, depth + 1);
}

static void skip_pairs(TkCursor *cursor, guint depth) {
    for (guint64 count = tk_cursor_number(cursor, 2); count > 0 && !cursor->has_failed; count--) {
        tk_cursor_take(cursor, 2);
        skip_value(cursor, depth);
    }
}

/* Jupiter also looks at the annotations of annotations. `seen` holds those being looked at. */
static Marks marks_of(TkClassFiles *files, const TkClass *class, TkCursor annotations,
                      GHashTable *seen) {
    Marks marks = 0;
    for (guint64 count = tk_cursor_number(&annotations, 2); count > 0 && !annotations.has_failed;
         count--) {
        TkCursor type = tk_class_read_text(class, &annotations);
        skip_pairs(&annotations, 0);
        for (gsize index = 0; index < G_N_ELEMENTS(known); index++)
            marks |= tk_text_equals(type, known[index].type) ? known[index].mark : 0;
        gboolean is_foreign = tk_cursor_left(&type) > 2 && !tk_text_starts(type, "Lorg/junit/");
        TkClassFile *own =
            is_foreign ? tk_class_files_find(files, (TkCursor){type.next + 1, type.end - 1}) : NULL;
        if (own && g_hash_table_add(seen, own))
            marks |= marks_of(files, &own->class, own->class.annotations, seen) & ~MARK_JUNIT_4;
    }
    return marks;
}

static Marks read_marks(TkClassFiles *files, const TkClass *class, TkCursor annotations) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return marks_of(files, class, annotations, seen);
}

typedef struct {
    TkClassFiles *files;
    const char *class;
    GPtrArray *tests;
    GHashTable *methods; /* the marks of the nearest of each name and descriptor */
    GHashTable *names;   /* of its tests */
    GHashTable *classes; /* that have been looked at */
} Finder;

/* Under JUnit 4, a method that overrides a test is one too, unless its annotations say otherwise.
 */
static void consider_method(const Finder *finder, TkClassFile *file, const TkJavaMethod *method) {
    Marks marks = read_marks(finder->files, &file->class, method->annotations);
    g_autofree char *name = tk_java_text(method->name);
    g_autofree char *descriptor = tk_java_text(method->descriptor);
    g_autofree char *key = g_strconcat(name, descriptor, NULL);
    gpointer nearer = NULL;
    gboolean is_overridden = g_hash_table_lookup_extended(finder->methods, key, NULL, &nearer);
    if ((method->access & TK_METHOD_SYNTHETIC) ||
        GPOINTER_TO_UINT(nearer) & (MARK_JUNIT_4 | MARK_JUPITER))
        return;
    g_hash_table_insert(finder->methods, g_steal_pointer(&key), GUINT_TO_POINTER(marks));
    gboolean is_jupiter = (marks & MARK_JUPITER) && !is_overridden;
    if ((marks & MARK_DISABLED) || !(is_jupiter || (marks & MARK_JUNIT_4)) ||
        !g_hash_table_add(finder->names, g_strdup(name)))
        return;
    tk_class_files_adopt(finder->files, file);
    TkTestMethod test = {g_strdelimit(g_strdup(finder->class), "/", '.'), g_steal_pointer(&name),
                         is_jupiter ? 5 : 4};
    g_ptr_array_add(finder->tests, g_memdup2(&test, sizeof test));
}

static void consider_class(const Finder *finder, TkClassFile *file) {
    if (!file || !g_hash_table_add(finder->classes, file))
        return;
    const TkClass *class = &file->class;
    for (guint index = 0; index < class->method_count; index++)
        consider_method(finder, file, &class->methods[index]);
    consider_class(finder, tk_class_files_find(finder->files, class->superclass));
    for (TkCursor interfaces = class->interfaces; tk_cursor_left(&interfaces) > 0;)
        consider_class(finder,
                       tk_class_files_find(finder->files, tk_class_read_name(class, &interfaces)));
}

static gboolean is_anonymous(const char *name) {
    const char *dollar = strrchr(name, '$');
    return dollar && g_ascii_isdigit(dollar[1]);
}

static int compare_tests(gconstpointer first, gconstpointer second) {
    const TkTestMethod *left = *(const TkTestMethod *const *)first;
    const TkTestMethod *right = *(const TkTestMethod *const *)second;
    int order = strcmp(left->class, right->class);
    return order != 0 ? order : strcmp(left->method, right->method);
}

void tk_test_method_free(TkTestMethod *test) {
    g_free(test->class);
    g_free(test->method);
    g_free(test);
}

GPtrArray *tk_test_methods_find(TkClassFiles *files) {
    GPtrArray *tests = g_ptr_array_new_with_free_func((GDestroyNotify)tk_test_method_free);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint index = 0; index < files->own->len; index++) {
        TkClassFile *file = files->own->pdata[index];
        if (file->is_test_code && !(file->class.access & TK_CLASS_ABSTRACT) &&
            !is_anonymous(file->name))
            g_ptr_array_add(candidates, file);
    }
    for (guint index = 0; index < candidates->len; index++) {
        TkClassFile *file = candidates->pdata[index];
        g_autoptr(GHashTable) methods = tk_string_table_new();
        g_autoptr(GHashTable) names = tk_string_table_new();
        g_autoptr(GHashTable) classes = g_hash_table_new(NULL, NULL);
        if (!(read_marks(files, &file->class, file->class.annotations) & MARK_DISABLED))
            consider_class(&(Finder){files, file->name, tests, methods, names, classes}, file);
    }
    g_ptr_array_sort(tests, compare_tests);
    return tests;
}
