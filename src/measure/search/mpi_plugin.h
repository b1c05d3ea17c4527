/* What testkin asks of MPI. It lies in a module of its own, so that only a run under mpirun needs
 * Open MPI's libraries, or waits for them to load. */
#pragma once

#include <stddef.h>

typedef struct {
    void (*start)(int *rank, int *size);
    void (*broadcast)(void *bytes, size_t size, unsigned sender);
    void (*finish)(void);
} TkMpi;

extern const TkMpi tk_mpi;
