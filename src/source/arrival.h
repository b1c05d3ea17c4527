/* Which old lines a test must have run, if an edit within a function can make a difference to it.
 *
 * Such a test runs as before until it first comes to the edit. Most statements have code of their
 * own, which shows who comes there. Where one has none, the nearest before it that has stands in.
 */
#pragma once

#include "source/alignment.h"

typedef struct {
    guint first;
    guint last;
} TkLineRange;

/* Of a node that has tokens. */
static inline TkLineRange tk_node_lines(const TkNode *node) {
    return (TkLineRange){node->first->line, node->end[-1].last_line};
}

/* `code_lines` is the set of the old lines that have code. */
gboolean tk_has_code(GHashTable *code_lines, TkLineRange lines);

/* The function that a node is, or lies in; NULL if there is none. */
const TkNode *tk_node_function(const TkNode *node);

/* Adds TkLineRange rows to `ranges`: the test has run some line of one of them. */
void tk_arrival_add(const TkReplacement *replacement, GHashTable *code_lines, GArray *ranges);
