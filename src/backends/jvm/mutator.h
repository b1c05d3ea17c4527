/* Runs Java tests on mutants, in JVMs that stay warm. */
#pragma once

#include "verify/mutator.h"

extern const TkMutator tk_java_mutator;
