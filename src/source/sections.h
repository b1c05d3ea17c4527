/* Divides a source file into its outermost functions. Coverage formats speak of lines alone, and
 * a line that is known by its function stays the same when the rest of the file changes. */
#pragma once

#include "source/text_lines.h"

typedef struct {
    char *name; /* distinct in its file */
    guint first;
    guint body; /* the first line after its head; beyond `last` if there is none */
    guint last;
    gboolean is_test; /* a test among the code, or a whole module of them */
    char *plain_name; /* as the file has it */
} TkSection;

typedef struct {
    GArray *lines;    /* of TkTextLine */
    GArray *sections; /* of TkSection, in order; none if the text cannot be followed */
} TkSections;

/* `text` must outlive it. `language` may be NULL. */
TkSections tk_sections_find(const char *text, const TkLanguage *language);
void tk_sections_clear(TkSections *sections);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkSections, tk_sections_clear)

static inline const TkSection *tk_section_at(const TkSections *sections, guint position) {
    return &g_array_index(sections->sections, TkSection, position);
}
