/* Short names for tests that are listed under their function, for people. The caller frees each. */
#pragma once

#include "suite/siblings.h"

/* Its file and line; NULL if those are not known. */
char *tk_label_place(const TkTest *test);
/* Its name, without the file and the classes that it shares with `beside`. Beside itself, it only
 * loses its file. */
char *tk_label_name(const TkTest *test, const TkTest *beside);
/* How much of their names some siblings (TkTest) share, up to where their cases begin. */
gsize tk_label_shared_length(const GPtrArray *siblings);

/* By file, line and name. Tests without a place come last. */
int tk_label_compare(const TkTest *first, const TkTest *second);
