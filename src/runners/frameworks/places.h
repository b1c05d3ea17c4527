/* Where cases are written. A framework names a file as the compiler was given it, from a folder
 * that is not known, so it is looked for among the files whose code has run. */
#pragma once

#include "record/session.h"
#include "runners/frameworks/program.h"

typedef struct TkPlaces TkPlaces;

TkPlaces *tk_places_new(TkSession *session, const TkCaseProgram *program);
void tk_places_free(TkPlaces *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkPlaces, tk_places_free)

/* Sets the test's definition, unless its file is in doubt. */
void tk_places_give(TkPlaces *places, const TkCase *listed, TkTest *test);
