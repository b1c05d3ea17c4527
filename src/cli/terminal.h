/* Fits text to the terminal. */
#pragma once

#include <glib.h>
#include <stdio.h>

#define TK_ANY_WIDTH G_MAXINT

/* In columns. $COLUMNS overrides that of standard output. TK_ANY_WIDTH for a pipe or a file. */
guint tk_terminal_width(FILE *output);
/* Of UTF-8 without control characters, as the next takes it too. */
guint tk_text_width(const char *text);

/* As many lines as it takes, each after the first with `hang` more spaces than the text has before
 * it. They break at a space where they can. */
void tk_terminal_wrap(FILE *output, const char *text, guint hang);
/* Prints texts of any kind, two spaces apart, and starts a line where the next would not fit. */
void tk_terminal_fill(const char *const *fields, guint indent, guint hang);
