/* How a build tool had set up the JVM of some tests. A server of mutants is started likewise, but
 * without the tool, which would take longer than most runs together. */
#pragma once

#include "backends/jvm/classfile/bytes.h"
#include "backends/plugin/recipe.h"

#define TK_JAVA_AGENT "libtestkin-agent.so"

/* Its recipes have these words after a plugin's usual ones. */
enum {
    TK_JAVA_WORD_NAME = TK_PLUGIN_WORD_COUNT,
    TK_JAVA_WORD_SELECTOR,
    TK_JAVA_WORD_PROBLEM, /* why it cannot be run on mutants; or empty */
    TK_JAVA_WORD_COUNT,
};

extern const TkPlugin tk_java_plugin;

/* Turns the body of a record (backends/jvm/wire/java_log.h) into a recipe's word for the server,
 * which the caller frees. */
char *tk_java_setting_read(TkCursor record, const TkLaunch *launch, const TkScope *scope);

/* Those of any JVM that runs tests again and again in the sandbox, for that class path. */
void tk_java_add_confined_options(GStrvBuilder *words, const char *const *places);

/* Tells the agent which classes count. `mode` may be NULL. */
gboolean tk_java_scope_write(const char *folder, const char *mode, const TkScope *scope,
                             GError **error);
