/* One line on standard error that tells how far the command is. Only a terminal gets it. */
#pragma once

#include <glib.h>

/* From now on it shows the stages of util/stage.h. */
void tk_progress_start(void);
/* For a command that prints as it works. If that goes to a terminal, it is progress enough. */
void tk_progress_yield_to_output(void);

/* For work whose own messages come between its steps. `stage` may be NULL. */
void tk_progress_show_stage(const char *stage, guint done, guint count);
void tk_progress_show(guint done, guint count);
void tk_progress_clear(void);
