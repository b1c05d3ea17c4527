/* The system calls that a server's child may make: see backends/native/wire/trial.h. */
#pragma once

#include "backends/native/wire/trial.h"

/* Writes the program for seccomp into the trial. */
void tk_purity_write_filter(TkWireTrial *trial);
