/* Mutants of the machine code that `testkin cc` built, and runs of tests on them. */
#pragma once

#include "verify/mutator.h"

extern const TkMutator tk_native_mutator;
