/* The processes that mpirun has started, which share the search for pairs. */
#pragma once

#include "suite/suite.h"

/* Does nothing but under mpirun. All ranks must have the same suite and file of settings. */
gboolean tk_ranks_join(const TkSuite *suite, const char *settings_path, int *rank, GError **error);
/* After a command that failed, the process just ends, and mpirun then ends the other ranks. */
void tk_ranks_leave(void);
