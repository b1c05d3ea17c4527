#include "backends/jvm/classfile/class.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC 0xcafebabeU
#define FNV_PRIME 0x100000001b3U
#define ANNOTATIONS "RuntimeVisibleAnnotations"

static const uint8_t constant_sizes[] = {[TK_CONSTANT_INTEGER] = 4,
                                         [TK_CONSTANT_FLOAT] = 4,
                                         [TK_CONSTANT_LONG] = 8,
                                         [TK_CONSTANT_DOUBLE] = 8,
                                         [TK_CONSTANT_CLASS] = 2,
                                         [TK_CONSTANT_STRING] = 2,
                                         [TK_CONSTANT_FIELD] = 4,
                                         [TK_CONSTANT_METHOD] = 4,
                                         [TK_CONSTANT_INTERFACE_METHOD] = 4,
                                         [TK_CONSTANT_NAME_AND_TYPE] = 4,
                                         [TK_CONSTANT_METHOD_HANDLE] = 3,
                                         [TK_CONSTANT_METHOD_TYPE] = 2,
                                         [TK_CONSTANT_DYNAMIC] = 4,
                                         [TK_CONSTANT_INVOKE_DYNAMIC] = 4,
                                         [TK_CONSTANT_MODULE] = 2,
                                         [TK_CONSTANT_PACKAGE] = 2};

bool tk_text_starts(TkCursor text, const char *prefix) {
    size_t length = strlen(prefix);
    return length == 0 ||
           (length <= tk_cursor_left(&text) && memcmp(text.next, prefix, length) == 0);
}

bool tk_texts_equal(TkCursor first, TkCursor second) {
    size_t size = tk_cursor_left(&first);
    return size == tk_cursor_left(&second) &&
           (size == 0 || memcmp(first.next, second.next, size) == 0);
}

bool tk_text_equals(TkCursor text, const char *expected) {
    return tk_texts_equal(text, tk_cursor_of(expected));
}

uint64_t tk_text_hash(uint64_t hash, TkCursor text) {
    for (; text.next < text.end; text.next++)
        hash = (hash ^ *text.next) * FNV_PRIME;
    return hash;
}

uint16_t tk_text_read_unit(TkCursor *text) {
    uint64_t unit = tk_cursor_number(text, 1);
    int more = unit >= 0xe0 ? 2 : unit >= 0xc0;
    for (unit &= more > 0 ? 0x3fU >> more : 0xffU; more > 0; more--)
        unit = unit << 6 | (tk_cursor_number(text, 1) & 0x3f);
    return (uint16_t)unit;
}

TkConstant tk_class_constant(const TkClass *class, size_t index) {
    return index < class->constant_count ? class->constants[index] : (TkConstant){0};
}

TkCursor tk_class_read_text(const TkClass *class, TkCursor *cursor) {
    TkConstant constant = tk_class_constant(class, tk_cursor_number(cursor, 2));
    return constant.tag == TK_CONSTANT_TEXT ? constant.body : (TkCursor){0};
}

TkCursor tk_class_read_name(const TkClass *class, TkCursor *cursor) {
    TkCursor body = tk_class_constant(class, tk_cursor_number(cursor, 2)).body;
    return tk_class_read_text(class, &body);
}

TkMember tk_class_member(const TkClass *class, size_t index) {
    TkConstant constant = tk_class_constant(class, index);
    TkCursor body = constant.body;
    TkMember member = {tk_class_read_name(class, &body)};
    if (constant.tag == TK_CONSTANT_DYNAMIC || constant.tag == TK_CONSTANT_INVOKE_DYNAMIC)
        member.owner = (TkCursor){0};
    TkCursor name_and_type = tk_class_constant(class, tk_cursor_number(&body, 2)).body;
    member.name = tk_class_read_text(class, &name_and_type);
    member.descriptor = tk_class_read_text(class, &name_and_type);
    return member;
}

TkAttribute tk_class_read_attribute(const TkClass *class, TkCursor *cursor) {
    TkAttribute attribute = {*cursor};
    attribute.name = tk_class_read_text(class, cursor);
    attribute.body = tk_cursor_take(cursor, tk_cursor_number(cursor, 4));
    attribute.whole.end = cursor->next;
    return attribute;
}

TkCursor tk_code_attribute(const TkClass *class, const TkJavaMethod *method, const char *name) {
    TkCursor attributes = method->attributes;
    for (size_t count = tk_cursor_number(&attributes, 2); count > 0; count--) {
        TkAttribute attribute = tk_class_read_attribute(class, &attributes);
        if (tk_text_equals(attribute.name, name))
            return attribute.body;
    }
    return (TkCursor){0};
}

static bool read_constants(TkClass *class, TkCursor *cursor) {
    size_t count = tk_cursor_number(cursor, 2);
    class->constants = calloc(count + 1, sizeof *class->constants);
    if (!class->constants)
        return false;
    class->constant_count = count;
    for (size_t index = 1; index < count; index++) {
        uint8_t tag = tk_cursor_number(cursor, 1);
        size_t size = tag < sizeof constant_sizes ? constant_sizes[tag] : 0;
        if (tag == TK_CONSTANT_TEXT)
            size = tk_cursor_number(cursor, 2);
        else if (size == 0)
            return false;
        class->constants[index] = (TkConstant){tag, tk_cursor_take(cursor, size)};
        if (tag == TK_CONSTANT_LONG || tag == TK_CONSTANT_DOUBLE)
            index++;
    }
    class->end_of_constants = cursor->next;
    return !cursor->has_failed;
}

/* A field or a method. */
static TkJavaMethod read_member(const TkClass *class, TkCursor *cursor) {
    TkJavaMethod method = {.access = tk_cursor_number(cursor, 2)};
    method.name = tk_class_read_text(class, cursor);
    method.descriptor = tk_class_read_text(class, cursor);
    for (size_t count = tk_cursor_number(cursor, 2); count > 0 && !cursor->has_failed; count--) {
        TkAttribute attribute = tk_class_read_attribute(class, cursor);
        if (tk_text_equals(attribute.name, ANNOTATIONS))
            method.annotations = attribute.body;
        if (!tk_text_equals(attribute.name, "Code"))
            continue;
        TkCursor *body = &attribute.body;
        method.attribute = attribute.whole;
        method.max_stack = tk_cursor_number(body, 2);
        method.max_locals = tk_cursor_number(body, 2);
        method.code = tk_cursor_take(body, tk_cursor_number(body, 4));
        method.handlers = tk_cursor_take(body, tk_cursor_number(body, 2) * TK_HANDLER_SIZE);
        method.attributes = *body;
        cursor->has_failed |= body->has_failed;
    }
    return method;
}

bool tk_class_read(const uint8_t *bytes, size_t size, TkClass *class) {
    TkCursor cursor = tk_cursor(bytes, size);
    *class = (TkClass){cursor};
    bool has_magic = tk_cursor_number(&cursor, 4) == MAGIC;
    tk_cursor_take(&cursor, 4); /* the version, which a known set of constants makes no matter */
    if (!has_magic || !read_constants(class, &cursor))
        return false;
    class->access = tk_cursor_number(&cursor, 2);
    class->name = tk_class_read_name(class, &cursor);
    class->superclass = tk_class_read_name(class, &cursor);
    class->interfaces = tk_cursor_take(&cursor, 2 * tk_cursor_number(&cursor, 2));
    for (size_t fields = tk_cursor_number(&cursor, 2); fields > 0; fields--)
        read_member(class, &cursor);

    size_t count = tk_cursor_number(&cursor, 2);
    class->methods = calloc(count + 1, sizeof *class->methods);
    for (; class->methods && class->method_count < count; class->method_count++)
        class->methods[class->method_count] = read_member(class, &cursor);
    for (size_t attributes = tk_cursor_number(&cursor, 2); attributes > 0; attributes--) {
        TkAttribute attribute = tk_class_read_attribute(class, &cursor);
        if (tk_text_equals(attribute.name, "SourceFile"))
            class->source_file = tk_class_read_text(class, &attribute.body);
        else if (tk_text_equals(attribute.name, ANNOTATIONS))
            class->annotations = attribute.body;
        else if (tk_text_equals(attribute.name, "BootstrapMethods"))
            class->bootstrap_methods = attribute.body;
    }
    return class->methods && !cursor.has_failed && tk_cursor_left(&cursor) == 0 &&
           tk_cursor_left(&class->name) > 0;
}

void tk_class_clear(TkClass *class) {
    free(class->constants);
    free(class->methods);
    *class = (TkClass){0};
}

TkCursor tk_class_bootstrap(const TkClass *class, size_t number) {
    TkCursor rows = class->bootstrap_methods;
    tk_cursor_take(&rows, 2);
    TkCursor row = {0};
    for (size_t left = number + 1; left > 0 && !rows.has_failed; left--) {
        TkCursor head = rows;
        tk_cursor_take(&head, 2);
        row = tk_cursor_take(&rows, 4 + 2 * tk_cursor_number(&head, 2));
    }
    return row;
}
