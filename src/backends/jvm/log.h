/* Turns what the agent wrote for the JVMs of one command (backends/jvm/wire/java_log.h) into tests.
 */
#pragma once

#include "record/inventory.h"
#include "suite/test.h"

/* Of TkTest, each with one run, in the order that they ran. Their names may repeat. A test that its
 * JVM did not live to finish has crashed. If there is none, and `whole` has no profile yet, all
 * that the JVMs did goes to it. While they still run `whole` is NULL, and only the tests that have
 * ended are given, without recipes. */
GPtrArray *tk_java_logs_read(const char *folder, const TkLaunch *launch, TkInventory *inventory,
                             gboolean is_light, TkTest *whole);
