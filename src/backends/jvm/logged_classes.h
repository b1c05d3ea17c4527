/* The classes that one JVM rewrote, and what their slots mean as sites. A method is only worked out
 * once it has run. */
#pragma once

#include "backends/jvm/loaded_class.h"
#include "record/draft.h"
#include "record/inventory.h"

typedef struct TkJavaClasses TkJavaClasses;

/* A command that builds first has no class that is older than its source, whatever their times say.
 */
TkJavaClasses *tk_java_classes_new(TkInventory *inventory, gboolean is_built_first);
void tk_java_classes_free(TkJavaClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJavaClasses, tk_java_classes_free)

/* These four take the body of a record (backends/jvm/wire/java_log.h). That of a class must outlive
 * `classes`; a damaged one shows when its slots are met. */
void tk_java_classes_add(TkJavaClasses *classes, TkCursor record);
void tk_java_classes_add_of_tests(TkJavaClasses *classes, TkCursor record);
void tk_java_classes_name_type(TkJavaClasses *classes, TkCursor record);
/* FALSE if they are damaged. */
gboolean tk_java_classes_read_rows(TkJavaClasses *classes, TkCursor rows, TkDraft *draft);

/* A TkLoadedClass by name. */
GHashTable *tk_java_classes_of_tests(const TkJavaClasses *classes);

/* What a static initialiser has made is in no profile, so a test of one constant would look like
 * that of another. This makes the reading of one a kind, if its class is the application's. */
void tk_java_classes_add_constant(TkJavaClasses *classes, TkMember field, TkDraft *draft);

/* Of the methods that a profile has. Their classes' files are added to `files`, which does not own
 * them. */
guint64 tk_java_classes_hash_run(const TkJavaClasses *classes, const TkProfile *profile,
                                 GPtrArray *files);
/* Of the static initialisers, and of all else that has run outside tests. */
guint64 tk_java_classes_outside_hash(const TkJavaClasses *classes);
