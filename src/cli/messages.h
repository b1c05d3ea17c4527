/* Text for people. Control characters in it are escaped, so a test's name cannot drive the
 * terminal. */
#pragma once

#include "cli/table.h"
#include "store/store.h"
#include "util/strings.h"

/* One line on standard error, after "testkin: ". */
void tk_notice(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A long one is abridged, but this one is not. */
void tk_notice_whole(const char *text);
void tk_notice_each(const GPtrArray *messages);
/* The first few names, if there are any. */
void tk_notice_list(const char *heading, char *const *names, guint count);
/* `verb` is what was done, such as "imported". */
void tk_notice_intake(const char *verb, const TkIntake *intake, const char *store_path);
/* One line on standard output. */
void tk_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same for an item of a list, which goes on further in if the terminal is too narrow. */
void tk_say_hanging(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A sentence that goes with a table, and holds no text of the user's: said where the table is for
 * people, and else a notice. */
void tk_tell(TkTableFormat table_format, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Such as "3.2 ms", "1.5 s" or "12 min 5 s". */
char *tk_describe_seconds(double seconds);

/* Says so, if these tests ran some function in different versions. */
void tk_notice_changed_functions(const TkSuite *suite, const TkTest *const *tests, guint count);

/* For a process whose notices another gives too. */
void tk_notices_mute(gboolean is_muted);

/* What to try, for a name or a glob that matches no test. The caller frees it. */
char *tk_hint_for_name(const TkSuite *suite, const char *name);
