/* What a confined run of a test may take. */
#pragma once

#include "suite/test.h"

typedef struct {
    gint64 steps;
    double seconds;
    double processor_seconds; /* 0 for any; not every back end can limit them */
    guint64 bytes;
} TkBounds;

/* For a run without a mutant. */
TkBounds tk_bounds_of_control(const TkTest *test);
/* From what the controls took. `more_seconds` allows for a slow start. */
TkBounds tk_bounds_of_mutant(gint64 steps, double seconds, guint64 bytes, double more_seconds);
