/* The probes that write a trace: calls of TestkinTrace, as backends/jvm/classfile/trace_plan.h
 * plans them. */
#pragma once

#include "backends/jvm/agent/calls.h"

typedef struct {
    TkCaller *caller;
    uint64_t method_id;
    bool is_test_code;
    bool takes_assignments;
} TkTracing;

/* After any other probes. False, and nothing is put in, if the method cannot be traced. */
bool tk_tracing_insert(const TkTracing *tracing, TkPatch *patch);
/* For a static initialiser. */
void tk_tracing_mute(TkCaller *caller, TkPatch *patch);
