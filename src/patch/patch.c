#include "patch/patch.h"

#include "exec/relisting.h"
#include "formats/input.h"
#include "patch/diff.h"
#include "patch/removal.h"
#include "suite/siblings.h"
#include "util/stage.h"
#include "util/strings.h"

#define WHOLE_PROGRAM "it is a whole program or script"

typedef struct {
    const TkSuite *suite;
    const char *root;
    TkProject *project;
    TkCuts cuts;
    GHashTable *going;      /* a set of TkTest: those to which nothing has objected */
    GHashTable *removed;    /* and of those that have been cut */
    GHashTable *objections; /* by TkTest */
    GHashTable *hashes;     /* of the files as they are now, by name */
    GHashTable *jobs;       /* the tests of each, by job_key() */
    GHashTable *files;      /* and of each file, by its name */
} Plan;

static char *job_key(const TkTest *test) {
    return g_strconcat(test->suite ? test->suite : "", "\n", test->job, NULL);
}

static void add_to_group(GHashTable *groups, const char *key, const TkTest *test) {
    GPtrArray *tests = g_hash_table_lookup(groups, key);
    if (!tests)
        g_hash_table_insert(groups, g_strdup(key), tests = g_ptr_array_new());
    g_ptr_array_add(tests, (gpointer)test);
}

static GHashTable *groups_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static gboolean has_changed(const Plan *plan, const TkDefinition *definition) {
    if (!definition->file)
        return FALSE;
    if (!g_hash_table_contains(plan->hashes, definition->file)) {
        g_autofree char *path = g_canonicalize_filename(definition->file, plan->root);
        g_autoptr(GString) text = tk_input_read_source(path);
        guint64 hash = text ? tk_hash_source(text->str, text->len) : 0;
        g_hash_table_insert(plan->hashes, definition->file, TK_AS_KEY(hash));
    }
    return g_hash_table_lookup(plan->hashes, definition->file) !=
           TK_AS_KEY(definition->source_hash);
}

static gboolean all_go(const Plan *plan, const GPtrArray *tests) {
    for (guint index = 0; index < tests->len; index++) {
        if (!g_hash_table_contains(plan->going, tests->pdata[index]))
            return FALSE;
    }
    return TRUE;
}

static void object(const Plan *plan, const GPtrArray *tests, const char *objection) {
    for (guint index = 0; index < tests->len; index++) {
        if (g_hash_table_remove(plan->going, tests->pdata[index]))
            g_hash_table_insert(plan->objections, tests->pdata[index], (gpointer)objection);
    }
}

/* Whether all of a group are removed, or are about to be. */
static gboolean empties(const Plan *plan, const GPtrArray *group, const GPtrArray *tests) {
    for (guint index = group->len; index-- > 0;) {
        if (!g_hash_table_contains(plan->removed, group->pdata[index]) &&
            !g_ptr_array_find((GPtrArray *)tests, group->pdata[index], NULL))
            return FALSE;
    }
    return TRUE;
}

/* A command that a runner lists goes with its last test, since it may ask for that by name. */
static const char *unregister(const Plan *plan, TkRemoval *removal, const GPtrArray *tests,
                              const TkTest *test) {
    const TkRunner *runner = tk_runner_listing(test);
    gboolean has_arguments = test->launch.command && test->launch.command[1];
    if (!test->definition.file && !tk_test_is_whole_job(test))
        return "the store does not say where it is written";
    g_autofree char *key = job_key(test);
    if (runner && runner->unregister && empties(plan, g_hash_table_lookup(plan->jobs, key), tests))
        return has_arguments ? runner->unregister(removal, test) : WHOLE_PROGRAM;
    return test->definition.file ? NULL : WHOLE_PROGRAM;
}

static gboolean is_line_cut(const TkPatchFile *file, guint number) {
    const TkPatchLine *line = tk_patch_line(file, MIN(number, file->lines->len - 1));
    return file->cuts[line->start + line->indent] != 0;
}

/* A test that stays may look like a helper that has fallen out of use. */
static gboolean cuts_another_test(const Plan *plan, const TkRemoval *removal,
                                  const GPtrArray *tests) {
    const GPtrArray *neighbours = g_hash_table_lookup(plan->files, removal->definition->file);
    for (guint index = 0; index < neighbours->len; index++) {
        const TkTest *test = neighbours->pdata[index];
        if (is_line_cut(removal->file, test->definition.first_line) &&
            is_line_cut(removal->file, test->definition.last_line) &&
            !g_hash_table_contains(plan->removed, test) &&
            !g_ptr_array_find((GPtrArray *)tests, test, NULL))
            return TRUE;
    }
    return FALSE;
}

/* After the cuts for these tests, or an objection to them. */
static void conclude(Plan *plan, TkRemoval *removal, const GPtrArray *tests,
                     const char *objection) {
    for (guint index = 0; !objection && index < tests->len; index++)
        objection = unregister(plan, removal, tests, tests->pdata[index]);
    if (!objection && removal->file)
        objection = tk_removal_tidy(removal);
    if (!objection && removal->file && cuts_another_test(plan, removal, tests))
        objection = "a test that stays would go with it";
    if (objection) {
        object(plan, tests, objection);
        tk_cuts_undo(&plan->cuts);
        return;
    }
    for (guint index = 0; index < tests->len; index++)
        g_hash_table_add(plan->removed, tests->pdata[index]);
    tk_cuts_keep(&plan->cuts);
}

static void cut_row(TkRemoval *removal, guint row) {
    TkSpan span = tk_span_at(removal->rows, row);
    if (removal->are_statements)
        tk_cut_statement(removal->cuts, removal->file, span);
    else
        tk_cut_item(removal->cuts, removal->file, span, !removal->keeps_comma);
    if (removal->labels)
        tk_cut_item(removal->cuts, removal->file, tk_span_at(removal->labels, row),
                    !removal->keeps_comma);
}

/* The tests of each row; NULL if some test has none. */
static GPtrArray *sort_into_rows(const TkRemoval *removal) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (removal->rows && rows->len < removal->rows->len)
        g_ptr_array_add(rows, g_ptr_array_new());
    for (guint index = 0; index < removal->tests->len; index++) {
        if (removal->row_numbers[index] >= rows->len)
            return NULL;
        g_ptr_array_add(rows->pdata[removal->row_numbers[index]], removal->tests->pdata[index]);
    }
    return g_steal_pointer(&rows);
}

static gboolean has_all_rows(const GPtrArray *rows) {
    for (guint row = 0; rows && row < rows->len; row++) {
        if (((const GPtrArray *)rows->pdata[row])->len == 0)
            return FALSE;
    }
    return rows != NULL;
}

/* No table is left empty. */
static void remove_rows(Plan *plan, TkRemoval *removal, const GPtrArray *rows,
                        const char *objection_to_last) {
    guint left = rows->len;
    for (guint row = rows->len; row-- > 0;) {
        const GPtrArray *tests = rows->pdata[row];
        if (tests->len == 0 || !all_go(plan, tests)) {
            object(plan, tests, "another test that is made of its row stays");
            continue;
        }
        if (left > 1)
            cut_row(removal, row);
        conclude(plan, removal, tests, left > 1 ? NULL : objection_to_last);
        left -= all_go(plan, tests);
    }
}

static const char *cut_whole(TkRemoval *removal) {
    const char *objection = removal->file->language->remover->remove(removal);
    if (!objection && removal->table.first && !tk_is_cut(removal->file, removal->table.first))
        tk_cut_statement(removal->cuts, removal->file, removal->table);
    return objection ? objection : tk_removal_tidy(removal);
}

static void remove_cases(Plan *plan, TkRemoval *removal) {
    g_autoptr(GPtrArray) rows = sort_into_rows(removal);
    const char *objection = "it is one case of a function, and no plain row of a table";
    if (all_go(plan, removal->tests) && (removal->is_complete || has_all_rows(rows))) {
        objection = cut_whole(removal);
        if (!objection) {
            conclude(plan, removal, removal->tests, NULL);
            return;
        }
        tk_cuts_undo(&plan->cuts);
    }
    if (rows)
        remove_rows(plan, removal, rows, objection);
    else
        object(plan, removal->tests, objection);
}

static void remove_definition(Plan *plan, const GPtrArray *tests) {
    g_auto(TkRemoval) removal = {plan->suite, plan->project, &plan->cuts, .tests = tests};
    const char *file = tk_removal_test(&removal, 0)->definition.file;
    removal.is_last_in_file = file && empties(plan, g_hash_table_lookup(plan->files, file), tests);
    const char *objection = file ? tk_removal_read(&removal) : NULL;
    if (objection || !file)
        conclude(plan, &removal, tests, objection);
    else
        remove_cases(plan, &removal);
}

static void remove_all(Plan *plan) {
    const TkSuite *suite = plan->suite;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (test->is_gone)
            continue;
        g_autofree char *key = job_key(test);
        add_to_group(plan->jobs, key, test);
        if (test->definition.file)
            add_to_group(plan->files, test->definition.file, test);
    }
    g_autoptr(TkSiblings) siblings = tk_siblings_new(suite);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const GPtrArray *tests = tk_siblings_of(siblings, number);
        if (g_hash_table_contains(plan->going, tk_suite_test(suite, number)) &&
            g_hash_table_add(done, (gpointer)tests))
            remove_definition(plan, tests);
    }
}

static void take_flags(const Plan *plan, const GArray *flags) {
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        const TkTest *test = tk_suite_test(plan->suite, flag.test);
        if (has_changed(plan, &test->definition))
            g_hash_table_insert(plan->objections, (gpointer)test,
                                "its file has changed since it was recorded");
        else if (has_changed(plan, &tk_suite_test(plan->suite, flag.keeper)->definition))
            g_hash_table_insert(plan->objections, (gpointer)test,
                                "the file of its keeper has changed since it was recorded");
        else
            g_hash_table_add(plan->going, (gpointer)test);
    }
}

static TkRemovalPatch write_patch(const Plan *plan) {
    TkRemovalPatch patch = {g_string_new(NULL),
                            .left = g_array_new(FALSE, FALSE, sizeof(TkLeftTest))};
    g_autoptr(GPtrArray) files = tk_project_opened(plan->project);
    for (guint index = 0; index < files->len; index++) {
        gsize before = patch.diff->len;
        tk_patch_file_write(files->pdata[index], patch.diff);
        patch.file_count += patch.diff->len > before;
    }
    for (guint number = 0; number < tk_suite_size(plan->suite); number++) {
        TkLeftTest left = {
            number, g_hash_table_lookup(plan->objections, tk_suite_test(plan->suite, number))};
        if (left.objection)
            g_array_append_val(patch.left, left);
    }
    return patch;
}

gboolean tk_removal_patch_make(const TkSuite *suite, const GArray *flags, const char *root,
                               TkRemovalPatch *patch, GError **error) {
    TK_STAGE("making the patch");
    g_autoptr(TkProject) project = tk_project_new(root, error);
    if (!project)
        return FALSE;
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(TkCut));
    g_autoptr(GHashTable) going = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) removed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) objections = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hashes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) jobs = groups_new();
    g_autoptr(GHashTable) files = groups_new();
    Plan plan = {suite, root, project, {1, made}, going, removed, objections, hashes, jobs, files};
    take_flags(&plan, flags);
    remove_all(&plan);
    *patch = write_patch(&plan);
    return TRUE;
}

void tk_removal_patch_clear(TkRemovalPatch *patch) {
    if (patch->diff)
        g_string_free(patch->diff, TRUE);
    g_clear_pointer(&patch->left, g_array_unref);
}
