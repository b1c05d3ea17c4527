/* How a test of a program with probes is found again within its command. */
#pragma once

#include "backends/native/probe_map.h"
#include "backends/native/wire/trial.h"

#define TK_NATIVE_BACKEND "native"

typedef struct {
    TkWireRole role;  /* TK_WIRE_OUTSIDE for a test that is the whole command */
    const char *name; /* as its segment has it */
    guint occurrence;
    const TkFunctionGlobs *globs;
    const GArray *traces;  /* of TkFunctionTrace: what it ran */
    const GArray *outside; /* and what its command ran outside all tests; or NULL */
    const char *last_word; /* of its command, by which a program may choose a function */
} TkNativeTest;

/* As record/recipes.h wants it begun. `texts` keeps source files for later calls: it is a table
 * with direct keys, whose values it frees with g_strfreev(). */
TkRecipe *tk_native_recipe(const TkNativeTest *test, TkChannel *channel, GHashTable *texts);

/* Fails if another version of the probes wrote the recipe. */
gboolean tk_native_subject(const TkRecipe *recipe, TkWireSubject *subject);
/* See TkBackend. */
void tk_native_recall_options(const TkRecipe *recipe, TkSessionOptions *options, GPtrArray *owned);
