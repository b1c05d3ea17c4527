/* Where a test is written, and what its source says: its assertions, and its comments. */
#pragma once

#include "backends/jvm/test_code.h"
#include "source/scope.h"
#include "suite/test.h"

/* Keeps the files that it has read. */
typedef struct TkTestSources TkTestSources;

TkTestSources *tk_test_sources_new(const TkScope *scope);
void tk_test_sources_free(TkTestSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkTestSources, tk_test_sources_free)

/* For code that has a method. Sets the test's definition, and its facts unless it has some. Returns
 * the word by which it says that it is a regression test, which the caller frees; or NULL. */
char *tk_test_sources_define(TkTestSources *sources, const TkTestCode *code, TkTest *test);
