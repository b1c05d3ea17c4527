/* Runs a program's cases, and makes a test of each. */
#pragma once

#include "runners/frameworks/program.h"

/* What a job that holds only some of a program's cases has as its data. */
typedef struct {
    const TkCaseProgram *program;
    GPtrArray *chosen;
    double start_seconds; /* as they were recorded */
} TkCaseWave;

void tk_case_wave_free(gpointer wave);
