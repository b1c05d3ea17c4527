#include "advise/centres.h"

#include "util/stage.h"

/* Gives each test its nearest centre, and returns the radius. The largest test is the first. */
static double assign(const TkElements *elements, guint most, guint *centre_of) {
    guint count = elements->test_count;
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autofree guint32 *shared = g_new(guint32, count);
    g_autofree double *distances = g_new0(double, count);
    guint furthest = 0;
    for (guint test = 0; test < count; test++) {
        if (tk_overlap_total(overlap, test) > tk_overlap_total(overlap, furthest))
            furthest = test;
    }
    for (guint chosen = 0; chosen == 0 || (chosen < most && distances[furthest] > 0); chosen++) {
        guint centre = furthest;
        double largest = -1;
        tk_overlap_row(overlap, centre, shared);
        for (guint test = 0; test < count; test++) {
            double distance = 1 - tk_overlap_similarity(overlap, centre, test, shared, 0);
            if (chosen == 0 || distance < distances[test]) {
                distances[test] = distance;
                centre_of[test] = centre;
            }
            if (distances[test] > largest) {
                largest = distances[test];
                furthest = test;
            }
        }
    }
    return distances[furthest];
}

TkCentres *tk_centres_find(const TkElements *elements, guint most) {
    TK_STAGE("finding typical tests");
    guint count = elements->test_count;
    g_autofree guint *centre_of = g_new(guint, count);
    for (guint test = 0; test < count; test++)
        centre_of[test] = test;
    TkCentres *centres = g_new(TkCentres, 1);
    *centres =
        (TkCentres){g_array_new(FALSE, FALSE, sizeof(guint)),
                    g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                    count > most ? assign(elements, most, centre_of) : 0, g_new0(guint, count)};
    guint *positions = centres->centre_of;
    for (guint test = 0; test < count; test++) {
        if (centre_of[test] != test)
            continue;
        positions[test] = centres->tests->len;
        g_array_append_val(centres->tests, test);
        g_ptr_array_add(centres->members, g_array_new(FALSE, FALSE, sizeof(guint)));
    }
    for (guint test = 0; test < count; test++) {
        positions[test] = positions[centre_of[test]];
        if (centre_of[test] != test)
            g_array_append_val(centres->members->pdata[positions[test]], test);
    }
    return centres;
}

void tk_centres_free(TkCentres *centres) {
    g_array_unref(centres->tests);
    g_ptr_array_unref(centres->members);
    g_free(centres->centre_of);
    g_free(centres);
}
