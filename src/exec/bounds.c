#include "exec/bounds.h"

#include <unistd.h>

/* A mutant may take so many times the steps, time and memory of a control, and so much more. */
enum {
    SLOWDOWN = 10,
    GROWTH = 4,
    MORE_STEPS = 100000,
    LEAST_BYTES = 256 << 20,
};

#define MORE_PROCESSOR_SECONDS 0.05
#define LEAST_SECONDS_ALONE 60.0

TkBounds tk_bounds_of_control(const TkTest *test) {
    double recorded = tk_test_latest_run(test)->seconds;
    guint64 memory = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)getpagesize();
    return (TkBounds){.steps = G_MAXINT64,
                      .seconds = LEAST_SECONDS_ALONE + (recorded > 0 ? SLOWDOWN * recorded : 0),
                      .bytes = memory / 2};
}

TkBounds tk_bounds_of_mutant(gint64 steps, double seconds, guint64 bytes, double more_seconds) {
    return (TkBounds){SLOWDOWN * steps + MORE_STEPS, SLOWDOWN * seconds + more_seconds,
                      SLOWDOWN * seconds + MORE_PROCESSOR_SECONDS,
                      MAX(GROWTH * bytes, LEAST_BYTES)};
}
