#include "backends/jvm/process.h"

#include "backends/jvm/wire/java_log.h"
#include "util/folder.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    NANOSECONDS_IN_SECOND = 1000000000
};

static void free_jvm(gpointer data) {
    TkJvm *jvm = data;
    g_mapped_file_unref(jvm->log);
    g_strfreev(jvm->lineage);
    tk_draft_clear(&jvm->work);
    g_free(jvm);
}

TkCursor tk_jvm_log(const TkJvm *jvm) {
    return tk_cursor((const guint8 *)g_mapped_file_get_contents(jvm->log),
                     g_mapped_file_get_length(jvm->log));
}

static void survey(TkJvm *jvm) {
    for (TkCursor log = tk_jvm_log(jvm); tk_cursor_left(&log) > 0;) {
        TkJavaRecord kind = tk_cursor_number(&log, 1);
        tk_cursor_take(&log, tk_cursor_number(&log, 4));
        jvm->has_tests |= kind == TK_JAVA_START || kind == TK_JAVA_END;
        jvm->has_classes |= kind == TK_JAVA_CLASS;
        jvm->has_ended_well |= kind == TK_JAVA_REST;
    }
}

/* A file's time is coarse, and may seem to lie before its start. */
static TkJvm *describe(const char *path, GMappedFile *log) {
    g_autofree char *name = g_path_get_basename(path);
    char *rest = NULL;
    guint64 start = g_ascii_strtoull(name + strlen(TK_JAVA_LOG_PREFIX), &rest, 10);
    GStatBuf status = {0};
    g_stat(path, &status);
    guint64 end = (guint64)status.st_mtim.tv_sec * NANOSECONDS_IN_SECOND + status.st_mtim.tv_nsec;
    TkJvm jvm = {log,
                 {start, MAX(start, end)},
                 g_strsplit(rest + (*rest == '-'), "-", -1),
                 .work = tk_draft_start()};
    survey(&jvm);
    return g_memdup2(&jvm, sizeof jvm);
}

GPtrArray *tk_jvms_find(const char *folder, TkInventory *inventory) {
    GPtrArray *jvms = g_ptr_array_new_with_free_func(free_jvm);
    g_autoptr(GPtrArray) paths = tk_folder_list(folder, TK_JAVA_LOG_PREFIX);
    for (guint index = 0; index < paths->len; index++) {
        g_autoptr(GError) cause = NULL;
        GMappedFile *log = g_mapped_file_new(paths->pdata[index], FALSE, &cause);
        if (log)
            g_ptr_array_add(jvms, describe(paths->pdata[index], log));
        else
            tk_inventory_note_gap(inventory, "some tests may be missing", cause->message);
    }
    return jvms;
}

gboolean tk_jvm_is_helper(const TkJvm *jvm) {
    return !jvm->has_tests &&
           (jvm->has_ended_well ? jvm->work.items[TK_KIND_BLOCK]->len > 0 : jvm->has_classes);
}

void tk_jvm_add_work(const TkJvm *helper, TkTest *test, TkDraft *draft) {
    tk_draft_add_all(draft, &helper->work);
    if (!helper->has_ended_well)
        tk_test_mark_partial(test, "a JVM that it started was killed, or is still running");
}

static gboolean descends_from(const TkJvm *jvm, const TkJvm *ancestor) {
    return ancestor->lineage[0] &&
           g_strv_contains((const char **)jvm->lineage, ancestor->lineage[0]);
}

static gboolean descends_from_tests(const GPtrArray *jvms, const TkJvm *jvm) {
    for (guint index = 0; index < jvms->len; index++) {
        const TkJvm *other = jvms->pdata[index];
        if (other->has_tests && descends_from(jvm, other))
            return TRUE;
    }
    return FALSE;
}

/* The build tool is an ancestor, and runs application code such as annotation processors. */
gboolean tk_jvms_add_helpers(const GPtrArray *jvms, const TkJvm *own, TkSpan span, TkTest *test,
                             TkDraft *draft) {
    guint count = draft->items[TK_KIND_BLOCK]->len;
    for (guint index = 0; index < jvms->len; index++) {
        const TkJvm *other = jvms->pdata[index];
        if (span.end < other->life.start || other->life.end < span.start ||
            !tk_jvm_is_helper(other) || descends_from(own, other))
            continue;
        gboolean is_child = descends_from(other, own);
        if (is_child && span.start <= other->life.start && other->life.end <= span.end)
            tk_jvm_add_work(other, test, draft);
        else if (is_child || !descends_from_tests(jvms, other))
            tk_test_mark_partial(test,
                                 "another JVM ran the application meanwhile, and not for it alone");
    }
    return draft->items[TK_KIND_BLOCK]->len > count;
}
