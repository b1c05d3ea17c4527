/* What the runs of each test without a mutant have shown, in a back end's own form. Benches on
 * several threads share it. */
#pragma once

#include "suite/test.h"

typedef struct TkPluginControls TkPluginControls;

TkPluginControls *tk_plugin_controls_new(GDestroyNotify free_control);
void tk_plugin_controls_free(TkPluginControls *controls);

/* NULL if there is none yet. */
gpointer tk_plugin_controls_find(TkPluginControls *controls, const TkTest *test);
/* Takes `control`. */
void tk_plugin_controls_add(TkPluginControls *controls, const TkTest *test, gpointer control);
