/* Recovers the control-flow graph of a function of which only the instructions are known.
 *
 * A call ends its block, since it may never return, and an exception handler may come next. */
#pragma once

#include "backends/native/binary/code.h"
#include "backends/native/binary/survey.h"

/* Gives blocks and arcs to code that has at least one instruction, in order of address. Returns the
 * number of indirect jumps whose targets it did not find; most of those call another function. */
guint tk_recover_graph(TkCode *code, const TkSurvey *survey);
