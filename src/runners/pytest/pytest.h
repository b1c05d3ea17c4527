/* The operations of the runner for pytest. See TkRunner. */
#pragma once

#include "exec/selection.h"
#include "runners/pytest/command.h"

gboolean tk_pytest_write_selection(TkSelection *selection, GError **error);
