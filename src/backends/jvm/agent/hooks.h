/* The methods of test frameworks that tell when a test starts and ends. */
#pragma once

#include "backends/jvm/agent/calls.h"

/* The one class of the JDK that has a hook. */
#define TK_PROCESS_CLASS "java/lang/ProcessImpl"

/* `name` has slashes. */
bool tk_hooks_are_in(const char *name);
/* Returns whether the method has a hook. */
bool tk_hooks_insert(TkCaller *caller, TkPatch *patch);
/* For a constructor of a test class, whose name has dots. */
void tk_hooks_insert_building(TkCaller *caller, const char *class_name, TkPatch *patch);
