/* The source of a test, for people to read. Of a table it has only the test's own row, where a
 * remover can tell which that is. */
#pragma once

#include "suite/suite.h"

typedef struct TkExcerpts TkExcerpts;

/* The suite has its sources. `root` is that of its checkout, or NULL. */
TkExcerpts *tk_excerpts_new(const TkSuite *suite, const char *root);
void tk_excerpts_free(TkExcerpts *excerpts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkExcerpts, tk_excerpts_free)

/* Its lines; or the command, if the test is that; or NULL. The caller frees them. */
GStrv tk_excerpt_of(TkExcerpts *excerpts, guint test);
/* The literals in the excerpt of a test, or the words of its command, that another's lacks. */
GPtrArray *tk_excerpt_own_values(TkExcerpts *excerpts, guint test, guint other);
