/* What ties the tests of one JVM together: the set-up that they share, and their dependencies. */
#pragma once

#include "suite/suite.h"

typedef struct TkJavaFamily TkJavaFamily;

TkJavaFamily *tk_java_family_new(void);
void tk_java_family_free(TkJavaFamily *family);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaFamily, tk_java_family_free)

/* `blocks` holds TkItem rows. */
void tk_java_family_share(TkJavaFamily *family, const char *owner, const GArray *blocks);
/* A test needs a method, as pkg.Class.method, or a tag. It must outlive the family. */
void tk_java_family_add_test(TkJavaFamily *family, TkTest *test, GStrv owners, GStrv needs);

/* Tags the tests that others need as fixtures, and gives each test the blocks of its owners.
 *
 * Blocks alone are enough to keep apart the tests of different set-ups. Arcs and values would hide
 * each test's own. A test that ran nothing itself stays empty, as only its assertions set it apart.
 */
void tk_java_family_finish(const TkJavaFamily *family);
/* Shared work that no test owns has run outside tests. */
void tk_java_family_mark_unclaimed(TkJavaFamily *family, TkSites *sites);
