/* Compiles all the mutants of a method in at once, each behind a call of TestkinSwitches. */
#pragma once

#include "backends/jvm/agent/calls.h"

/* For a method of the application. */
void tk_switches_insert(TkCaller *caller, TkPatch *patch);
