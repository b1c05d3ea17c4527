/* The call in a meson.build that declares a test. */
#pragma once

#include "runners/runner.h"

/* See TkRunner. */
const char *tk_meson_unregister(TkRemoval *removal, const TkTest *test);
