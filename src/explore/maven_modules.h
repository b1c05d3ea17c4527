/* Asks Maven for the modules of the built project in the working folder. */
#pragma once

#include "backends/jvm/module.h"

/* Of TkJavaModule: those that have test classes, in order of folder. The other modules that one
 * depends on are part of its application. */
GPtrArray *tk_maven_modules(GError **error);
