/* Turns a plan into code. A probe gets a copy of the operands that an instruction decides by, and
 * works out the same decision, so that no probe needs a branch of its own. */
#pragma once

#include "backends/jvm/agent/calls.h"
#include "backends/jvm/classfile/plan.h"

void tk_probes_insert(TkCaller *caller, const TkPlan *plan, uint32_t first_slot, TkPatch *patch);
/* Keeps all that a method does on its own thread out of the profiles. */
void tk_probes_mute(TkCaller *caller, TkPatch *patch);
