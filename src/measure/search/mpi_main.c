/* MPI's default error handler ends every rank, so no call here can fail. */
#include "measure/search/mpi_plugin.h"

#include <mpi.h>

enum {
    LARGEST_MESSAGE = 1 << 30
};

static void start(int *rank, int *size) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, size);
}

static void broadcast(void *bytes, size_t size, unsigned sender) {
    for (size_t done = 0; done < size; done += LARGEST_MESSAGE) {
        size_t length = size - done < LARGEST_MESSAGE ? size - done : LARGEST_MESSAGE;
        MPI_Bcast((char *)bytes + done, (int)length, MPI_BYTE, (int)sender, MPI_COMM_WORLD);
    }
}

static void finish(void) {
    MPI_Finalize();
}

const TkMpi tk_mpi = {start, broadcast, finish};
