/* What testkin must know of a language to follow its source text. Each back end describes its own,
 * so that nothing in this folder asks which language it has in hand. */
#pragma once

#include <glib.h>

typedef struct TkEdit TkEdit;
typedef struct TkNode TkNode;
typedef struct TkToken TkToken;

/* Which tests a change can touch. */
typedef enum {
    TK_REACH_LINES,    /* only the tests that ran one of the edit's ranges */
    TK_REACH_FUNCTION, /* any that ran a line of the function */
    TK_REACH_FILE,     /* any that ran code of the file */
    TK_REACH_ALL,
} TkReach;

/* For a language of C's family, which is read as tokens and outlined down to its statements. */
typedef struct {
    /* See source/tokens.h. */
    gboolean has_preprocessor;
    gboolean has_text_blocks; /* between triple quotes */
    const char *raw_prefixes; /* of R"(text)", split by spaces; or NULL */

    /* See source/outline.h. */
    gboolean has_functions_in_scopes;
    /* Whether the word makes its declaration a class, a namespace or the like. */
    gboolean (*names_scope)(const TkToken *word);
    /* Whether the word names a function although no parameters follow; or NULL. */
    gboolean (*names_bare_function)(const TkNode *scope, const TkToken *word);
    /* For a brace after what looks like a function's head. */
    gboolean (*opens_function)(const TkNode *scope, const TkToken *brace, gboolean names_scope);

    /* See source/edits.h. */
    gboolean binds_without_names; /* a parameter's name is no part of a signature */
    /* `is_known_name` says whether the old text has its name anywhere. */
    TkReach (*reach_of_new_function)(const TkNode *function, gboolean is_known_name);
    /* Widens an edit to what is no function. If this is NULL, it reaches all that can see it. */
    void (*judge_declaration)(const TkNode *node, const TkNode *other_file, TkEdit *edit);
    /* Whether other files can only get at its data through its functions; or NULL. */
    gboolean (*shares_no_data)(const TkNode *file);
} TkTokenSyntax;

/* A function whose body has changed. */
typedef struct {
    const char *before;
    const char *after;
    const char *old_body; /* the parts of those that come after the head */
    const char *new_body;
    gboolean has_code; /* some profile knows a line of it */
} TkFunctionChange;

/* For a name in `head`. */
#define TK_NAME_GROUP "([\\w\\x80-\\xff]+)"

/* For any other, which is read as lines and divided into its outermost functions. */
typedef struct {
    /* See source/text_lines.h. */
    const char *line_comment;
    const char *directive; /* a line comment that starts so is code; or NULL */
    gboolean has_block_comments;
    gboolean nests_comments;
    const char *makes_comments_count; /* if the file holds this text anywhere; or NULL */
    /* The end of the string or character at `text`: `text` if none starts there, and NULL if it
     * has no end. */
    const char *(*skip_literal)(const char *text);

    /* See source/sections.h. */
    /* A regular expression for a function's first line. Its first group is a class, a receiver or
     * the mark of a test, and its second the function. */
    const char *head;
    gboolean is_indented;             /* else a body stands in braces */
    gboolean has_heads_in_brackets;   /* as in a module */
    gboolean ends_with_line;          /* so a function needs no brace or semicolon at its end */
    gboolean runs_head_at_definition; /* and not at each call */

    /* See source/edits.h. */
    gboolean counts_first_line; /* a statement of several lines may show only on its first */
    /* Why a change may touch tests that ran no line of the function; NULL, as this may be too, if
     * it cannot. */
    const char *(*find_hidden_reach)(const TkFunctionChange *change);
    /* Whether a new function of this name can only run if it is called; NULL if none is sure to. */
    gboolean (*needs_a_call)(const char *name);
    const char *const *decorators; /* the beginnings of lines that belong to the next function */
} TkLineSyntax;

typedef struct TkLanguage {
    const char *name;    /* for messages; NULL if it goes by another's */
    const char *endings; /* of its files, split by spaces */
    /* It has one of these two. */
    const TkTokenSyntax *tokens;
    const TkLineSyntax *lines;
    gboolean is_included; /* other files compile its text as their own */
    /* Whether a glob of --include or --exclude names a file in the language's own way; or NULL. */
    gboolean (*glob_names_file)(const char *glob, const char *file);
} TkLanguage;

/* NULL if it is in none that is known. */
const TkLanguage *tk_language_of(const char *file);
/* "it is not C, C++ or Java", with all that are known. */
const char *tk_language_unknown(void);
