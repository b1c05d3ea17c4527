/* Automake's `make check`. */
#pragma once

#include "exec/job.h"
#include "exec/selection.h"

#define TK_AUTOMAKE "automake"

/* See TkRunner and TkListingOption. */
GPtrArray *tk_automake_list(const TkListingRequest *request, GError **error);
gboolean tk_automake_write_selection(TkSelection *selection, GError **error);

/* Whether Automake wrote the Makefile of a folder. */
gboolean tk_automake_made(const char *folder);

/* The outermost folder of the build that holds one, which is absolute. Tests are named from there,
 * wherever make starts. The caller frees it. */
char *tk_automake_top(const char *folder);

/* The job that one file of plugins/automake/note-test tells of; NULL if the text is no such note.
 * `make` is the command that ran. Its data is a GStrv: its log, and those that must come before it.
 */
TkJob *tk_automake_read_note(const char *text, gsize size, const char *top,
                             const char *const *make);
