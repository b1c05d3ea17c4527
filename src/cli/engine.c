#include "cli/engine.h"

#include "cli/messages.h"
#include "cli/mpi_plugin.h"
#include "cli/support.h"
#include "measure/sieve.h"
#include "measure/team.h"
#include "suite/error.h"
#include "suite/hash.h"
#include "suite/strings.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>

static const TkMpi *mpi;

static gboolean choose_kernels(const char *name, GError **error) {
    if (!name || !*name || tk_kernels_choose(name))
        return TRUE;
    g_autoptr(GString) usable = g_string_new(NULL);
    for (gsize index = 0; tk_kernels_usable(index); index++)
        tk_list_append(usable, "%s", tk_kernels_usable(index)->name);
    return tk_fail(error, "TESTKIN_KERNELS is \"%s\", but this processor can only run: %s", name,
                   usable->str);
}

static gboolean choose_path(const char *name, GError **error) {
    static const char *const names[] = {"", "dense", "sparse"};
    for (TkPath path = TK_PATH_QUICKEST; path <= TK_PATH_SPARSE; path++) {
        if (g_str_equal(name ? name : "", names[path])) {
            tk_sieve_choose(path);
            return TRUE;
        }
    }
    return tk_fail(error, "TESTKIN_SEARCH takes dense or sparse, not \"%s\"", name);
}

gboolean tk_engine_configure(GError **error) {
    return choose_kernels(g_getenv("TESTKIN_KERNELS"), error) &&
           choose_path(g_getenv("TESTKIN_SEARCH"), error);
}

static gboolean load_mpi(GError **error) {
    g_autofree char *path = tk_support_file("mpi.so", NULL);
    if (!path)
        return tk_fail(error, "this testkin was built without Open MPI: install libopenmpi-dev and "
                              "build it again, or run it without mpirun");
    /* Open MPI's own modules look for its symbols. */
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    mpi = module ? dlsym(module, "tk_mpi") : NULL;
    return mpi || tk_fail(error, "cannot use Open MPI: %s; install openmpi-bin", dlerror());
}

static guint64 fingerprint(const TkOptions *options, const TkSuite *suite) {
    g_autofree char *settings = NULL;
    guint64 sum = g_file_get_contents(options->settings.path, &settings, NULL, NULL)
                      ? g_str_hash(settings)
                      : 0;
#pragma omp parallel for reduction(+ : sum)
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        guint64 hash =
            tk_hash_mix(tk_hash_mix(g_str_hash(test->name), test->tags->len), test->runs->len);
        hash = tk_hash_mix(tk_hash_mix(hash, tk_test_latest_run(test)->outcome),
                           (guint64)(fmax(tk_test_latest_run(test)->seconds, 0) * G_USEC_PER_SEC));
        for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++) {
            const TkFeatureSet *set = test->profile.sets[kind];
            for (gsize index = 0; index < tk_feature_set_size(set); index++)
                hash = tk_hash_mix(tk_hash_mix(hash, set->features[index]),
                                   tk_feature_set_count_at(set, index));
        }
        sum += hash;
    }
    return sum;
}

gboolean tk_engine_join_ranks(const TkOptions *options, const TkSuite *suite, GError **error) {
    const char *rank_count = g_getenv("OMPI_COMM_WORLD_SIZE");
    if (!rank_count || g_str_equal(rank_count, "1"))
        return TRUE;
    if (!load_mpi(error))
        return FALSE;
    int rank = 0;
    int size = 0;
    mpi->start(&rank, &size);
    tk_team_join((TkTeam){rank, size, mpi->broadcast});
    guint64 own = fingerprint(options, suite);
    guint64 first = own;
    mpi->broadcast(&first, sizeof first, 0);
    if (first != own)
        return tk_fail(
            error,
            "rank %d has another store or other settings than rank 0: give every machine the same",
            rank);
    tk_notices_mute(rank > 0);
    return rank == 0 || freopen("/dev/null", "w", stdout) ||
           tk_fail(error, "cannot open /dev/null");
}

void tk_engine_leave_ranks(void) {
    if (mpi)
        mpi->finish();
}
