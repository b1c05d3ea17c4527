/* The plugin in plugins/python/. */
#pragma once

#include "backends/plugin/plugin.h"

extern const TkPlugin tk_python_plugin;
