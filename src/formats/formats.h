/* The outside formats that `import` and `export` know. */
#pragma once

#include "suite/suite.h"

#include <stdio.h>

typedef struct {
    const char *name;
    /* Adds the tests in the files to an empty `suite`, and any doubts (strings) to `warnings`. */
    gboolean (*read)(const char *const *paths, TkSuite *suite, GPtrArray *warnings, GError **error);
    void (*write)(const TkSuite *suite, FILE *output);
    gboolean holds_facts; /* and no profiles */
} TkFormat;

const TkFormat *tk_format_find(const char *name, GError **error);

gboolean tk_profile_table_read(const char *const *paths, TkSuite *suite, GPtrArray *warnings,
                               GError **error);
void tk_profile_table_write(const TkSuite *suite, FILE *output);

gboolean tk_facts_read(const char *const *paths, TkSuite *suite, GPtrArray *warnings,
                       GError **error);
void tk_facts_write(const TkSuite *suite, FILE *output);
/* For a suite whose facts have been annotated. */
void tk_endpoints_write(const TkSuite *suite, FILE *output);
