/* A class file, read in place. Nothing in it is trusted. */
#pragma once

#include "backends/jvm/classfile/bytes.h"

enum {
    TK_CONSTANT_TEXT = 1,
    TK_CONSTANT_INTEGER = 3,
    TK_CONSTANT_FLOAT = 4,
    TK_CONSTANT_LONG = 5,
    TK_CONSTANT_DOUBLE = 6,
    TK_CONSTANT_CLASS = 7,
    TK_CONSTANT_STRING = 8,
    TK_CONSTANT_FIELD = 9,
    TK_CONSTANT_METHOD = 10,
    TK_CONSTANT_INTERFACE_METHOD = 11,
    TK_CONSTANT_NAME_AND_TYPE = 12,
    TK_CONSTANT_METHOD_HANDLE = 15,
    TK_CONSTANT_METHOD_TYPE = 16,
    TK_CONSTANT_DYNAMIC = 17,
    TK_CONSTANT_INVOKE_DYNAMIC = 18,
    TK_CONSTANT_MODULE = 19,
    TK_CONSTANT_PACKAGE = 20,
};

enum {
    TK_METHOD_STATIC = 0x0008,
    TK_METHOD_SYNTHETIC = 0x1000,
    TK_CLASS_FINAL = 0x0010,
    TK_CLASS_ENUM = 0x4000,
    TK_CLASS_ABSTRACT = 0x0400,
    TK_HANDLER_SIZE = 8,
};

typedef struct {
    uint8_t tag;   /* 0 for an index that holds nothing */
    TkCursor body; /* of text, without its length */
} TkConstant;

/* Text is in modified UTF-8, and has no NUL. The cursors from `attribute` on are empty for one
 * without code. */
typedef struct {
    uint16_t access;
    TkCursor name;
    TkCursor descriptor;
    TkCursor annotations; /* those that are visible at run time, from their count on */
    TkCursor attribute;   /* Code, from the index of its name on */
    uint16_t max_stack;
    uint16_t max_locals;
    TkCursor code;
    TkCursor handlers;   /* without their count */
    TkCursor attributes; /* of the code, from their count on */
} TkJavaMethod;

typedef struct {
    TkCursor whole;
    const uint8_t *end_of_constants;
    uint16_t constant_count;
    TkConstant *constants;
    uint16_t access;
    TkCursor name;
    TkCursor superclass;
    TkCursor interfaces; /* indexes, without their count */
    TkCursor annotations;
    TkCursor bootstrap_methods; /* from their count on */
    TkCursor source_file;       /* empty if it names none */
    uint16_t method_count;
    TkJavaMethod *methods;
} TkClass;

/* False if it is no class file that is known. Clear `class` either way. `bytes` must outlive it. */
bool tk_class_read(const uint8_t *bytes, size_t size, TkClass *class);
void tk_class_clear(TkClass *class);

/* Empty for an index that is out of range. */
TkConstant tk_class_constant(const TkClass *class, size_t index);
/* Reads an index, and gives that text; or nothing, if it is none. */
TkCursor tk_class_read_text(const TkClass *class, TkCursor *cursor);
/* Likewise, for the name of a class. */
TkCursor tk_class_read_name(const TkClass *class, TkCursor *cursor);

typedef struct {
    TkCursor owner;
    TkCursor name;
    TkCursor descriptor;
} TkMember;

/* The field or method that a constant refers to. A dynamic one has no owner. */
TkMember tk_class_member(const TkClass *class, size_t index);

/* A row of BootstrapMethods: the index of its handle, a count, and the indexes of its arguments. */
TkCursor tk_class_bootstrap(const TkClass *class, size_t number);

typedef struct {
    TkCursor whole;
    TkCursor name;
    TkCursor body;
} TkAttribute;

TkAttribute tk_class_read_attribute(const TkClass *class, TkCursor *cursor);

/* The body of the first attribute of that name of a method's code; empty if there is none. */
TkCursor tk_code_attribute(const TkClass *class, const TkJavaMethod *method, const char *name);

bool tk_texts_equal(TkCursor first, TkCursor second);
bool tk_text_equals(TkCursor text, const char *expected);
bool tk_text_starts(TkCursor text, const char *prefix);
#define TK_FIRST_HASH 0xcbf29ce484222325U
/* FNV-1a, going on from `hash`. */
uint64_t tk_text_hash(uint64_t hash, TkCursor text);
/* The next UTF-16 unit of modified UTF-8. */
uint16_t tk_text_read_unit(TkCursor *text);
