/* The keys by which a JVM knows the methods that the tests run, and their mutants. */
#pragma once

#include "suite/suite.h"

typedef struct {
    const TkSites *sites;
    GHashTable *methods; /* the key of each TkFunction that has mutants */
    /* A GPtrArray of TkMutant by key. Two modules may have a class of one name. */
    GHashTable *mutants;
} TkJavaKeys;

TkJavaKeys tk_java_keys_find(const TkSuite *suite);
void tk_java_keys_clear(TkJavaKeys *keys);

/* `met` has the keys that a test has met without a mutant. A verdict rests on the profile, so these
 * must hold all its methods. Returns each TkMutant among them whose block the profile lacks. Fails
 * with TK_ERROR_COMMAND_FAILED. */
GPtrArray *tk_java_keys_match(const TkJavaKeys *keys, const TkTest *test, GHashTable *met,
                              GError **error);
