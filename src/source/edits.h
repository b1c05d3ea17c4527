/* What a change to a source file can reach.
 *
 * The store holds each recorded file's text. testkin applies the diff to it and compares the two
 * versions of C, C++ or Java statement by statement, so comments and layout touch no test. Each
 * row has a change, and the tests that it reaches.
 *
 * - A statement: The tests that execute it. If it has no code of its own, as `break` or `else`,
 *   those that execute what leads to it.
 * - New statements: The tests that come to that place.
 * - A local declaration: Also those that execute the rest of its block.
 * - A `case` or a label: The tests that run the function.
 * - A function that is removed: The tests that ran it.
 * - A new function or signature: In a `.c` file, no test unless the name was in use. Else the
 *   tests that run the file; in a header or a Java interface, or if it may overload or hide a
 *   Java method that others call, all.
 * - A macro, `#include`, constant, table or type in a `.c` file that defines no global data, and
 *   includes nothing after it: The tests that run the file.
 * - A private Java instance field without annotations: The tests that run the file.
 * - A new or removed Java member: Also the tests that may find it by reflection: those that come
 *   to a `.class` or `forName` in a file that names its class, or to a call such as
 *   `getDeclaredMethods`.
 * - A Java import: No test, unless unchanged code may use it.
 * - Anything in optimised code, or code that was imported or recorded with `--binary`: The tests
 *   that run the file; in a header, all.
 * - Code that ran outside the tests, under a static initialiser, as a Spring context loads, in
 *   `main` before test functions, or in a fixture: All.
 * - Any other macro, constant, table, field, type, annotation, static initialiser or `constexpr`
 *   function: All.
 * - A file without recorded code, such as a data file or a build script; one that is new, gone,
 *   moved or binary; another language: All.
 *
 * Python, Go, JavaScript and Rust are compared function by function, without blank lines and
 * lines that are only a comment.
 *
 * - A function's body: The tests that run the function; first those that execute the lines.
 * - A function that runs during an import, or in a wide fixture of Python's: All, since its
 *   result may serve any test.
 * - A `const fn` in Rust, which the compiler may run; or a Rust function that no test runs: All.
 * - A function that fills a cache in Python or JavaScript: Also the tests that only read that
 *   cache.
 * - A Python function's docstring: All, since a doctest or a help text reads it.
 * - A new Python or Go function at the top level, whose name the file did not hold: No test but
 *   those that may look into a Python module, as by `dir` or `getattr`. All if it hides one of
 *   Go's own names, such as `max`, or a name in a file that has `import *`.
 * - A signature, a decorator, a method that is new, or anything outside the functions: All. */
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
