#include "measure/search/ranks.h"

#include "measure/search/mpi_plugin.h"
#include "measure/search/team.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/support.h"

#include <dlfcn.h>
#include <math.h>

static const TkMpi *mpi;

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

static guint64 fingerprint(const TkSuite *suite, const char *settings_path) {
    g_autofree char *settings = NULL;
    guint64 sum =
        g_file_get_contents(settings_path, &settings, NULL, NULL) ? g_str_hash(settings) : 0;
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

gboolean tk_ranks_join(const TkSuite *suite, const char *settings_path, int *rank, GError **error) {
    const char *rank_count = g_getenv("OMPI_COMM_WORLD_SIZE");
    *rank = 0;
    if (!rank_count || g_str_equal(rank_count, "1"))
        return TRUE;
    if (!load_mpi(error))
        return FALSE;
    int size = 0;
    mpi->start(rank, &size);
    tk_team_join((TkTeam){*rank, size, mpi->broadcast});
    guint64 own = fingerprint(suite, settings_path);
    guint64 first = own;
    mpi->broadcast(&first, sizeof first, 0);
    return first == own ||
           tk_fail(error,
                   "rank %d has another store or other settings than rank 0: give every machine "
                   "the same",
                   *rank);
}

void tk_ranks_leave(void) {
    if (mpi)
        mpi->finish();
}
