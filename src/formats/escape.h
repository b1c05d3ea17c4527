/* %XX, which spells a byte that would otherwise be syntax. */
#pragma once

#include "suite/suite.h"
#include "util/strings.h"

/* Escapes control characters, bytes that are not UTF-8, `%` and the bytes in `syntax`. */
void tk_escape_append(GString *output, const char *text, const char *syntax);

/* For tables, which people read too: leaves `%` alone where it cannot be taken for an escape. */
char *tk_escape_cell(const char *text);
/* The same, and it spells out a first character that would open a quoted field or, in a
 * spreadsheet, a formula. */
char *tk_escape_data_cell(const char *text);
/* The same, in a code span unless it is plain words, so that it makes no markup, link or mention.
 */
char *tk_escape_markdown_cell(const char *text);
/* For messages, which are never read back: leaves every `%` alone. */
char *tk_escape_controls(const char *text);
/* The same, as the text of an element or an attribute in XML or HTML. */
void tk_escape_append_xml(GString *xml, const char *text);

/* Finds a test by its name as it is or, failing that, as a table spells it: `name` is then
 * unescaped in place. */
gboolean tk_find_escaped_test(const TkSuite *suite, char *name, guint *number);
