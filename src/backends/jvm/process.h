/* The JVMs of one command: when each lived, how they are related, and who worked for whom. */
#pragma once

#include "backends/jvm/classfile/bytes.h"
#include "record/draft.h"
#include "record/inventory.h"
#include "suite/test.h"

/* Nanoseconds since 1970. */
typedef struct {
    guint64 start;
    guint64 end;
} TkSpan;

typedef struct {
    GMappedFile *log;
    TkSpan life;
    GStrv lineage; /* the ids of its process and of that one's ancestors */
    gboolean has_tests;
    gboolean has_classes;
    gboolean has_ended_well;
    TkDraft work; /* if it has no tests: all that it did, once its log has been read */
} TkJvm;

/* Of TkJvm, in the order that they started. A log that cannot be read is noted as a gap. */
GPtrArray *tk_jvms_find(const char *folder, TkInventory *inventory);
TkCursor tk_jvm_log(const TkJvm *jvm);

/* Whether it ran the application and no test. */
gboolean tk_jvm_is_helper(const TkJvm *jvm);
void tk_jvm_add_work(const TkJvm *helper, TkTest *test, TkDraft *draft);
/* A test of `own` gets the work of the helpers that it started and saw end. It is partial if others
 * may have worked for it. Returns whether it got any. */
gboolean tk_jvms_add_helpers(const GPtrArray *jvms, const TkJvm *own, TkSpan span, TkTest *test,
                             TkDraft *draft);
