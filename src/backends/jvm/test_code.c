#include "backends/jvm/test_code.h"

#include "backends/jvm/classfile/bytecode.h"
#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/method.h"
#include "backends/jvm/names.h"
#include "backends/jvm/text.h"
#include "util/hash.h"
#include "util/strings.h"

static void add_class(GPtrArray *list, const TkLoadedClass *class) {
    if (class && !g_ptr_array_find(list, class, NULL))
        g_ptr_array_add(list, (gpointer) class);
}

/* A class and the test classes that it inherits from, the nearest first. */
static GPtrArray *list_hierarchy(GHashTable *classes, TkCursor name) {
    GPtrArray *list = g_ptr_array_new();
    add_class(list, tk_loaded_classes_find(classes, name));
    for (guint index = 0; index < list->len; index++) {
        const TkClass *class = &((const TkLoadedClass *)list->pdata[index])->class;
        add_class(list, tk_loaded_classes_find(classes, class->superclass));
        for (TkCursor interfaces = class->interfaces; tk_cursor_left(&interfaces) > 0;)
            add_class(list,
                      tk_loaded_classes_find(classes, tk_class_read_name(class, &interfaces)));
    }
    return list;
}

/* A unique id of the JUnit Platform has the types of the parameters, such as (int, a.B, [I). */
static gboolean fits_selector(const TkJavaMethod *method, const char *selector) {
    static const char letters[] = "BCDFIJSZ";
    g_autoptr(GString) list = g_string_new(NULL);
    TkCursor descriptor = method->descriptor;
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;) {
        gboolean is_class = tk_descriptor_letter(type) == 'L' && tk_cursor_left(&type) > 2;
        g_autofree char *text =
            strchr(letters, tk_descriptor_letter(type))
                ? tk_java_type_name(type)
                : tk_java_text((TkCursor){type.next + is_class, type.end - is_class});
        tk_list_append(list, "%s", g_strdelimit(text, "/", '.'));
    }
    g_autofree char *id = g_strdup(selector);
    g_autofree char *wanted = g_strdup_printf("(%s)]", list->str);
    tk_unescape(id);
    if (*id == '[')
        return strstr(id, wanted) != NULL;
    return g_str_has_prefix(id, "junit") ? list->len == 0 : TRUE;
}

static void find_method(const GPtrArray *hierarchy, const char *name, const char *selector,
                        TkTestCode *code) {
    for (guint index = 0, count = 0; index < hierarchy->len && count == 0; index++) {
        const TkLoadedClass *home = hierarchy->pdata[index];
        for (guint number = 0; number < home->class.method_count; number++) {
            const TkJavaMethod *method = &home->class.methods[number];
            if (!tk_text_equals(method->name, name) || method->access & TK_METHOD_SYNTHETIC ||
                !fits_selector(method, selector))
                continue;
            code->home = count == 0 ? home : NULL;
            code->method = count++ == 0 ? method : NULL;
        }
    }
}

typedef struct {
    GHashTable *classes;
    GHashTable *seen; /* of TkJavaMethod */
    GQueue waiting;   /* a TkLoadedClass and a TkJavaMethod in turn */
    TkTestCode *code;
} Walk;

static void visit(Walk *walk, const TkLoadedClass *home, const TkJavaMethod *method) {
    if (!g_hash_table_add(walk->seen, (gpointer)method))
        return;
    g_queue_push_tail(&walk->waiting, (gpointer)home);
    g_queue_push_tail(&walk->waiting, (gpointer)method);
}

/* A member without a descriptor stands for all of its name. */
static void visit_member(Walk *walk, TkMember member) {
    g_autoptr(GPtrArray) hierarchy = list_hierarchy(walk->classes, member.owner);
    for (guint index = 0; index < hierarchy->len; index++) {
        const TkLoadedClass *home = hierarchy->pdata[index];
        for (guint number = 0; number < home->class.method_count; number++) {
            const TkJavaMethod *method = &home->class.methods[number];
            if (tk_texts_equal(method->name, member.name) &&
                (!member.descriptor.next || tk_texts_equal(method->descriptor, member.descriptor)))
                visit(walk, home, method);
        }
    }
}

static void visit_lambda(Walk *walk, const TkClass *class, guint16 constant) {
    TkCursor body = tk_class_constant(class, constant).body;
    TkCursor row = tk_class_bootstrap(class, tk_cursor_number(&body, 2));
    for (tk_cursor_take(&row, 4); tk_cursor_left(&row) > 0;) {
        TkConstant argument = tk_class_constant(class, tk_cursor_number(&row, 2));
        tk_cursor_take(&argument.body, 1);
        if (argument.tag == TK_CONSTANT_METHOD_HANDLE)
            visit_member(walk, tk_class_member(class, tk_cursor_number(&argument.body, 2)));
    }
}

static void follow(Walk *walk, const TkBytecode *bytecode) {
    TkTestCode *code = walk->code;
    for (guint32 index = 0; index < bytecode->count; index++) {
        const TkOperation *operation = &bytecode->operations[index];
        guint16 constant = tk_operation_constant(operation);
        TkMember member = tk_class_member(bytecode->class, constant);
        if (operation->opcode == TK_OP_GETSTATIC)
            g_array_append_val(code->constants, member);
        else if (operation->opcode == TK_OP_INVOKEDYNAMIC)
            visit_lambda(walk, bytecode->class, constant);
        else if (tk_is_call(operation->opcode))
            visit_member(walk, member);
        if (bytecode->method != code->method || operation->line == 0)
            continue;
        code->first_line =
            code->first_line ? MIN(code->first_line, operation->line) : operation->line;
        code->last_line = MAX(code->last_line, operation->line);
    }
}

static void follow_all(Walk *walk) {
    while (!g_queue_is_empty(&walk->waiting)) {
        const TkLoadedClass *home = g_queue_pop_head(&walk->waiting);
        TkBytecode bytecode;
        if (tk_bytecode_read(&home->class, g_queue_pop_head(&walk->waiting), &bytecode)) {
            walk->code->text_hash =
                tk_hash_join(walk->code->text_hash, tk_java_code_hash(&bytecode));
            follow(walk, &bytecode);
        }
        tk_bytecode_clear(&bytecode);
    }
}

/* A text may be a class's name, a descriptor, or a provider such as a.B#rows. */
static void add_named_classes(GHashTable *classes, const TkClass *class, GPtrArray *list) {
    for (guint index = 1; index < class->constant_count; index++) {
        TkCursor text = class->constants[index].body;
        if (class->constants[index].tag != TK_CONSTANT_TEXT || tk_cursor_left(&text) < 2)
            continue;
        const guint8 *sign = memchr(text.next, '#', tk_cursor_left(&text));
        gboolean is_type = *text.next == 'L' && text.end[-1] == ';';
        add_class(list,
                  tk_loaded_classes_find(
                      classes, (TkCursor){text.next + is_type, sign ? sign : text.end - is_type}));
    }
}

TkTestCode tk_test_code_find(GHashTable *classes, const char *name, const char *selector) {
    TkTestCode code = {.constants = g_array_new(FALSE, FALSE, sizeof(TkMember))};
    const char *rest = name + strcspn(name, ":");
    TkCursor class_name = {(const guint8 *)name, (const guint8 *)rest};
    rest += *rest == ':';
    g_autofree char *method = g_strndup(rest, strcspn(rest, "["));
    g_autoptr(GPtrArray) hierarchy = list_hierarchy(classes, class_name);
    find_method(hierarchy, method, selector, &code);
    if (code.method) {
        /* Another class has other fixtures, and another invocation other arguments. */
        code.text_hash =
            tk_text_hash(tk_text_hash(TK_FIRST_HASH, class_name), code.method->annotations);
        code.text_hash = tk_hash_text(code.text_hash, rest + strlen(method));
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        Walk walk = {classes, seen, G_QUEUE_INIT, &code};
        visit(&walk, code.home, code.method);
        visit_member(&walk, (TkMember){class_name, tk_cursor_of("<init>")});
        visit_member(&walk, (TkMember){class_name, tk_cursor_of("<clinit>")});
        follow_all(&walk);
    }
    return code;
}

GPtrArray *tk_test_classes_used(GHashTable *classes, const char *class_name) {
    GPtrArray *list = g_ptr_array_new();
    TkCursor name = tk_cursor_of(class_name);
    for (; name.end; name.end = memrchr(name.next, '$', tk_cursor_left(&name)))
        add_class(list, tk_loaded_classes_find(classes, name));
    for (guint index = 0; index < list->len; index++)
        add_named_classes(classes, &((const TkLoadedClass *)list->pdata[index])->class, list);
    return list;
}

void tk_test_code_clear(TkTestCode *code) {
    g_array_unref(code->constants);
}
