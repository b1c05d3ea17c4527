#include "verify/share.h"

struct TkShare {
    const TkSupersets *supersets;
    /* Peers can keep each other, so they come and go together. It is read at the first of them. */
    gboolean *has_peers;
    guint news;
};

/* For the first of some peers, about how many mutants they have to be run on. */
static double *estimate_work(const TkSupersets *supersets, guint test_count, double threshold) {
    double *work = g_new0(double, test_count + 1);
    g_autofree gboolean *is_dropped = g_new0(gboolean, test_count + 1);
    const GArray *order = tk_supersets_order(supersets);
    for (guint turn = 0; turn < order->len; turn++) {
        guint test = g_array_index(order, guint, turn);
        g_autoptr(GArray) keepers = tk_supersets_find(supersets, test, is_dropped, threshold, NULL);
        if (keepers->len > 0)
            work[tk_supersets_first_peer(supersets, test)] += tk_supersets_size(supersets, test);
    }
    return work;
}

/* Tests mostly have their keepers in their own file, so each shard gets a run of names. */
TkShare *tk_share_new(const TkSupersets *supersets, guint test_count, double threshold,
                      TkShard shard) {
    TkShare *share = g_new(TkShare, 1);
    *share = (TkShare){supersets, g_new0(gboolean, test_count + 1)};
    g_autofree double *work = estimate_work(supersets, test_count, threshold);
    double total = 1;
    for (guint test = 0; test < test_count; test++)
        total += work[test];
    double before = 0;
    for (guint test = 0; test < test_count; before += work[test++])
        share->has_peers[test] =
            (guint)((before + work[test] / 2) / total * shard.count) == shard.number - 1;
    return share;
}

void tk_share_free(TkShare *share) {
    g_free(share->has_peers);
    g_free(share);
}

gboolean tk_share_has(const TkShare *share, guint test) {
    return share->has_peers[tk_supersets_first_peer(share->supersets, test)];
}

void tk_share_add(TkShare *share, guint test) {
    share->news += !tk_share_has(share, test);
    share->has_peers[tk_supersets_first_peer(share->supersets, test)] = TRUE;
}

guint tk_share_news(const TkShare *share) {
    return share->news;
}
