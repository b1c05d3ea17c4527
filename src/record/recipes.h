/* The part of a test's recipe that is the same in every language. */
#pragma once

#include "record/session.h"

/* A back end begins a recipe with the paths of its programs in place of `programs`, and the hash of
 * the code that the test ran for a fingerprint. This finishes it, once the test has its launch. It
 * drops the recipe if a program is gone. The caller holds the session's mutex. */
void tk_recipe_finish(TkSession *session, TkTest *test);
