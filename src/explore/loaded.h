/* The classes that one JVM has traced. Every string here is interned, and so lives for ever. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"
#include "util/strings.h"

#include <glib.h>

/* What an instruction names: a field, a method, or just a class. */
typedef struct {
    const char *owner;
    const char *name;
    const char *descriptor;
    const char *whole; /* owner:name:descriptor, as facts have it */
} TkReference;

typedef struct {
    guint64 id;
    gboolean is_test_code;
    TkReference self;
    TkBytecode code;
    TkReference *references; /* for each operation, once it is asked for */
} TkLoadedMethod;

typedef struct TkLoaded TkLoaded;

TkLoaded *tk_loaded_new(void);
void tk_loaded_free(TkLoaded *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkLoaded, tk_loaded_free)

/* Copies the body of a TK_JAVA_TRACED_CLASS record. */
void tk_loaded_add(TkLoaded *loaded, TkCursor record);
/* NULL if there is none. */
TkLoadedMethod *tk_loaded_method(TkLoaded *loaded, guint64 id);
gboolean tk_loaded_is_test_class(const TkLoaded *loaded, const char *name);

const char *tk_intern(TkCursor text);
TkReference tk_reference_of(TkMember member);
const TkReference *tk_loaded_reference(TkLoadedMethod *method, guint32 index);
/* NULL unless the class was compiled with the names of its locals. */
const char *tk_loaded_parameter_name(const TkLoadedMethod *method, guint local);
