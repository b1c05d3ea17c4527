/* The kinds of value that one JVM has met, as sites whose labels say what they are. */
#pragma once

#include "backends/jvm/classfile/plan.h"
#include "record/draft.h"

typedef struct TkJavaKinds TkJavaKinds;

/* `test_classes` has a TkLoadedClass by name, and must outlive it. */
TkJavaKinds *tk_java_kinds_new(TkSites *sites, GHashTable *test_classes);
void tk_java_kinds_free(TkJavaKinds *kinds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaKinds, tk_java_kinds_free)

/* Takes the body of a record (backends/jvm/wire/java_log.h). */
void tk_java_kinds_name_type(TkJavaKinds *kinds, TkCursor record);

typedef struct {
    const TkClass *class;
    const TkJavaMethod *method;
    guint32 entry; /* the site of the method's first block */
    const TkSlot *slot;
    guint64 shapes;
    guint32 type; /* 0 for the declared one */
} TkKindsRow;

void tk_java_kinds_add(TkJavaKinds *kinds, const TkKindsRow *row, TkDraft *draft);
