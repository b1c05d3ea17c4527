/* What a change to a source file can reach. docs/impact.md states the rules. */
#pragma once

#include "source/arrival.h"

typedef struct TkEdit {
    TkLineRange lines; /* in the new text; for a deletion, the line after it */
    TkReach reach;
    const char *cause;    /* of a reach beyond lines */
    GArray *ranges;       /* of TkLineRange, in the old text */
    TkLineRange function; /* in the old text, if that is its reach */
    gboolean is_code;     /* it lies in a function, or adds one */
    /* The function that it lies in or removes, if that has no line that is known to have code. */
    char *unseen_function;
    gboolean changes_shape;   /* it adds or removes a member, which reflection can see */
    char *new_function;       /* if it adds just one */
    gboolean adds_only_tests; /* each by a macro, as in TEST(Suite, Name) */
} TkEdit;

/* TkEdit rows in order; none if only comments and layout changed. Returns NULL if a text cannot be
 * outlined. `code_lines` is the set of the old lines that have code. `language` may be NULL. */
GArray *tk_edits_find(const TkLanguage *language, const char *before, const char *after,
                      GHashTable *code_lines);

/* For the two ways to find them. */
GArray *tk_edits_by_sections(const TkLanguage *language, const char *before, const char *after,
                             GHashTable *code_lines);
GArray *tk_edits_new(void);
/* Valid until the next is added. */
TkEdit *tk_edits_add(GArray *edits, TkLineRange lines);

/* For the languages. */
void tk_edit_widen(TkEdit *edit, TkReach reach, const char *cause);
/* Whether a function can only run if it is called. A framework, the linker or the compiler may use
 * one that has an annotation, an attribute or a macro in its head. */
gboolean tk_function_has_plain_head(const TkNode *function);
/* Anywhere but in an import. */
gboolean tk_node_mentions(const TkNode *node, const TkToken *name);
