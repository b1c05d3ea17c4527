/* Gives the tests of one JVM their definitions and their recipes. */
#pragma once

#include "backends/jvm/logged_classes.h"
#include "suite/test.h"

typedef struct TkJavaRecipes TkJavaRecipes;

/* All three must outlive it. `launch` is the job's. */
TkJavaRecipes *tk_java_recipes_new(TkJavaClasses *classes, const TkLaunch *launch,
                                   const TkScope *scope);
void tk_java_recipes_free(TkJavaRecipes *recipes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaRecipes, tk_java_recipes_free)

/* Takes the body of a record (backends/jvm/wire/java_log.h). */
void tk_java_recipes_take_setting(TkJavaRecipes *recipes, TkCursor record);

typedef struct {
    TkTest *test; /* it must outlive the recipes */
    const char *selector;
    guint64 heap_bytes;
    gboolean has_helpers; /* other JVMs have run the application for it */
} TkEndedTest;

/* Adds the application's constants that its code reads to `draft`, as kinds. */
void tk_java_recipes_add(TkJavaRecipes *recipes, const TkEndedTest *ended, TkDraft *draft);
/* Once the tests have all their blocks. */
void tk_java_recipes_finish(TkJavaRecipes *recipes);
