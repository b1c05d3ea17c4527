#include "backends/native/mutation/mutator.h"

#include "backends/native/kinds.h"
#include "backends/native/mutation/bench.h"
#include "backends/native/mutation/program.h"
#include "backends/native/recipe.h"
#include "util/error.h"

typedef struct {
    TkSuite *suite;
    TkSourceLines *lines;
    GHashTable *programs; /* by path */
    GHashTable *listed;   /* of TkFunction */
    GHashTable *subjects; /* by TkTest */
} Mutator;

/* What the benches of one test share. */
typedef struct {
    TkControls *controls;
    GPtrArray *programs;
} Subject;

typedef struct {
    TkNativeBench *bench;
    const GPtrArray *programs;
    GArray *patches;
} Bench;

static void free_subject(gpointer data) {
    Subject *subject = data;
    tk_controls_free(subject->controls);
    g_ptr_array_unref(subject->programs);
    g_free(subject);
}

static gboolean understands(const TkRecipe *recipe) {
    g_autofree TkWireSubject *subject = g_new(TkWireSubject, 1);
    return tk_native_subject(recipe, subject);
}

static gpointer start(TkSuite *suite) {
    Mutator *mutator = g_new(Mutator, 1);
    *mutator = (Mutator){suite, tk_source_lines_new(suite->sites),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify)tk_mutated_program_close),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new_full(NULL, NULL, NULL, free_subject)};
    return mutator;
}

static void stop(gpointer state) {
    Mutator *mutator = state;
    g_hash_table_unref(mutator->subjects);
    g_hash_table_unref(mutator->listed);
    g_hash_table_unref(mutator->programs);
    tk_source_lines_free(mutator->lines);
    g_free(mutator);
}

static GPtrArray *functions_of(const TkSites *sites, const TkTest *test) {
    GPtrArray *functions = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function = tk_sites_function_of(sites, blocks->features[index]);
        if (function && g_hash_table_add(seen, (gpointer)function))
            g_ptr_array_add(functions, (gpointer)function);
    }
    return functions;
}

/* Its scripts are no programs here. */
static GPtrArray *programs_of(Mutator *mutator, const TkTest *test) {
    GPtrArray *programs = g_ptr_array_new();
    for (GStrv each = test->recipe->programs; *each; each++) {
        const char *path = tk_program_path(*each);
        TkMutatedProgram *program = g_hash_table_lookup(mutator->programs, path);
        g_autoptr(GError) cause = NULL;
        if (!program &&
            (program = tk_mutated_program_open(path, mutator->suite, mutator->lines, &cause)))
            g_hash_table_insert(mutator->programs, g_strdup(path), program);
        if (program)
            g_ptr_array_add(programs, program);
    }
    return programs;
}

static Subject *subject_new(Mutator *mutator, const TkTest *test) {
    TkWireSubject *wire = g_new(TkWireSubject, 1);
    tk_native_subject(test->recipe, wire);
    Subject subject = {tk_controls_new(wire), programs_of(mutator, test)};
    return g_memdup2(&subject, sizeof subject);
}

static gboolean list(gpointer state, const TkTest *test, gboolean will_run, GError **error) {
    Mutator *mutator = state;
    g_autoptr(GPtrArray) functions = functions_of(mutator->suite->sites, test);
    g_autoptr(GPtrArray) programs = NULL;
    for (guint index = 0; index < functions->len; index++) {
        const TkFunction *function = functions->pdata[index];
        if (!will_run && g_hash_table_contains(mutator->listed, function))
            continue;
        programs = programs ? programs : programs_of(mutator, test);
        gboolean is_found = FALSE;
        for (guint own = 0; own < programs->len; own++)
            is_found |= tk_mutated_program_add(programs->pdata[own], function);
        if (!is_found)
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "none of its programs holds %s",
                                function->name);
        g_hash_table_add(mutator->listed, (gpointer)function);
    }
    if (will_run && !g_hash_table_contains(mutator->subjects, test))
        g_hash_table_insert(mutator->subjects, (gpointer)test, subject_new(mutator, test));
    return TRUE;
}

static gpointer open_bench(gpointer state, const TkBenchSetup *setup, GError **error) {
    Mutator *mutator = state;
    const TkTest *test = setup->test;
    const Subject *subject = g_hash_table_lookup(mutator->subjects, test);
    g_autoptr(GPtrArray) functions = functions_of(mutator->suite->sites, test);
    TkNativeBench *own = tk_native_bench_open(setup, subject->controls, functions, error);
    if (!own)
        return NULL;
    Bench *bench = g_new(Bench, 1);
    *bench = (Bench){own, subject->programs, g_array_new(FALSE, FALSE, sizeof(TkWirePatch))};
    return bench;
}

static gboolean try_mutant(gpointer data, const TkMutant *mutant, TkMutantStatus *status,
                           GError **error) {
    Bench *bench = data;
    g_array_set_size(bench->patches, 0);
    for (guint index = 0; index < bench->programs->len; index++) {
        const GArray *own = tk_mutated_program_patches(bench->programs->pdata[index], mutant);
        if (own)
            g_array_append_vals(bench->patches, own->data, own->len);
    }
    *status = TK_MUTANT_NOT_RUN;
    return bench->patches->len == 0 || bench->patches->len > TK_WIRE_MOST_PATCHES ||
           tk_native_bench_try(bench->bench, bench->patches, status, error);
}

static gboolean varies(gpointer bench) {
    return tk_native_bench_varies(((Bench *)bench)->bench);
}

static void close_bench(gpointer data) {
    Bench *bench = data;
    tk_native_bench_close(bench->bench);
    g_array_unref(bench->patches);
    g_free(bench);
}

const TkMutator tk_native_mutator = {
    .understands = understands,
    .start = start,
    .stop = stop,
    .list = list,
    .open = open_bench,
    .try_mutant = try_mutant,
    .varies = varies,
    .close = close_bench,
    .describe_kind = tk_native_describe_kind,
};
