/* Has a method of a framework remember its answers, through TestkinMemo. For each run, JUnit would
 * else search a test's class for annotations again, which takes longer than most tests. */
#pragma once

#include "backends/jvm/agent/calls.h"

/* The method has up to three parameters, all of them objects, and what it returns never changes. */
void tk_memo_insert(TkCaller *caller, TkPatch *patch);
