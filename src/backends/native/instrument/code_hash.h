/* A hash of a function's code that depends neither on addresses nor on the rest of its file. */
#pragma once

#include "backends/native/instrument/graph.h"

guint64 tk_code_hash(const TkGraph *graph);
