#include "cli/checkout.h"
#include "cli/imports.h"
#include "cli/messages.h"
#include "formats/coverage/import.h"
#include "util/strings.h"

typedef enum {
    LIST_MISSING = TK_SOURCE_KIND_COUNT,
    LIST_STALE,
} List;

static gboolean is_listed(const TkCoveredFile *file, guint list) {
    if (list == LIST_MISSING)
        return file->kind == TK_SOURCE_RECORDED && !file->source;
    return list == LIST_STALE ? file->is_stale : file->kind == list;
}

static void tell_files(const TkCoveredFiles *files, guint list, const char *heading) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GList) all = g_hash_table_get_values(files->by_path);
    for (const GList *link = all; link; link = link->next) {
        const TkCoveredFile *file = link->data;
        if (file->has_run && is_listed(file, list))
            g_ptr_array_add(names, (char *)file->name);
    }
    g_ptr_array_sort(names, tk_compare_strings);
    tk_notice_list(heading, (char **)names->pdata, names->len);
}

gboolean tk_import_coverage(const TkCoverageFormat *format, const TkImportFlags *flags,
                            const TkOptions *options, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_WRITE, error);
    g_autofree char *root = store ? tk_checkout_root(flags->root, store, error) : NULL;
    g_auto(GStrv) exclude = tk_strings_join(options->settings.exclude, flags->exclude);
    TkScope scope = {root,
                     (const char **)(flags->include ? flags->include : options->settings.include),
                     (const char **)exclude};
    g_autofree char *usual_suite = g_strconcat(TK_IMPORTED_SUITE, format->name, NULL);
    TkRecording recording = {flags->suite ? flags->suite : usual_suite, root};
    TkIntake intake = {flags->is_whole};
    g_auto(TkImport) import = {0};
    if (!root ||
        !tk_import_read(&import, format, (const char **)options->operands + 1, &scope, flags->name,
                        error) ||
        !tk_store_import_coverage(store, &recording, import.suite, tk_import_take, &import, &intake,
                                  error))
        return FALSE;
    tk_notice_intake("imported", &intake, options->store_path);
    tell_files(import.files, TK_SOURCE_RECORDED, "features come from");
    tell_files(import.files, TK_SOURCE_TEST_CODE, "left out as test code (--include overrides)");
    tell_files(import.files, TK_SOURCE_EXCLUDED, "left out as asked");
    tell_files(import.files, TK_SOURCE_SYSTEM, "left out as libraries (--include overrides)");
    tell_files(import.files, LIST_MISSING,
               "source not found (see --root), so a change to it selects all tests, and lines that "
               "move are not followed");
    tell_files(import.files, LIST_STALE,
               "shorter than when it was measured, so its lines are wrong: import where the tests "
               "ran");
    tk_notice_each(import.warnings);
    tk_notice("coverage does not say how tests ended, so all count as passed: \"testkin import "
              "junit-xml\" adds outcomes and times");
    return TRUE;
}
