/* A line of a table, as it is typed or as a spreadsheet saves it. */
#pragma once

#include <glib.h>

/* For the message about a line that has too few fields. */
#define TK_HINT_FOR_TITLES "; a title must start with #"

/* Cuts `line` at its tabs into at most `most` fields, without the spaces around them; the last
 * takes the rest. Returns their number. */
guint tk_row_split(char *line, char **fields, guint most);
/* Whether a spreadsheet may have quoted it. */
gboolean tk_field_is_quoted(const char *field);
/* In place, if it is quoted. */
void tk_field_unquote(char *field);
/* The same for all. */
void tk_row_unquote(char **fields, guint count);

/* Whether it is a word that people put above a column of tests. */
gboolean tk_field_may_be_heading(const char *field);
/* Whether the other fields are headings too. Files that were joined have several such rows. */
gboolean tk_row_is_header(char *const *fields, guint count);
