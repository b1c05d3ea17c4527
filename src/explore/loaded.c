#include "explore/loaded.h"

#include "backends/jvm/classfile/trace_plan.h"
#include "backends/jvm/text.h"

typedef struct {
    guint8 *bytes;
    TkClass class;
    TkLoadedMethod *methods;
} LoadedClass;

struct TkLoaded {
    GPtrArray *classes;
    GHashTable *methods; /* by id */
    GHashTable *test_classes;
};

static void free_class(gpointer data) {
    LoadedClass *own = data;
    for (guint index = 0; own->methods && index < own->class.method_count; index++) {
        tk_bytecode_clear(&own->methods[index].code);
        g_free(own->methods[index].references);
    }
    g_free(own->methods);
    tk_class_clear(&own->class);
    g_free(own->bytes);
    g_free(own);
}

TkLoaded *tk_loaded_new(void) {
    TkLoaded loaded = {g_ptr_array_new_with_free_func(free_class),
                       g_hash_table_new(g_int64_hash, g_int64_equal), g_hash_table_new(NULL, NULL)};
    return g_memdup2(&loaded, sizeof loaded);
}

void tk_loaded_free(TkLoaded *loaded) {
    g_hash_table_unref(loaded->methods);
    g_hash_table_unref(loaded->test_classes);
    g_ptr_array_unref(loaded->classes);
    g_free(loaded);
}

const char *tk_intern(TkCursor text) {
    g_autofree char *copy = tk_java_text(text);
    return tk_intern_text(copy);
}

TkReference tk_reference_of(TkMember member) {
    TkReference reference = {tk_intern(member.owner), tk_intern(member.name),
                             tk_intern(member.descriptor)};
    g_autofree char *whole =
        g_strjoin(":", reference.owner, reference.name, reference.descriptor, NULL);
    reference.whole = tk_intern_text(whole);
    return reference;
}

void tk_loaded_add(TkLoaded *loaded, TkCursor record) {
    gboolean is_test_code = tk_cursor_number(&record, 1) != 0;
    LoadedClass *own = g_new0(LoadedClass, 1);
    g_ptr_array_add(loaded->classes, own);
    own->bytes = g_memdup2(record.next, tk_cursor_left(&record));
    if (!tk_class_read(own->bytes, tk_cursor_left(&record), &own->class))
        return;
    if (is_test_code)
        g_hash_table_add(loaded->test_classes, (char *)tk_intern(own->class.name));
    own->methods = g_new0(TkLoadedMethod, own->class.method_count);
    guint64 class_id = tk_class_id(&own->class);
    for (guint index = 0; index < own->class.method_count; index++) {
        TkLoadedMethod *method = &own->methods[index];
        *method = (TkLoadedMethod){tk_method_id(class_id, index), is_test_code,
                                   .code = {&own->class, &own->class.methods[index]}};
        g_hash_table_insert(loaded->methods, &method->id, method);
    }
}

TkLoadedMethod *tk_loaded_method(TkLoaded *loaded, guint64 id) {
    TkLoadedMethod *method = g_hash_table_lookup(loaded->methods, &id);
    if (!method || method->references)
        return method;
    const TkClass *class = method->code.class;
    const TkJavaMethod *own = method->code.method;
    if (!tk_bytecode_read(class, own, &method->code)) {
        g_hash_table_remove(loaded->methods, &id);
        return NULL;
    }
    method->self = tk_reference_of((TkMember){class->name, own->name, own->descriptor});
    method->references = g_new0(TkReference, method->code.count);
    return method;
}

gboolean tk_loaded_is_test_class(const TkLoaded *loaded, const char *name) {
    return g_hash_table_contains(loaded->test_classes, name);
}

const TkReference *tk_loaded_reference(TkLoadedMethod *method, guint32 index) {
    TkReference *reference = &method->references[index];
    if (reference->whole)
        return reference;
    const TkClass *class = method->code.class;
    guint16 number = tk_operation_constant(&method->code.operations[index]);
    TkConstant constant = tk_class_constant(class, number);
    *reference = tk_reference_of(constant.tag == TK_CONSTANT_CLASS
                                     ? (TkMember){tk_class_read_text(class, &constant.body)}
                                     : tk_class_member(class, number));
    return reference;
}

const char *tk_loaded_parameter_name(const TkLoadedMethod *method, guint local) {
    TkCursor attributes = method->code.method->attributes;
    for (gsize count = tk_cursor_number(&attributes, 2); count > 0; count--) {
        TkAttribute table = tk_class_read_attribute(method->code.class, &attributes);
        gsize rows =
            tk_text_equals(table.name, "LocalVariableTable") ? tk_cursor_number(&table.body, 2) : 0;
        for (; rows > 0; rows--) {
            guint64 start = tk_cursor_number(&table.body, 2);
            tk_cursor_take(&table.body, 2);
            TkCursor name = tk_class_read_text(method->code.class, &table.body);
            tk_cursor_take(&table.body, 2);
            if (tk_cursor_number(&table.body, 2) == local && start == 0)
                return tk_intern(name);
        }
    }
    return NULL;
}
